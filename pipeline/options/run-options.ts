import os from "node:os";
import path from "node:path";
import { DreamwikiError } from "../../wiki/errors.js";
import type { Settings } from "../../wiki/folder/settings.js";
import type { Executor } from "../executors/executor.js";
import { fleetOnDemand } from "../executors/load-fleet.js";
import { ThreadExecutor } from "../executors/thread-executor.js";
import type { ClaudeOptions, ResolvedClaude } from "../models/claude-options.js";
import { resolveClaude } from "../models/claude-options.js";
import type { Progress, Workers } from "../run/workers.js";

export interface RunOptions {
  /** The wiki's folder. */
  wiki: string;
  /**
   * Who writes. By default the extractive agent, which sends and spends nothing. With `external`,
   * tasks wait for outside agents. The choice is never recorded: each run that spends must ask to.
   */
  agent?: "extractive" | "external" | { claude: ClaudeOptions };
  /** By default one for each core, up to 8. Without a model, the wiki's bytes do not depend on it. */
  threads?: number;
  /**
   * The URL of a Redis, to have tasks run by `dreamwiki worker` processes. `threads` is then how many of theirs to keep
   * busy, by default 128, and `leaseMs` how long one may be silent before its tasks go to others. It is never recorded.
   */
  redis?: string | { url: string; leaseMs?: number };
  /** With `false`, the new version waits for review, and readers keep the live one. */
  promote?: boolean;
  /** A file of questions, as `eval` takes it. The new version goes live only if it does no worse on them than the live one. */
  gate?: string;
  /** Stops the run once the tasks in flight are stored. Running it again resumes it. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** What cannot wait for the report, such as that there is no worker. */
  onNotice?(message: string): void;
}

/** Who does the tasks: Claude within the run, outside agents after it, or nobody. */
export type AgentChoice = { claude: ResolvedClaude } | "external" | undefined;

/** One thread writes the index, and it cannot keep up with more workers than this. */
const MAX_DEFAULT_THREADS = 8;

export function folderOf({ wiki }: Pick<RunOptions, "wiki">): string {
  return path.resolve(wiki);
}

/** No thread is started until there is work for it. */
export function resolveWorkers(options: RunOptions, executor: Executor = executorFor(options)): Workers {
  return { executor, signal: options.signal, report: (progress) => options.onProgress?.(progress) };
}

/** Refuses a budget or a model that could not hold a cap. */
export function resolveAgent({ agent, redis }: RunOptions, settings: Settings | undefined): AgentChoice {
  if (typeof agent !== "object") return agent === "external" ? agent : undefined;
  const claude = resolveClaude(agent.claude, settings);
  // The corpus would go to whichever provider the workers are set up for.
  if (redis !== undefined && claude.connection.client && !claude.batchApi)
    throw new DreamwikiError("workers call the API with their own credentials, so a client cannot go with redis");
  return { claude };
}

function executorFor({ threads, redis, signal, onNotice }: RunOptions): Executor {
  if (redis !== undefined)
    return fleetOnDemand({ ...(typeof redis === "string" ? { url: redis } : redis), signal, onNotice }, threads);
  return new ThreadExecutor(threads ?? Math.min(os.availableParallelism(), MAX_DEFAULT_THREADS));
}
