import { writeExtractively } from "../../agents/extractive/agent.js";
import { ingestShard } from "../ingest-shard.js";
import type { Tasks } from "./executor.js";
import { remoteHost } from "./host-channel.js";
import type { ThreadMessage } from "./thread-executor.js";

/** What a worker thread runs. It never opens the store, so it can be ended at any moment. */
export default async function runTask({ task, port }: ThreadMessage): Promise<Tasks[keyof Tasks]["result"]> {
  if (task.kind === "ingest") return ingestShard(task.input);
  if (task.kind === "write") return writeExtractively(task.input, remoteHost(port));
  // A build without a model never loads the SDK.
  const { runAgent } = await import("../../agents/claude/agent-loop.js");
  return runAgent(task.input, remoteHost(port));
}
