import { writeExtractively } from "../../agents/extractive/agent.js";
import { ingestShard } from "../ingest-shard.js";
import type { Tasks } from "./executor.js";
import { remoteHost } from "./host-channel.js";
import type { ThreadMessage } from "./thread-executor.js";

/** What a worker thread runs. It never opens the store, so it can be ended at any moment. */
export default function runTask({ task, port }: ThreadMessage): Promise<Tasks[keyof Tasks]["result"]> {
  return task.kind === "ingest" ? ingestShard(task.input) : writeExtractively(task.input, remoteHost(port));
}
