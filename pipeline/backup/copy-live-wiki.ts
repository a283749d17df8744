import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { NOTES_FOLDER, SETTINGS_FILE, STORE_FOLDER } from "../../wiki/folder/files.js";
import type { FrozenFile } from "../../wiki/store/frozen-file.js";
import { freezeSqlite } from "../../wiki/store/sqlite.js";
import { Store } from "../../wiki/store/store.js";
import { canWriteStore, storeEntries, storeFile, storeFolder, storeIdentity } from "../../wiki/store/store-files.js";
import { hasUnfinishedPurge } from "../erasure/erasure.js";
import { writeFolder } from "../publish.js";
import { assertNoRun, openStorage, WikiBusy } from "../run/open-storage.js";
import { copyFolder } from "./copy-folder.js";

/** The databases with their companions, which are copied in their own way, and what belongs to a process. All else is copied as it is. */
const NOT_PLAIN_FILE = /^store-\d+\.mdb|\.sqlite(?:-\w+)?$|^run\.lock|^progress\.json$|^writing-/;

/** Freezing takes less time than a run mostly leaves between two events, so few tries are needed. */
const FREEZING = { attempts: 200, pauseMs: 25 };

/**
 * Copies a wiki into an empty folder without keeping out its readers or a run.
 *
 * The databases are frozen between two events of the log. So the copy is what a power cut at that moment would have
 * left, which every run is made to survive: its versions are whole, and its next refresh resumes the draft.
 */
export async function copyLiveWiki(wikiFolder: string, copy: string): Promise<void> {
  const holdsLocks = canWriteStore(wikiFolder);
  if (!holdsLocks) assertNoRun(wikiFolder);
  const { store, indexes } = openStorage(wikiFolder, "read");
  indexes.close();
  const identity = identityOf(wikiFolder, holdsLocks);
  const assertUndisturbed = (): void => {
    if (hasUnfinishedPurge(wikiFolder))
      throw new WikiBusy(
        `a purge of ${wikiFolder} has not finished, and a backup would keep its text; wait for it, or run "dreamwiki refresh"`,
      );
    if (identity !== identityOf(wikiFolder, holdsLocks))
      throw new WikiBusy(`the store of ${wikiFolder} was rewritten during the backup; run it again`);
  };
  try {
    assertUndisturbed();
    // Pages come before the store, which would take a page of a later version for someone's edit.
    copyFolder(wikiFolder, copy, (file) => isPlainFile(file) && !followsStore(file));
    await copyDatabases(store, copy);
    copyFolder(wikiFolder, copy, followsStore);
    assertUndisturbed();
  } finally {
    await store.close();
  }
  await matchFolderToStore(copy);
}

/**
 * A prune or a purge moves the store to another file. A run may add an index meanwhile, which does no harm.
 * For a reader that holds no locks, any write does.
 */
function identityOf(wikiFolder: string, holdsLocks: boolean): string {
  if (!holdsLocks) return storeIdentity(wikiFolder, false);
  const file = storeFile(wikiFolder);
  return `${file} ${fs.statSync(file, { bigint: true, throwIfNoEntry: false })?.ino}`;
}

/**
 * These must be no older than the store. Older settings could let back in what it has just been rid of,
 * and older notes would lack one that its log has.
 */
function followsStore(file: string): boolean {
  return file === SETTINGS_FILE || file.split(path.sep)[0] === NOTES_FOLDER;
}

function isPlainFile(file: string): boolean {
  return path.dirname(file) !== STORE_FOLDER || !NOT_PLAIN_FILE.test(path.basename(file));
}

async function copyDatabases(store: Store, copy: string): Promise<void> {
  for (let attempt = 0; attempt < FREEZING.attempts; attempt++) {
    const frozen = new Map<string, FrozenFile>();
    try {
      if (freezeAll(store, frozen)) {
        for (const [name, file] of frozen) await file.copyTo(path.join(storeFolder(copy), name));
        return;
      }
    } finally {
      for (const file of frozen.values()) file.release();
    }
    await sleep(FREEZING.pauseMs);
  }
  throw new WikiBusy(`${store.wikiFolder} was written to without a pause; run the backup again`);
}

/** Adds each database to `frozen`, by its file's name. False if the log moved on meanwhile. */
function freezeAll(store: Store, frozen: Map<string, FrozenFile>): boolean {
  const { wikiFolder, log } = store;
  frozen.set(path.basename(storeFile(wikiFolder)), store.freeze());
  const seq = log.lastSeq();
  // An index commits before the store does, so it may be ahead of the store and never behind.
  for (const name of storeEntries(wikiFolder).filter((entry) => entry.endsWith(".sqlite"))) {
    const file = freezeSqlite(path.join(storeFolder(wikiFolder), name));
    if (file) frozen.set(name, file);
  }
  store.catchUp();
  return log.lastSeq() === seq;
}

/** A run may have published a version between the copying of the pages and that of the store. */
async function matchFolderToStore(copy: string): Promise<void> {
  const store = new Store(copy);
  try {
    writeFolder(store);
  } finally {
    await store.close();
  }
}
