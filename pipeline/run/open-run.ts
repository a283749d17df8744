import type { Storage } from "../../search/index/indexes.js";
import { Indexes } from "../../search/index/indexes.js";
import { DreamwikiError } from "../../wiki/errors.js";
import type { Settings } from "../../wiki/folder/settings.js";
import { readSettings } from "../../wiki/folder/settings.js";
import { Snapshot } from "../../wiki/store/snapshot.js";
import { Store } from "../../wiki/store/store.js";
import { prepareStoreFolder, removeLeftovers } from "../../wiki/store/store-files.js";
import { migrateStore } from "../migrate/migrate-store.js";
import type { RunOptions } from "../options/run-options.js";
import { folderOf, resolveWorkers } from "../options/run-options.js";
import { adoptLockFile } from "../upkeep/adopt-lock.js";
import { logFailure } from "./failures.js";
import { updateIndexes } from "./indexing.js";
import { ProgressFile } from "./live-progress.js";
import { lockWiki } from "./open-storage.js";
import { explained } from "./storage-errors.js";
import type { Progress, Workers } from "./workers.js";
import { COORDINATOR } from "./workers.js";

export function nextDraft(store: Store): Snapshot {
  return new Snapshot(store, (store.versions.newest()?.version ?? 0) + 1);
}

export type Work<Outcome> = (storage: Storage, workers: Workers) => Promise<Outcome> | Outcome;

/**
 * Does `work` as one run on the log, and closes the store and the executor after it. First it takes in what the lock
 * file has gained, as from a `git pull`, since any run may write that file anew. The caller holds the run lock.
 */
export async function asRun<Outcome>(store: Store, workers: Workers, work: Work<Outcome>): Promise<Outcome> {
  const { log, leases, wikiFolder } = store;
  const { version } = nextDraft(store);
  const progressFile = new ProgressFile(wikiFolder, version);
  const report = (progress: Progress): void => {
    progressFile.update(progress);
    workers.report(progress);
  };
  let indexes: Indexes | undefined;
  try {
    prepareStoreFolder(wikiFolder);
    migrateStore(store);
    indexes = new Indexes(wikiFolder);
    log.append(COORDINATOR, { type: "run-started", version }, () => {
      leases.releaseAll();
      // Any run may change the sources or the graph of a draft that a killed build left open to readers.
      if (store.fact("searchableSince")) store.setFact("searchableSince", 0);
    });
    removeLeftovers(wikiFolder);
    updateIndexes({ store, indexes });
    adoptLockFile(store);
    const outcome = await work({ store, indexes }, { ...workers, report });
    log.append(COORDINATOR, {
      type: "run-finished",
      outcome: nextDraft(store).version > version ? "published" : "unchanged",
    });
    for (const index of indexes.all()) index.checkpoint(0);
    return outcome;
  } catch (error) {
    const failure = explained(error, wikiFolder);
    logFailure(log, failure, workers.signal?.aborted === true);
    throw failure;
  } finally {
    await workers.executor.close();
    indexes?.close();
    await store.close();
    progressFile.close();
  }
}

/** Does `work` as a run on a wiki that has been built, under its run lock, without reading the corpus. */
export function onBuiltWiki<Outcome>(
  options: RunOptions,
  work: (storage: Storage, settings: Settings, workers: Workers) => Promise<Outcome> | Outcome,
): Promise<Outcome> {
  return whileLocked(folderOf(options), async (settings) => {
    const workers = resolveWorkers(options);
    await workers.executor.prepare?.([]);
    return asRun(new Store(folderOf(options)), workers, (storage, watched) => work(storage, settings, watched));
  });
}

export async function whileLocked<Outcome>(
  wikiFolder: string,
  work: (settings: Settings) => Promise<Outcome>,
): Promise<Outcome> {
  Store.assertExists(wikiFolder);
  const lock = lockWiki(wikiFolder);
  try {
    return await work(recordedSettings(wikiFolder));
  } catch (error) {
    throw explained(error, wikiFolder);
  } finally {
    lock.close();
  }
}

export function recordedSettings(wikiFolder: string): Settings {
  const settings = readSettings(wikiFolder);
  if (!settings) throw new DreamwikiError(`no build of ${wikiFolder} has finished; run "dreamwiki build CORPUS" first`);
  return settings;
}
