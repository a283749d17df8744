import type { AgentHost, AgentJob, AgentOutcome } from "../../agents/claude/agent-loop.js";
import type { CorpusRoot } from "../../corpus-adapters/scan.js";
import type { PageIn } from "../../wiki/page/lifecycle.js";
import type { QuotedBrief } from "../../wiki/plan/brief.js";
import type { PackedText } from "../../wiki/store/packed-document.js";
import type { IngestHost } from "../ingestion/hand-over.js";
import type { Shard, ShardResult } from "../ingestion/ingest-shard.js";

/** What workers can be given. Inputs and results are plain data, so that a thread or another machine can serve them. */
export interface WorkerTasks {
  ingest: { input: Shard; result: ShardResult; host: IngestHost };
  write: { input: QuotedBrief; result: PageIn<"proposal" | "declined">; host: WritingHost };
  agent: { input: AgentJob; result: AgentOutcome; host: AgentHost };
}

/** What crosses to a writer's thread, which makes a `Host` of it. Sources travel compressed. */
export interface WritingHost {
  readPacked(source: string): Promise<PackedText | undefined>;
}

export type WorkerTask<Kind extends keyof WorkerTasks = keyof WorkerTasks> = {
  [Each in Kind]: { kind: Each; input: WorkerTasks[Each]["input"] };
}[Kind];

/** The task ended its worker, or held it too long. `step` is the position of the file that a shard had come to. */
export class WorkerLost extends Error {
  constructor(
    readonly how: "crashed" | "hung",
    readonly step: number,
  ) {
    super(`a worker ${how}`);
  }
}

/** An agent's task was cut off through no fault of its own. Its input is out of date, so only its caller can start it again. */
export class TaskReturned extends Error {}

/** While one task's result is being stored, or it waits for its host, the thread has another to work on. */
export const TASKS_PER_THREAD = 2;

/** Where tasks run. */
export interface Executor {
  /** How many tasks that keep a core busy to have in flight, so that no worker waits. */
  readonly capacity: number;
  /** Says where the files of the shards lie, and fails if tasks could not be sent. It leaves nothing to close. */
  prepare?(roots: CorpusRoot[]): Promise<void>;
  /** Throws `WorkerLost` for the task at fault. Others that were on the same worker are run again. */
  run<Kind extends keyof WorkerTasks>(
    task: WorkerTask<Kind>,
    host?: WorkerTasks[Kind]["host"],
  ): Promise<WorkerTasks[Kind]["result"]>;
  /** Frees the memory of workers that have no task. Later tasks start others. */
  rest?(): Promise<void>;
  close(): Promise<void>;
}
