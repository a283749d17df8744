import type { Brief, Draft, Host } from "../../agents/tasks.js";
import type { Shard, ShardResult } from "../ingest-shard.js";

/** Tasks and results are plain data, so that a thread or another machine can serve them. */
export interface Tasks {
  ingest: { input: Shard; result: ShardResult };
  write: { input: Brief; result: Draft | undefined };
}

export type Task<Kind extends keyof Tasks = keyof Tasks> = {
  [Each in Kind]: { kind: Each; input: Tasks[Each]["input"] };
}[Kind];

/** Where tasks run. */
export interface Executor {
  /** How many tasks to keep in flight so that no worker waits. */
  readonly capacity: number;
  run<Kind extends keyof Tasks>(task: Task<Kind>, host?: Host): Promise<Tasks[Kind]["result"]>;
  close(): Promise<void>;
}
