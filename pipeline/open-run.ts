import os from "node:os";
import path from "node:path";
import { type RunLock, tryRunLock } from "../coordination-log/run-lock.js";
import { Indexes } from "../search/passage-index.js";
import { DreamwikiError } from "../wiki/errors.js";
import { storeFolder } from "../wiki/layout.js";
import { Snapshot } from "../wiki/snapshot.js";
import type { Store } from "../wiki/store.js";
import type { ClaudeOptions } from "./agent-work/claude-crew.js";
import type { Executor } from "./executors/executor.js";
import { ThreadExecutor } from "./executors/thread-executor.js";
import { restoreLostIndexes } from "./indexing.js";
import { COORDINATOR, type Progress, type Run } from "./run.js";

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
  /** Stops the run once the tasks in flight are stored. Running it again resumes it. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** One thread writes the index, and it cannot keep up with more workers than this. */
const MAX_DEFAULT_THREADS = 8;

export function threadsFor({ threads }: RunOptions): Executor {
  return new ThreadExecutor(threads ?? Math.min(os.availableParallelism(), MAX_DEFAULT_THREADS));
}

export function lockWiki(wikiFolder: string): RunLock {
  const lock = tryRunLock(path.join(storeFolder(wikiFolder), "run.lock"));
  if (!lock) throw new DreamwikiError(`another build is running on ${wikiFolder}; wait for it to finish, or stop it`);
  return lock;
}

export function nextDraft(store: Store): Snapshot {
  return new Snapshot(store, (store.latestVersion()?.version ?? 0) + 1);
}

/** Does `work` as one run on the log, and closes the store and the executor after it. The caller holds the run lock. */
export async function asRun<Result>(
  store: Store,
  executor: Executor,
  options: RunOptions,
  work: (run: Run) => Promise<Result>,
): Promise<Result> {
  const { signal, onProgress: report = () => {} } = options;
  const { log, leases } = store;
  let indexes: Indexes | undefined;
  try {
    indexes = new Indexes(store.wikiFolder);
    const run = { store, indexes, draft: nextDraft(store), executor, signal, report };
    log.append(COORDINATOR, { type: "run-started", version: run.draft.version }, () => leases.releaseAll());
    restoreLostIndexes(run);
    const result = await work(run);
    const isPublished = nextDraft(store).version > run.draft.version;
    log.append(COORDINATOR, { type: "run-finished", outcome: isPublished ? "published" : "unchanged" });
    return result;
  } catch (error) {
    log.append(COORDINATOR, { type: "run-finished", outcome: signal?.aborted ? "interrupted" : "failed" });
    throw error;
  } finally {
    await executor.close();
    indexes?.close();
    await store.close();
  }
}
