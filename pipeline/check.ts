import type { PassageIndex } from "../search/passage-index.js";
import { readPageFile } from "../wiki/markdown-folder.js";
import { citationsOf, INDEX_PAGE, MEMORY_PAGE, pageFile, type StoredPage, unreachablePages } from "../wiki/page.js";
import type { Snapshot } from "../wiki/snapshot.js";
import type { Store } from "../wiki/store.js";

export interface Problem {
  part: "log" | "store" | "index" | "links" | "quotes" | "folder";
  message: string;
}

/** Checks one version from the log down to the files on disk. Changes nothing. */
export function checkWiki(store: Store, index: PassageIndex, snapshot: Snapshot): Problem[] {
  const pages = (): StoredPage[] => snapshot.pages();
  const checks: [Problem["part"], () => Iterable<string>][] = [
    ["log", () => checkLog(store)],
    ["store", () => checkDocuments(snapshot)],
    ["index", () => checkIndex(index, snapshot)],
    ["links", () => checkLinks(pages())],
    ["quotes", () => checkQuotes(pages(), snapshot)],
    ["folder", () => checkFolder(pages(), store.wikiFolder)],
  ];
  return checks.flatMap(([part, check]) => findings(check).map((message) => ({ part, message })));
}

/** Damage can make a check throw, which is a finding too, and no reason to skip the other checks. */
function findings(check: () => Iterable<string>): string[] {
  const messages: string[] = [];
  try {
    for (const message of check()) messages.push(message);
  } catch (error) {
    messages.push(`could not be read: ${error instanceof Error ? error.message : error}`);
  }
  return messages;
}

function* checkLog({ log }: Store): Generator<string> {
  const seq = log.firstDamagedSeq();
  if (seq !== undefined) yield `event ${seq} is missing or has been altered`;
}

function* checkDocuments(snapshot: Snapshot): Generator<string> {
  for (const { id, hash } of snapshot.sources()) {
    if (!snapshot.documents.isWhole(hash)) yield `the captured text of ${id} is missing or damaged`;
  }
}

function* checkIndex(index: PassageIndex, snapshot: Snapshot): Generator<string> {
  const damage = index.damage();
  if (damage) yield damage;
  const missing: string[] = [];
  for (const { id, hash } of snapshot.sources()) {
    if (!index.has(hash) && snapshot.documents.has(hash) && snapshot.documents.profile(hash).passages > 0)
      missing.push(id);
  }
  if (missing.length > 0) yield `sources that search cannot find: ${missing.length}, such as ${missing[0]}`;
}

function* checkLinks(pages: StoredPage[]): Generator<string> {
  const names = new Set(pages.map(({ name }) => name));
  for (const { name, links } of pages) {
    for (const target of links) if (!names.has(target)) yield `${name} links to ${target}, which does not exist`;
  }
  for (const { name } of unreachablePages(pages, [INDEX_PAGE, MEMORY_PAGE]))
    yield `no path leads from the index to ${name}`;
}

function* checkQuotes(pages: StoredPage[], snapshot: Snapshot): Generator<string> {
  for (const page of pages) {
    const checker = snapshot.citationChecker();
    for (const citation of citationsOf(page)) {
      const problem = checker.problemWith(citation);
      if (problem) yield `${page.name}: ${problem}`;
    }
  }
}

function* checkFolder(pages: StoredPage[], wikiFolder: string): Generator<string> {
  for (const page of pages) {
    const file = pageFile(page);
    const onDisk = readPageFile(wikiFolder, file);
    if (onDisk === undefined) yield `${file} is missing; build again to restore it`;
    else if (onDisk !== page.markdown)
      yield `${file} differs from the published page; delete it and build again to restore it`;
  }
}
