import type { AgentHost, AgentOutcome } from "../../agents/claude/agent-loop.js";
import type { Connection } from "../../agents/claude/client.js";
import { type Conversation, nextRequest, type Persona, startConversation } from "../../agents/claude/conversation.js";
import { worstCaseUsd } from "../../agents/claude/models.js";
import { personaFor, SUBMIT_TOOL } from "../../agents/roles/persona.js";
import { ROLES } from "../../agents/roles/roles.js";
import { readingTools } from "../../agents/tools/reading-tools.js";
import { errorReply, type Tool } from "../../agents/tools/tool.js";
import { LEASE_MS, type Lease } from "../../coordination-log/leases.js";
import type { Spender } from "../../coordination-log/ledger.js";
import { valueHash } from "../../wiki/content-hash.js";
import type { Model, Price, Role } from "../../wiki/settings.js";
import type { Store } from "../../wiki/store.js";
import type { AgentTask, TaskKind } from "../../wiki/task-table.js";
import { dispatch } from "../run.js";
import { Batches, type BatchRequest } from "./batches.js";
import type { Crew, Tally } from "./crew.js";
import { SpendGate } from "./spend-gate.js";
import { describeOutcome, failTask, leaseKeyOf, submit } from "./submit.js";
import { readerFor, type Workplace } from "./workplace.js";

export interface ClaudeOptions {
  /** A hard cap for this run, in USD. A run that is resumed goes on with what it had spent. */
  budgetUsd: number;
  /** One model for every role. */
  model?: string;
  /** Its price, if it is not a known one. */
  price?: Price;
  /** Use Message Batches: half the price, and up to a day for each turn. */
  batchApi?: boolean;
  /** The most calls in flight. By default 8. */
  concurrency?: number;
  connection?: Connection;
  /** How long a task's lease lasts between renewals. */
  leaseMs?: number;
}

/** A task with what it takes to run it. */
interface Job {
  task: AgentTask;
  persona: Persona;
  tools: Tool[];
  /** The key of its stored conversation. Another model or other instructions cannot continue it. */
  conversation: string;
}

/** Near the cap, a new task starts only if each one under way can still afford this many calls at their worst. */
const CALLS_TO_FINISH = 2;

/** A batch takes about as long whatever its size. */
const BATCH_ROUND_SCALE = 20;

/** Claude agents on the worker threads, within one budget. */
export class ClaudeCrew implements Crew {
  readonly #store: Store;
  readonly #models: Record<Role, Model>;
  readonly #options: Required<Omit<ClaudeOptions, "model" | "price">>;
  readonly #purpose: string;
  readonly #gate: SpendGate;
  readonly #batches: Batches;
  readonly #failed = new Map<string, Tally["failed"][number]>();
  readonly roundScale: number;
  #done = 0;

  /** Opens the budget of `purpose`, or resumes it. */
  constructor(
    store: Store,
    purpose: string,
    models: Record<Role, Model>,
    options: ClaudeOptions,
    signal?: AbortSignal,
  ) {
    const { budgetUsd, batchApi = false, concurrency = 8, connection = {}, leaseMs = LEASE_MS } = options;
    this.#store = store;
    this.#models = models;
    this.#options = { budgetUsd, batchApi, concurrency, connection, leaseMs };
    this.#purpose = purpose;
    this.roundScale = batchApi ? BATCH_ROUND_SCALE : Math.ceil(concurrency / 8);
    this.#gate = new SpendGate(store.ledger, store.ledger.open(purpose, budgetUsd), concurrency, signal);
    this.#batches = new Batches(store, connection, signal);
  }

  authorOf(kind: TaskKind): string {
    return this.#models[ROLES[kind]].name;
  }

  async serve(workplace: Workplace, tasks: AgentTask[]): Promise<void> {
    const jobs = tasks.filter(({ id }) => !this.#failed.has(id)).map((task) => this.#jobFor(workplace, task));
    // Responses that an earlier run bought come first, whichever way this one sends its own.
    if (jobs.some(({ task }) => task.subject.kind !== "answer")) await this.#collectBatches([]);
    await (this.#options.batchApi ? this.#serveInBatches(workplace, jobs) : this.#serveDirectly(workplace, jobs));
  }

  tally(): Tally {
    const { spentUsd, usedUsd } = this.#gate.budget();
    return {
      done: this.#done,
      failed: [...this.#failed.values()],
      spentUsd,
      unconfirmedUsd: usedUsd - spentUsd,
      stop: this.#gate.stop ?? null,
    };
  }

  /** Ends the run's budget, unless the API stopped it: that run is resumed, and its cap with it. */
  finish(): void {
    if (this.#gate.stop?.cause !== "api") this.#store.ledger.close(this.#purpose, this.#gate.budget().id);
  }

  #jobFor(workplace: Workplace, task: AgentTask): Job {
    const { subject } = task;
    const tools = readingTools(readerFor(workplace, subject.kind === "answer" ? subject.mode : "both"));
    const persona = personaFor(subject, this.#models[ROLES[subject.kind]], tools, workplace.draft);
    return {
      task,
      persona,
      tools,
      conversation: valueHash([task.id, persona.model.name, persona.instructions, persona.tools]),
    };
  }

  async #serveDirectly(workplace: Workplace, jobs: Job[]): Promise<void> {
    const underWay = new Set<Promise<unknown>>();
    let done = 0;
    const serveOne = async (job: Job, worker: string): Promise<void> => {
      // Money that is spread over many unfinished tasks buys nothing.
      while (underWay.size > 0 && !this.#canAfford(job, underWay.size + 1)) await Promise.race(underWay);
      if (this.#gate.stop || workplace.signal?.aborted) return;
      const running = this.#run(workplace, job, worker);
      const ended: Promise<unknown> = running.catch(() => {}).then(() => underWay.delete(ended));
      underWay.add(ended);
      await running;
      workplace.report({ stage: "agents", done: ++done, total: jobs.length, unit: "tasks" });
    };
    await dispatch(workplace, jobs, serveOne, this.#options.concurrency);
  }

  /** Each pass takes every task as far as it can go without the model, and sends what they all ask next as one batch. */
  async #serveInBatches(workplace: Workplace, jobs: Job[]): Promise<void> {
    for (let open = jobs; open.length > 0 && !this.#gate.stop; ) {
      const asking = new Map<Job, BatchRequest["request"]>();
      await dispatch(workplace, open, async (job, worker) => {
        const outcome = await this.#run(workplace, job, worker);
        if (outcome.status === "needs-response") asking.set(job, outcome.request);
      });
      open = open.filter((job) => asking.has(job));
      const requests = this.#reserveInOrder(open, asking);
      if (open.length > 0 && requests.length === 0) this.#gate.stopAtCap();
      if (requests.length === 0) return;
      workplace.report({ stage: "agents", done: jobs.length - open.length, total: jobs.length, unit: "tasks" });
      const failure = await this.#batches.submit(requests);
      if (failure) this.#gate.halt({ cause: "api", message: failure.message });
      await this.#collectBatches(open);
      open = open.filter(({ task }) => !this.#failed.has(task.id));
    }
  }

  #reserveInOrder(jobs: Job[], asking: Map<Job, BatchRequest["request"]>): BatchRequest[] {
    const requests: BatchRequest[] = [];
    for (const job of jobs) {
      const {
        conversation,
        persona: { model },
      } = job;
      const request = asking.get(job);
      const call = request && this.#gate.reserveNow("batches", this.#spender(job), worstCaseUsd(model, request, true));
      if (!request || call === undefined) break;
      requests.push({ call, conversation, model, request });
    }
    return requests;
  }

  async #collectBatches(jobs: Job[]): Promise<void> {
    const unanswered = await this.#batches.collect();
    if ("scope" in unanswered) return this.#gate.halt({ cause: "api", message: unanswered.message });
    for (const { task, conversation } of jobs) {
      const reason = unanswered.get(conversation);
      if (reason) this.#failed.set(task.id, { task: task.label, reason, canResume: true });
    }
  }

  #canAfford({ task, persona }: Job, tasks: number): boolean {
    const { capUsd, spentUsd } = this.#gate.budget();
    const worstCase = worstCaseUsd(persona.model, nextRequest(persona, startConversation(task.prompt)), false);
    return tasks * CALLS_TO_FINISH * worstCase <= capUsd - spentUsd;
  }

  async #run(workplace: Workplace, job: Job, worker: string): Promise<AgentOutcome> {
    const { leases, tasks, log } = this.#store;
    const { task, persona } = job;
    const { connection, batchApi: isBatch, leaseMs } = this.#options;
    const lease = leases.acquire(leaseKeyOf(task), worker, { durationMs: leaseMs });
    if (!lease) return this.#record(job, { status: "paused", reason: "another agent is working on it" });
    try {
      const conversation =
        (tasks.conversations.get(job.conversation) as Conversation | undefined) ?? startConversation(task.prompt);
      log.atomically(() => tasks.conversations.putSync(job.conversation, conversation));
      const input = { persona, conversation, connection, isBatch, renewEveryMs: leaseMs / 3 };
      const outcome = await workplace.executor.run({ kind: "agent", input }, this.#hostFor(workplace, job, lease));
      if (outcome.status === "failed") failTask(this.#store, task, lease, persona.model.name, outcome.reason);
      return this.#record(job, outcome);
    } catch (error) {
      // Its call may never be settled, and others must not wait for that.
      this.#gate.halt({ cause: "api", message: "a worker failed" });
      throw error;
    } finally {
      leases.release(lease);
    }
  }

  #record({ task, conversation }: Job, outcome: AgentOutcome): AgentOutcome {
    const { tasks, log } = this.#store;
    const state = tasks.state(task.id);
    if (state?.state === "failed" && outcome.status !== "paused" && outcome.status !== "needs-response") {
      this.#failed.set(task.id, { task: task.label, reason: state.reason, canResume: false });
    } else if (state?.state === "done") {
      this.#done++;
    } else {
      const reason = outcome.status === "paused" ? outcome.reason : outcome.status === "ended" && "its lease was lost";
      if (reason) this.#failed.set(task.id, { task: task.label, reason, canResume: true });
      return outcome;
    }
    log.atomically(() => {
      const { tokens } = tasks.conversations.get(conversation) as Conversation;
      if (state.state === "done") tasks.setState(task.id, { ...state, tokens });
      tasks.conversations.removeSync(conversation);
    });
    return outcome;
  }

  #spender({ task, persona }: Job): Spender {
    return { task: task.label, role: ROLES[task.subject.kind], model: persona.model.name };
  }

  /** An agent can read the wiki and submit its own task. It has no other way to touch anything. */
  #hostFor({ draft }: Workplace, job: Job, lease: Lease): AgentHost {
    const store = this.#store;
    const save = (conversation: Conversation): void =>
      void store.tasks.conversations.putSync(job.conversation, conversation);
    return {
      callTool: async (name, input) => {
        const tool = job.tools.find((it) => it.name === name);
        if (name !== SUBMIT_TOOL)
          return { ...(tool ? await tool.call(input) : errorReply(`no tool is called ${name}`)), endsTask: false };
        const outcome = submit(store, draft, job.task, lease, job.persona.model.name, input);
        const endsTask = outcome.status !== "rejected" || outcome.attemptsLeft === 0;
        return { text: describeOutcome(outcome), isError: outcome.status !== "accepted", endsTask };
      },
      reserve: (worstCase) => this.#gate.reserve(lease.owner, this.#spender(job), worstCase),
      recordResponse: async (call, charge, conversation) =>
        this.#gate.succeeded(lease.owner, call, charge, () => save(conversation)),
      recordFailure: async (call, failure) => this.#gate.failed(lease.owner, call, failure),
      saveConversation: async (conversation) => store.log.atomically(() => save(conversation)),
      renewLease: async () => store.leases.renew(lease),
    };
  }
}
