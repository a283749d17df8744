import type { LogEntry } from "../../coordination-log/events.js";
import type { Store } from "../../wiki/store/store.js";

const MAX_RUNS = 20;
const MAX_TASKS = 200;

/** A run as the log tells it. One without an `outcome` is still going, or was killed. */
export interface Run {
  startedAt: string;
  /** The time and the type of its last event. */
  last: Pick<LogEntry, "at" | "type">;
  outcome?: "published" | "unchanged" | "interrupted" | "failed" | "refused";
  /** Why it failed or was refused, or why its agents stopped with work left. */
  reason?: string | undefined;
  /** The last that it published. */
  version?: number;
  spentUsd: number;
}

type Entry<Type extends LogEntry["type"]> = Extract<LogEntry, { type: Type }>;

/** What the log says of runs and of agents. Each list is oldest first, and holds only the newest of many. */
export class RunHistory {
  static readonly #byStore = new WeakMap<Store, RunHistory>();

  readonly runs: Run[] = [];
  readonly tasks: Entry<"task-done" | "task-failed">[] = [];
  readonly taskCounts = { "task-done": 0, "task-failed": 0 };
  readonly rounds: Entry<"round-scored">[] = [];
  /** How Claude's last run ended. */
  lastWork: Entry<"agents-finished"> | undefined;
  lastGate: Entry<"gate-checked"> | undefined;
  #seq = 0;

  /** A view asks every second, so each event is read once. */
  static of(store: Store): RunHistory {
    const history = RunHistory.#byStore.get(store) ?? new RunHistory();
    RunHistory.#byStore.set(store, history);
    for (const entry of store.log.entries(history.#seq)) history.#add(entry);
    return history;
  }

  #add(entry: LogEntry): void {
    this.#seq = entry.seq;
    const begun = { startedAt: entry.at, last: entry, spentUsd: 0 };
    if (entry.type === "run-started") keep(this.runs, begun, MAX_RUNS);
    if (entry.type === "run-refused") keep(this.runs, { ...begun, outcome: "refused", reason: entry.reason }, MAX_RUNS);
    if (entry.type === "task-done" || entry.type === "task-failed") {
      keep(this.tasks, entry, MAX_TASKS);
      this.taskCounts[entry.type]++;
    }
    if (entry.type === "round-scored") this.rounds.push(entry);
    if (entry.type === "agents-finished") this.lastWork = entry;
    if (entry.type === "gate-checked") this.lastGate = entry;
    this.#addToRun(entry);
  }

  #addToRun(entry: LogEntry): void {
    // A second command may be refused while a run goes on.
    const run = this.runs.findLast(({ outcome }) => outcome !== "refused");
    if (!run || run.outcome !== undefined) {
      // One that fails while it opens the store ends without having started.
      if (entry.type !== "run-finished") return;
      const { at, outcome, reason } = entry;
      keep(this.runs, { startedAt: at, last: entry, spentUsd: 0, outcome, reason }, MAX_RUNS);
      return;
    }
    // Other commands write these, also long after a run was killed.
    if (!/^(?:run-refused|note-|task-|lease-)/.test(entry.type)) run.last = entry;
    if (entry.type === "spend-settled") run.spentUsd += entry.usd;
    if (entry.type === "version-published") run.version = entry.version;
    if (entry.type === "agents-finished") run.reason = entry.reason;
    if (entry.type === "run-finished")
      Object.assign(run, { outcome: entry.outcome, reason: entry.reason ?? run.reason });
  }
}

function keep<Item>(list: Item[], item: Item, most: number): void {
  if (list.push(item) > most) list.shift();
}
