import { Api } from "../../agents/claude/api.js";
import { answerTask } from "../../agents/tasks/answer.js";
import { kindNamed } from "../../agents/tasks/kinds.js";
import type { TaskKind } from "../../agents/tasks/task-kind.js";
import type { WikiView } from "../../agents/wiki-view.js";
import type { Model } from "../../wiki/folder/settings.js";
import type { Store } from "../../wiki/store/store.js";
import type { Task } from "../../wiki/store/task-table.js";
import { COORDINATOR, type Workers } from "../run/workers.js";
import type { Shared } from "./agent-host.js";
import { Batches } from "./batches.js";
import type { ResolvedClaude } from "./claude-options.js";
import { DEFAULT_CONCURRENCY } from "./claude-options.js";
import type { Tally } from "./job.js";
import { jobFor } from "./job.js";
import { JobRunner } from "./job-runner.js";
import { Rejections } from "./rejections.js";
import { serveDirectly } from "./serve-directly.js";
import { collectBatches, serveInBatches } from "./serve-in-batches.js";
import { SpendGate } from "./spend-gate.js";

/** A batch takes about as long whatever its size. */
const BATCH_ROUND_SCALE = 20;
/** The tasks of one kind share this much of what is left, so that those which come after them have money too. */
const SHARE_OF_REST = 0.5;

/** Claude agents on the worker threads, within one budget. Their results go to the store. */
export class ClaudeAgents {
  /** How many times the usual size its rounds should be. */
  readonly roundScale: number;
  readonly #store: Store;
  readonly #workers: Workers;
  readonly #purpose: string;
  readonly #options: ResolvedClaude;
  readonly #gate: SpendGate;
  readonly #shared: Shared;
  readonly #runner: JobRunner;
  readonly #batches: Batches;

  /** Opens the budget of `purpose`, or resumes it. */
  constructor(store: Store, workers: Workers, purpose: string, options: ResolvedClaude) {
    const { budgetUsd, batchApi, concurrency, connection } = options;
    this.#store = store;
    this.#workers = workers;
    this.#purpose = purpose;
    this.#options = options;
    this.roundScale = batchApi ? BATCH_ROUND_SCALE : Math.ceil(concurrency / DEFAULT_CONCURRENCY);
    this.#gate = new SpendGate(store.ledger, store.ledger.open(purpose, budgetUsd), concurrency, workers.signal);
    this.#shared = { store, api: new Api(connection), gate: this.#gate, rejections: new Rejections() };
    this.#runner = new JobRunner(this.#shared, workers, options);
    this.#batches = new Batches(this.#shared, options, workers.signal);
  }

  modelFor({ role }: TaskKind): Model {
    return this.#options.models[role];
  }

  /** Whether this run has given the task up, and whether that is for good. */
  hasGivenUp(task: string): boolean {
    return this.#runner.failed.has(task);
  }

  hasFailed(task: string): boolean {
    return this.#runner.failed.get(task)?.canResume === false;
  }

  async serve(wiki: WikiView, tasks: Task[]): Promise<void> {
    const { capUsd, usedUsd } = this.#gate.budget();
    const shareUsd = (SHARE_OF_REST * (capUsd - usedUsd)) / tasks.length;
    const jobs = tasks.map((task) => jobFor(task, wiki, this.modelFor(kindNamed(task.kind)), shareUsd));
    // Responses that an earlier run bought come first, whichever way this one sends its own. Questions are asked outside any run.
    if (tasks.some(({ kind }) => kind !== answerTask.name)) await collectBatches(this.#gate, this.#batches);
    if (this.#options.batchApi) await serveInBatches(this.#workers, jobs, this.#runner, this.#shared, this.#batches);
    else await serveDirectly(this.#workers, jobs, this.#runner, this.#gate, this.#options.concurrency);
    this.#runner.failOwnFaults();
  }

  tally(): Tally {
    const { spentUsd, usedUsd } = this.#gate.budget();
    return {
      done: this.#runner.done,
      failed: [...this.#runner.failed.values()],
      spentUsd,
      unconfirmedUsd: usedUsd - spentUsd,
      stop: this.#gate.stop ?? null,
    };
  }

  /** Tells the log what is left, and why. It gets a message's opening, without what the API said. */
  logTasksLeft(tasksLeft: number): void {
    const reason = this.#gate.stop?.message.split(": ")[0];
    this.#store.log.append(COORDINATOR, { type: "agents-finished", tasksLeft, reason });
  }

  /** Ends the run's budget, unless the API stopped it: that run is resumed, and its cap with it. */
  finish(): void {
    if (this.#gate.stop?.cause !== "api") this.#store.ledger.close(this.#purpose, this.#gate.budget().id);
  }
}
