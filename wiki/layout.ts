import fs from "node:fs";
import path from "node:path";
import { DreamwikiError } from "./errors.js";

/** Raise this, and add a migration, when a release changes what is stored or how text is indexed. */
const STORE_FORMAT = 1;

export const SETTINGS_FILE = "dreamwiki.json";
export const LOCK_FILE = "dreamwiki.lock";
const STORE_FOLDER = ".dreamwiki";
const SIZE_FILE = path.join(STORE_FOLDER, "store-size");

/** What git, editors and file systems leave in a folder that is otherwise empty. */
const HARMLESS_ENTRIES = new Set([".git", ".gitignore", ".gitkeep", ".obsidian", ".DS_Store", "lost+found"]);

export function storeFolder(wikiFolder: string): string {
  return path.join(wikiFolder, STORE_FOLDER);
}

/** Refuses a folder that is neither absent, empty nor a wiki. Changes nothing. */
export function assertUsableFolder(wikiFolder: string): void {
  const stats = fs.statSync(wikiFolder, { throwIfNoEntry: false });
  if (!stats) return;
  if (!stats.isDirectory()) throw new DreamwikiError(`${wikiFolder} is a file; pass a folder as --wiki`);
  const entries = fs.readdirSync(wikiFolder);
  const isWiki = entries.includes(SETTINGS_FILE) || entries.includes(STORE_FOLDER);
  const foreign = entries.sort().find((entry) => !HARMLESS_ENTRIES.has(entry));
  if (foreign && !isWiki) {
    throw new DreamwikiError(
      `${wikiFolder} holds files that dreamwiki did not write, such as ${foreign}; pass a new or empty folder as --wiki`,
    );
  }
  assertKnownFormat(wikiFolder);
}

/** The format stands in a file of its own, so that a newer store is refused without being opened. */
export function assertKnownFormat(wikiFolder: string): void {
  if (!fs.existsSync(formatFile(wikiFolder))) return;
  const format = fs.readFileSync(formatFile(wikiFolder), "utf8").trim();
  if (format === String(STORE_FORMAT)) return;
  throw new DreamwikiError(
    `the wiki in ${wikiFolder} has store format ${format.slice(0, 20) || "(none)"} and this release reads format ${STORE_FORMAT}; upgrade dreamwiki`,
  );
}

/** Refuses, with its remedy, a store that LMDB would crash on or fail to lock. */
export function assertOpenable(wikiFolder: string): void {
  try {
    fs.accessSync(storeFolder(wikiFolder), fs.constants.W_OK);
  } catch {
    throw new DreamwikiError(
      `${storeFolder(wikiFolder)} must be writable, since readers take locks there; use a copy of the wiki that is`,
    );
  }
  const size = fs.statSync(storeFile(wikiFolder), { throwIfNoEntry: false })?.size;
  if (size === undefined) fs.rmSync(path.join(wikiFolder, SIZE_FILE), { force: true });
  else if (size < Number(readFile(wikiFolder, SIZE_FILE) ?? 0)) {
    throw new DreamwikiError(
      `${storeFile(wikiFolder)} has been cut short; copy it again, or delete ${storeFolder(wikiFolder)} and build anew`,
    );
  }
}

/** LMDB's file never shrinks, so one that is smaller than this later is a broken copy. */
export function recordStoreSize(wikiFolder: string): void {
  replaceFile(wikiFolder, SIZE_FILE, `${fs.statSync(storeFile(wikiFolder)).size}\n`);
}

export function storeFile(wikiFolder: string): string {
  return path.join(storeFolder(wikiFolder), "store.mdb");
}

export function prepareStoreFolder(wikiFolder: string): void {
  if (fs.existsSync(formatFile(wikiFolder))) return;
  fs.mkdirSync(storeFolder(wikiFolder), { recursive: true });
  fs.writeFileSync(path.join(storeFolder(wikiFolder), ".gitignore"), "*\n");
  replaceFile(wikiFolder, path.join(STORE_FOLDER, "format"), `${STORE_FORMAT}\n`);
}

/** The text of a file of the wiki's folder, if it exists. */
export function readFile(wikiFolder: string, file: string): string | undefined {
  const fullPath = path.join(wikiFolder, file);
  return fs.existsSync(fullPath) ? fs.readFileSync(fullPath, "utf8") : undefined;
}

/** Readers see the old file or the whole new one. A file that is already right is not touched. */
export function replaceFile(wikiFolder: string, file: string, content: string): void {
  if (readFile(wikiFolder, file) === content) return;
  const target = path.join(wikiFolder, file);
  const temporary = path.join(storeFolder(wikiFolder), `writing-${process.pid}`);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  fs.writeFileSync(temporary, content);
  fs.renameSync(temporary, target);
}

function formatFile(wikiFolder: string): string {
  return path.join(storeFolder(wikiFolder), "format");
}
