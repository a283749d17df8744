import type { Indexes } from "../../search/index/indexes.js";
import { SourceTexts } from "../../wiki/evidence/source-texts.js";
import { areSettingsBlank, SETTINGS_FILE } from "../../wiki/folder/files.js";
import { handEdits, readPageFile } from "../../wiki/folder/page-files.js";
import { withdrawalsIn } from "../../wiki/notes/withdrawals.js";
import {
  citationsOf,
  INDEX_PAGE,
  MEMORY_PAGE,
  pageFile,
  type StoredPage,
  unreachablePages,
} from "../../wiki/page/page.js";
import type { Snapshot } from "../../wiki/store/snapshot.js";
import type { Store } from "../../wiki/store/store.js";
import { isReservedName } from "../../wiki/text/names.js";
import { hasUnfinishedPurge, UNFINISHED_PURGE } from "../erasure/erasure.js";
import { isIndexBehind } from "../run/indexing.js";

export interface Problem {
  part: "log" | "store" | "index" | "links" | "quotes" | "folder" | "purge";
  message: string;
}

const REPAIR = 'run "check --repair"';
const START_AFRESH = 'delete .dreamwiki and run "refresh", which keeps the pages';

/** Checks one version from the log down to the files on disk. Changes nothing. */
export function checkWiki(store: Store, indexes: Indexes, snapshot: Snapshot): Problem[] {
  const pages = (): StoredPage[] => snapshot.pages();
  const checks: [Problem["part"], () => Iterable<string>][] = [
    ["purge", () => (hasUnfinishedPurge(store.wikiFolder) ? [UNFINISHED_PURGE] : [])],
    ["log", () => checkLog(store)],
    ["store", () => checkStore(store)],
    ["index", () => checkIndexes(store, indexes, snapshot)],
    ["links", () => checkLinks(pages())],
    ["quotes", () => checkQuotes(pages(), snapshot)],
    ["folder", () => (snapshot.version === store.versions.live()?.version ? checkFolder(pages(), store) : [])],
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
  if (seq !== undefined) yield `event ${seq} is missing or has been altered; ${START_AFRESH}`;
}

/** Over every version, since any of them may be rolled back to. */
function* checkStore({ sources, documents, pages }: Store): Generator<string> {
  for (const [id, hash] of sources.hashes.everyEntry()) {
    if (!documents.isWhole(hash))
      yield `the captured text of ${id} is missing or damaged; ${REPAIR}, or if the file has changed since, "refresh" and "prune"`;
  }
  for (const [name, hash] of pages.hashes.everyEntry()) {
    if (!pages.isWhole(hash)) yield `the page ${name} is missing or damaged; ${REPAIR}`;
  }
  for (const [name, state] of pages.states.everyEntry()) {
    const isUnseen = state.state === "accepted" && !pages.hashes.pastValues(name).includes(state.page);
    if (isUnseen && !pages.isWhole(state.page)) yield `the page ${name} is damaged as it was first accepted; ${REPAIR}`;
  }
}

function* checkIndexes(store: Store, indexes: Indexes, snapshot: Snapshot): Generator<string> {
  for (const damage of indexes.all().map((index) => index.damage())) if (damage) yield `${damage}; ${REPAIR}`;
  const { documents } = snapshot;
  const missing = [
    ...[...snapshot.sources()]
      .filter(({ hash }) => !indexes.sources.has(hash) && documents.has(hash) && documents.profile(hash).passages > 0)
      .map(({ id }) => id),
    ...[...store.pages.hashes.entries(snapshot.version)]
      .filter(([name, hash]) => !isReservedName(name) && !indexes.pages.has(hash))
      .map(([name]) => name),
  ];
  if (missing.length > 0)
    yield `sources and pages that search cannot find: ${missing.length}, such as ${missing[0]}; ${REPAIR}`;
  else if (isIndexBehind({ store, indexes }, snapshot.version)) yield `the index is behind the store; ${REPAIR}`;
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
    const checker = new SourceTexts(snapshot);
    for (const citation of citationsOf(page)) {
      const problem = checker.problemWith(citation);
      if (problem) yield `${page.name}: ${problem}`;
    }
  }
}

function* checkFolder(pages: StoredPage[], store: Store): Generator<string> {
  if (areSettingsBlank(store.wikiFolder)) yield `${SETTINGS_FILE} is empty; ${REPAIR}`;
  const withdrawals = withdrawalsIn(store.wikiFolder);
  const files = pages.map((page) => ({ file: pageFile(page), markdown: withdrawals.takeFrom(page).markdown }));
  const edits = handEdits(store, files);
  for (const { file, markdown } of files) {
    const onDisk = readPageFile(store.wikiFolder, file);
    if (edits.has(file)) yield `${file} was edited by hand; to get the generated page, delete it and ${REPAIR}`;
    else if (onDisk !== markdown) yield `${file} is ${onDisk === undefined ? "missing" : "out of date"}; ${REPAIR}`;
  }
}
