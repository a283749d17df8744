import fs from "node:fs";
import path from "node:path";
import { contentHash } from "./content-hash.js";
import { LOCK_FILE, readFile, replaceFile } from "./layout.js";
import { addToGroup } from "./ordering.js";
import { citationsOf, pageFile, type StoredPage } from "./page.js";
import type { Store } from "./store.js";

/** The only files that a lock file, which may come from anyone's git clone, can speak for. */
const PAGE_FILE = /^(?:(?:topics|areas)\/[\p{L}\p{M}\p{N}-]+|index|MEMORY)\.md$/u;

/**
 * Brings the Markdown folder level with `pages`, and is safe to repeat after a crash.
 * A file that dreamwiki did not write as it stands is left alone; those in the way of a page are returned.
 */
export function writeMarkdownFolder(store: Store, pages: StoredPage[]): string[] {
  const { wikiFolder } = store;
  const wanted = new Map(pages.map((page) => [pageFile(page), page.markdown]));
  const written = hashesEverWritten(store);
  const editedFiles: string[] = [];

  for (const file of new Set([...wanted.keys(), ...written.keys()])) {
    const markdown = wanted.get(file);
    const onDisk = readPageFile(wikiFolder, file);
    if (onDisk === markdown) continue;
    // An empty file is what a power cut leaves of one that was just written.
    if (onDisk && !written.get(file)?.includes(contentHash(onDisk))) editedFiles.push(file);
    else if (markdown === undefined) fs.rmSync(path.join(wikiFolder, file));
    else replaceFile(wikiFolder, file, markdown);
  }
  replaceFile(wikiFolder, LOCK_FILE, pages.map(lockLine).join(""));
  return editedFiles;
}

/** Git may check files out with Windows line ends, which is no edit. */
export function readPageFile(wikiFolder: string, file: string): string | undefined {
  return readFile(wikiFolder, file)?.replaceAll("\r\n", "\n");
}

/** A line for each page keeps the lock file's diffs and merges small. */
function lockLine(page: StoredPage): string {
  const { author, markdown } = page;
  return `${JSON.stringify({ file: pageFile(page), hash: contentHash(markdown), author, citations: citationsOf(page) })}\n`;
}

/** From the store and, because a git clone has no store, from the lock file. */
function hashesEverWritten(store: Store): Map<string, string[]> {
  const hashes = new Map<string, string[]>();
  for (const [, hash] of store.pages.hashes.everyEntry()) {
    const page = store.pages.content(hash);
    addToGroup(hashes, pageFile(page), contentHash(page.markdown));
  }
  const lock = readFile(store.wikiFolder, LOCK_FILE) ?? "";
  for (const [, file = "", hash = ""] of lock.matchAll(/^\{"file":"([^"]+)","hash":"(\w+)"/gm)) {
    if (PAGE_FILE.test(file)) addToGroup(hashes, file, hash);
  }
  return hashes;
}
