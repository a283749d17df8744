import { documentEntry } from "../search/document-entry.js";
import { pageIndexEntry } from "../search/page-sections.js";
import type { IndexEntry } from "../search/passage-index.js";
import type { Store } from "../wiki/store.js";
import type { Run } from "./run.js";

export function indexPages({ store, indexes }: Run, pages: Iterable<[name: string, hash: string]>): void {
  const unindexed = Array.from(pages, ([, hash]) => hash).filter((hash) => !indexes.pages.has(hash));
  indexes.pages.add(unindexed.map((hash) => pageIndexEntry(hash, store.pages.content(hash))));
}

/** The indexes are derived, so one that has been deleted is made again from the store. */
export function restoreLostIndexes(run: Run): void {
  const { store, indexes } = run;
  if (indexes.sources.totals().passages === 0) indexes.sources.add(storedDocuments(store));
  if (indexes.pages.totals().passages === 0 && store.latestVersion()) indexPages(run, store.pages.hashes.everyEntry());
}

function* storedDocuments({ sources, documents }: Store): Generator<IndexEntry> {
  for (const [id, hash] of sources.hashes.everyEntry()) {
    yield documentEntry({ id, hash }, documents.document(hash), [...documents.passages(hash)], documents.profile(hash));
  }
}
