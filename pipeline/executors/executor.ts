import type { AgentHost, AgentJob, AgentOutcome } from "../../agents/claude/agent-loop.js";
import type { Brief, Draft, Host } from "../../agents/tasks.js";
import type { Shard, ShardResult } from "../ingest-shard.js";

/** Tasks and results are plain data, so that a thread or another machine can serve them. */
export interface Tasks {
  ingest: { input: Shard; result: ShardResult; host: undefined };
  write: { input: Brief; result: Draft | undefined; host: Host };
  agent: { input: AgentJob; result: AgentOutcome; host: AgentHost };
}

export type Task<Kind extends keyof Tasks = keyof Tasks> = {
  [Each in Kind]: { kind: Each; input: Tasks[Each]["input"] };
}[Kind];

/** Where tasks run. */
export interface Executor {
  /** How many tasks that keep a core busy to have in flight, so that no worker waits. */
  readonly capacity: number;
  run<Kind extends keyof Tasks>(task: Task<Kind>, host?: Tasks[Kind]["host"]): Promise<Tasks[Kind]["result"]>;
  close(): Promise<void>;
}
