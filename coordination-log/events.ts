/** What the log records. An event covers a run, a shard or a page, and holds hashes rather than text. */
export type LogEvent =
  | { type: "run-started"; version: number }
  | { type: "run-finished"; outcome: "published" | "unchanged" | "interrupted" | "failed"; reason?: string }
  | { type: "run-refused"; reason: string }
  | { type: "documents-stored"; documents: number }
  | { type: "shard-ingested"; shard: string; files: number; bytes: number; skipped: number }
  | { type: "scan-recorded"; removed: number; skipped: number }
  | { type: "plan-made"; plan: string; topics: number; areas: number }
  | { type: "lease-granted"; page: string }
  | { type: "lease-released"; page: string }
  | { type: "dream-finished"; changes: number }
  | { type: "version-published"; version: number; isPromoted: boolean; restores?: number }
  | { type: "version-promoted"; version: number }
  | { type: "gate-checked"; version: number; against: number; isWorse: boolean; lost: number; gained: number }
  | { type: "versions-pruned"; versions: number[] }
  | { type: "garbage-swept"; documents: number }
  | { type: "sources-purged"; sources: number }
  | { type: "note-added"; note: string; withdraws?: string }
  | { type: "lock-adopted"; pages: number; results: number }
  | { type: "results-discarded"; results: number }
  | { type: "store-migrated"; from: number; to: number }
  | { type: "documents-dropped"; documents: number }
  | { type: "pages-dropped"; pages: number }
  | { type: "round-scored"; version: number; heldBack: number; answeredBefore: number; answered: number }
  | { type: "agents-finished"; tasksLeft: number; reason?: string }
  | { type: "tasks-queued"; tasks: number }
  | { type: "task-rejected"; task: string; problems: number }
  | { type: "task-applied"; task: string; page?: string }
  | TaskEvent
  | MoneyEvent
  | PageEvent;

/** The events that end the lease on an agent's task. */
export type TaskEvent =
  { type: "task-done"; task: string; result: string } | { type: "task-failed"; task: string; reason: string };

/** A call is known by the position of its reservation. */
type MoneyEvent =
  | { type: "budget-opened"; budget: number; capUsd: number }
  | { type: "budget-closed"; budget: number; usedUsd: number }
  | { type: "spend-reserved"; task: string; role: string; model: string; worstCaseUsd: number }
  | { type: "spend-settled"; call: number; usd: number; inputTokens: number; outputTokens: number }
  | { type: "batch-submitted"; batch: string; requests: number }
  | { type: "batch-collected"; batch: string };

/** The events that end a lease by changing, or declining to write, its page. */
export type PageEvent =
  | { type: "page-written"; page: string; hash: string; trimmed: number; rejected: number }
  | { type: "page-declined"; page: string; reason: string }
  | { type: "page-removed"; page: string; reason: string }
  | { type: "page-set-aside"; page: string; reason: string }
  | { type: "page-restored"; page: string; hash: string }
  | { type: "page-merged"; page: string; into: string; reason: string }
  | { type: "page-revised"; page: string; hash: string; reason: string };

export type LogEntry = LogEvent & {
  /** The position in the log, from 1 and without gaps. */
  seq: number;
  at: string;
  /** Who did it: the coordinator, a worker or a dream pass. */
  actor: string;
};
