/** What the log records. An event covers a run, a shard or a page, and holds hashes rather than text. */
export type LogEvent =
  | { type: "run-started"; version: number }
  | { type: "run-finished"; outcome: "published" | "unchanged" | "interrupted" | "failed" }
  | { type: "shard-ingested"; shard: string; files: number; bytes: number; skipped: number }
  | { type: "scan-recorded"; removed: number; skipped: number }
  | { type: "plan-made"; plan: string; topics: number; areas: number }
  | { type: "lease-granted"; page: string }
  | { type: "lease-released"; page: string }
  | { type: "suggestion-made"; page: string; suggestion: string }
  | { type: "dream-finished"; changes: number }
  | { type: "version-published"; version: number }
  | PageEvent;

/** The events that end a lease by changing, or declining to write, its page. */
export type PageEvent =
  | { type: "page-written"; page: string; hash: string; trimmed: number; rejected: number }
  | { type: "page-declined"; page: string }
  | { type: "page-removed"; page: string }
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
