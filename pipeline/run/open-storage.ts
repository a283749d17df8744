import path from "node:path";
import type { RunLock } from "../../coordination-log/run-lock.js";
import { isRunLockHeld, tryRunLock } from "../../coordination-log/run-lock.js";
import type { Storage } from "../../search/index/indexes.js";
import { Indexes, outdatedIndexFiles } from "../../search/index/indexes.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { StoreOutdated } from "../../wiki/store/lmdb.js";
import { type Access, Store } from "../../wiki/store/store.js";
import { assertWritable, canWriteStore, STORE_FORMAT, storeFolder } from "../../wiki/store/store-files.js";
import { migrateStore } from "../migrate/migrate-store.js";
import { updateIndexes } from "./indexing.js";
import { explained } from "./storage-errors.js";

/** Long enough for another process to upgrade a small wiki. */
const UPGRADE_WAIT_MS = 20_000;

/** Long enough for a reader to see whether the lock is held. */
const GLANCE_WAIT_MS = 100;

/** A run has the wiki just now. */
export class WikiBusy extends DreamwikiError {}

export function lockWiki(wikiFolder: string, waitMs = GLANCE_WAIT_MS): RunLock {
  assertWritable(wikiFolder);
  const lock = tryRunLock(runLockFile(wikiFolder), waitMs);
  if (!lock) throw new WikiBusy(`another build is running on ${wikiFolder}; wait for it to finish, or stop it`);
  return lock;
}

/** For a reader that cannot write to the lock files: a run would not know of it, and could reuse the pages that it is reading. */
export function assertNoRun(wikiFolder: string): void {
  if (!isRunGoing(wikiFolder)) return;
  throw new WikiBusy(
    `a build is running on ${wikiFolder}; wait for it, or let this user write to ${storeFolder(wikiFolder)} to read during builds`,
  );
}

export function isRunGoing(wikiFolder: string): boolean {
  return isRunLockHeld(runLockFile(wikiFolder));
}

function runLockFile(wikiFolder: string): string {
  return path.join(storeFolder(wikiFolder), "run.lock");
}

/** Opens a wiki outside a run. One that an earlier release left is first migrated, and its indexes made again. */
export function openStorage(wikiFolder: string, access: Access = "write"): Storage {
  let store: Store | undefined;
  let indexes: Indexes | undefined;
  let lock: RunLock | undefined;
  try {
    store = Store.openExisting(wikiFolder, access);
    if (store.fact("format") !== STORE_FORMAT || outdatedIndexFiles(wikiFolder).length > 0) {
      if (!canWriteStore(wikiFolder)) throw new StoreOutdated(wikiFolder);
      lock = lockWiki(wikiFolder, UPGRADE_WAIT_MS);
      void store.close();
      store = Store.openExisting(wikiFolder);
    }
    if (lock) migrateStore(store);
    indexes = new Indexes(wikiFolder);
    if (lock) updateIndexes({ store, indexes });
    return { store, indexes };
  } catch (error) {
    indexes?.close();
    void store?.close();
    throw explained(error, wikiFolder);
  } finally {
    lock?.close();
  }
}

export function closeStorage({ store, indexes }: Storage): Promise<void> {
  indexes.close();
  return store.close();
}
