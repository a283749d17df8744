import { writeExtractively } from "../../agents/extractive/agent.js";
import { ingestShard } from "../ingestion/ingest-shard.js";
import type { Tasks } from "./executor.js";
import { remoteHost } from "./host-channel.js";
import { StepCell } from "./step-cell.js";
import type { ThreadMessage } from "./thread-executor.js";

/** Shards take turns, so that a hang or a crash can only be the doing of one file. */
let lastShard: Promise<unknown> = Promise.resolve();

/** What a worker thread runs. It never opens the store, so it can be ended at any moment. */
export default async function runTask({ task, port, steps }: ThreadMessage): Promise<Tasks[keyof Tasks]["result"]> {
  const cell = new StepCell(steps);
  try {
    if (task.kind === "ingest") {
      const result = lastShard.then(() => ingestShard(task.input, (step) => cell.begin(step)));
      lastShard = result.catch(() => {});
      return await result;
    }
    cell.begin(0);
    if (task.kind === "write") return await writeExtractively(task.input, remoteHost(port));
    // A build without a model never loads the SDK.
    const { runAgent } = await import("../../agents/claude/agent-loop.js");
    return await runAgent(task.input, remoteHost(port));
  } finally {
    cell.finish();
  }
}
