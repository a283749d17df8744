import type { AgentHost, AgentJob, AgentOutcome } from "../../agents/claude/agent-loop.js";
import type { Brief, Draft, Host } from "../../agents/tasks.js";
import type { Shard, ShardResult } from "../ingestion/ingest-shard.js";

/** Tasks and results are plain data, so that a thread or another machine can serve them. */
export interface Tasks {
  ingest: { input: Shard; result: ShardResult; host: undefined };
  write: { input: Brief; result: Draft | undefined; host: Host };
  agent: { input: AgentJob; result: AgentOutcome; host: AgentHost };
}

export type Task<Kind extends keyof Tasks = keyof Tasks> = {
  [Each in Kind]: { kind: Each; input: Tasks[Each]["input"] };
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

/** Where tasks run. */
export interface Executor {
  /** How many tasks that keep a core busy to have in flight, so that no worker waits. */
  readonly capacity: number;
  /** Throws `WorkerLost` for the task at fault. Others that were on the same worker are run again. */
  run<Kind extends keyof Tasks>(task: Task<Kind>, host?: Tasks[Kind]["host"]): Promise<Tasks[Kind]["result"]>;
  close(): Promise<void>;
}
