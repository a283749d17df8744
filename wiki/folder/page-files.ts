import fs from "node:fs";
import path from "node:path";
import { contentHash } from "../content-hash.js";
import { type Withdrawals, withdrawalsIn } from "../notes/withdrawals.js";
import { addToGroup } from "../ordering.js";
import { pageFile } from "../page/page.js";
import { Snapshot } from "../store/snapshot.js";
import type { Store } from "../store/store.js";
import { isBlank, LOCK_FILE, readFile, replaceFile } from "./files.js";

/** The only files that a lock file, which may come from anyone's git clone, can speak for. */
const PAGE_FILE = /^(?:(?:topics|areas|sources)\/[\p{L}\p{M}\p{N}-]+|index|MEMORY|all-notes)\.md$/u;

/**
 * Makes the page files match a version, less the notes withdrawn since, and is safe to repeat after a crash.
 * A file that dreamwiki did not write as it stands is left alone; those in the way of a page are `edited`.
 */
export function writePageFiles(store: Store, version: number): { replaced: string[]; edited: string[] } {
  const { wikiFolder, pages } = store;
  const withdrawals = withdrawalsIn(wikiFolder);
  const wanted = new Map(
    Array.from(pages.hashes.entries(version), ([, hash]) => pages.content(hash)).map((page) => [
      pageFile(page),
      withdrawals.takeFrom(page).markdown,
    ]),
  );
  const written = hashesEverWritten(store, withdrawals);
  const [replaced, edited]: [string[], string[]] = [[], []];
  for (const file of new Set([...wanted.keys(), ...written.keys()])) {
    const markdown = wanted.get(file);
    const onDisk = readPageFile(wikiFolder, file);
    if (onDisk === markdown) continue;
    if (isEdited(file, onDisk, written)) {
      edited.push(file);
      continue;
    }
    if (markdown === undefined) fs.rmSync(path.join(wikiFolder, file));
    else replaceFile(wikiFolder, file, markdown);
    replaced.push(file);
  }
  return { replaced, edited };
}

/**
 * Takes withdrawn notes out of the live version's files at once. It needs no run lock, and so touches only a file that
 * is as this store wrote it: any other is someone's edit, or has come from a newer version by git.
 */
export function withdrawFromPageFiles(store: Store): void {
  const { wikiFolder } = store;
  // Under the store's write lock, so that no run publishes, and no submission adds to the lock file, meanwhile.
  store.log.atomically(() => {
    const live = store.versions.live();
    const withdrawals = withdrawalsIn(wikiFolder);
    for (const page of live ? new Snapshot(store, live.version).pages() : []) {
      const [file, { markdown }] = [pageFile(page), withdrawals.takeFrom(page)];
      const onDisk = markdown === page.markdown ? undefined : readPageFile(wikiFolder, file);
      if (onDisk === undefined || !withdrawals.formsOf(page).includes(onDisk)) continue;
      replaceFile(wikiFolder, file, markdown);
      // Otherwise a clone would take the file for a person's edit.
      const entryOf = (text: string): string => `{"file":"${file}","hash":"${contentHash(text)}"`;
      const lock = readFile(wikiFolder, LOCK_FILE);
      if (lock) replaceFile(wikiFolder, LOCK_FILE, lock.replace(entryOf(onDisk), entryOf(markdown)));
    }
  });
}

/** What people have made of these page files, for those that they have changed. */
export function handEdits(store: Store, pages: { file: string; markdown: string }[]): Map<string, string> {
  const differing = pages.flatMap(({ file, markdown }): [string, string][] => {
    const onDisk = readPageFile(store.wikiFolder, file);
    return onDisk && onDisk !== markdown ? [[file, onDisk]] : [];
  });
  const written = differing.length > 0 ? hashesEverWritten(store, withdrawalsIn(store.wikiFolder)) : new Map();
  return new Map(differing.filter(([file, onDisk]) => isEdited(file, onDisk, written)));
}

/** Git may check files out with Windows line ends, which is no edit. */
export function readPageFile(wikiFolder: string, file: string): string | undefined {
  return readFile(wikiFolder, file)?.replaceAll("\r\n", "\n");
}

/** A file that git could not merge is no one's edit: both of its sides are in git, and what they were made from is in the lock. */
function isEdited(file: string, onDisk: string | undefined, written: Map<string, string[]>): boolean {
  const isConflict = /^<{7} .*\n[\s\S]*^={7}\n[\s\S]*^>{7} /m.test(onDisk ?? "");
  return onDisk !== undefined && !isBlank(onDisk) && !isConflict && !written.get(file)?.includes(contentHash(onDisk));
}

/** From the store and from the lock file, which remembers what a purge or a lost store has taken from the store. */
function hashesEverWritten(store: Store, withdrawals: Withdrawals): Map<string, string[]> {
  const hashes = new Map<string, string[]>();
  for (const [, hash] of store.pages.hashes.everyEntry()) {
    const page = store.pages.content(hash);
    for (const markdown of withdrawals.formsOf(page)) addToGroup(hashes, pageFile(page), contentHash(markdown));
  }
  const lock = readFile(store.wikiFolder, LOCK_FILE) ?? "";
  for (const [, file = "", hash = ""] of lock.matchAll(/^\{"file":"([^"]+)","hash":"(\w+)"/gm)) {
    if (PAGE_FILE.test(file)) addToGroup(hashes, file, hash);
  }
  return hashes;
}
