import fs from "node:fs";
import path from "node:path";
import { isAlive } from "../../coordination-log/leases.js";
import { DamagedIndex, type Storage } from "../../search/index/indexes.js";
import { syncFolder } from "../../wiki/folder/files.js";
import { Snapshot } from "../../wiki/store/snapshot.js";
import { Store } from "../../wiki/store/store.js";
import { closeStorage, openStorage } from "../run/open-storage.js";
import { checkWiki, type Problem } from "../upkeep/check.js";
import { flushFolder } from "./copy-folder.js";

const UNFINISHED = /^\.dreamwiki-copy-(\d+)-\w{6}$/;

export interface CopyReport {
  folder: string;
  /** The live version, if there is one. */
  version: number | null;
  bytes: number;
  /** The damage that `check` finds in the copy. */
  problems: Problem[];
  /** What it says of the Markdown files, such as that one was edited by hand. Nothing is lost by that. */
  warnings: string[];
}

/**
 * Has `fill` make a wiki beside `folder`, checks it, and only then gives it that name: the folder is whole or absent.
 * It holds the corpus's text, so only its owner may enter it.
 */
export async function checkedCopy(folder: string, fill: (copy: string) => Promise<void> | void): Promise<CopyReport> {
  const parent = path.dirname(folder);
  fs.mkdirSync(parent, { recursive: true });
  removeAbandonedCopies(parent);
  const copy = fs.mkdtempSync(path.join(parent, `.dreamwiki-copy-${process.pid}-`));
  try {
    await fill(copy);
    const found = (await check(copy)).map((it) => ({ ...it, message: it.message.replaceAll(copy, () => folder) }));
    const version = await liveVersion(copy);
    const bytes = flushFolder(copy);
    if (fs.existsSync(folder)) fs.rmdirSync(folder);
    fs.renameSync(copy, folder);
    syncFolder(parent);
    const warnings = found.filter(({ part }) => part === "folder").map(({ message }) => message);
    return { folder, version, bytes, problems: found.filter(({ part }) => part !== "folder"), warnings };
  } finally {
    fs.rmSync(copy, { recursive: true, force: true });
  }
}

async function check(wikiFolder: string): Promise<Problem[]> {
  let storage: Storage | undefined;
  try {
    storage = openStorage(wikiFolder, "read");
    const { store, indexes } = storage;
    const checked = store.versions.live() ?? store.versions.newest();
    return checked ? checkWiki(store, indexes, new Snapshot(store, checked.version)) : [];
  } catch (error) {
    // An index can be made again from the store, so the copy is still worth having.
    if (error instanceof DamagedIndex) return [{ part: "index", message: error.message }];
    throw error;
  } finally {
    if (storage) await closeStorage(storage);
  }
}

async function liveVersion(wikiFolder: string): Promise<number | null> {
  const store = Store.openExisting(wikiFolder, "read");
  try {
    return store.versions.live()?.version ?? null;
  } finally {
    await store.close();
  }
}

/** What a killed backup or restore has left. */
function removeAbandonedCopies(parent: string): void {
  for (const name of fs.readdirSync(parent)) {
    const writer = UNFINISHED.exec(name)?.[1];
    if (writer && !isAlive(Number(writer))) fs.rmSync(path.join(parent, name), { recursive: true, force: true });
  }
}
