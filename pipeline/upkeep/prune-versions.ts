import fs from "node:fs";
import path from "node:path";
import type { Storage } from "../../search/index/indexes.js";
import { Indexes } from "../../search/index/indexes.js";
import { DreamwikiError } from "../../wiki/errors.js";
import type { Settings } from "../../wiki/folder/settings.js";
import { Store } from "../../wiki/store/store.js";
import { storeFolder } from "../../wiki/store/store-files.js";
import { folderOf, resolveWorkers } from "../options/run-options.js";
import { writeFolder } from "../publish.js";
import { remakeShrunkenIndexes } from "../run/indexing.js";
import { asRun, nextDraft, whileLocked } from "../run/open-run.js";
import { COORDINATOR } from "../run/workers.js";
import { discardTexts } from "./discard-texts.js";

export interface PruneOptions {
  wiki: string;
  /** How many of the newest versions to keep. The live one is always kept. By default `keepVersions`, or 10. */
  keep?: number;
  /** Also delete the written pages that are set aside, and the texts that later ones have replaced. */
  setAside?: boolean;
  /** Also delete what agents and people wrote for these pages, and take them out of the outline. */
  pages?: string[];
}

export interface PruneReport {
  removedVersions: number[];
  keptVersions: number[];
  /** How many written texts and rows were deleted. */
  removedTexts: number;
  /** The size of the store and its indexes. */
  bytesBefore: number;
  bytesAfter: number;
}

const DEFAULT_KEPT = 10;
/** A prune looks at every row, so a run waits until it can remove this many versions at once. */
const VERSIONS_PER_PRUNE = 5;

/** Removes old versions and what only they held, and gives the space back to the disk. */
export function prune(options: PruneOptions): Promise<PruneReport> {
  const wikiFolder = folderOf(options);
  return whileLocked(wikiFolder, async (settings) => {
    const keep = options.keep ?? settings.keepVersions ?? DEFAULT_KEPT;
    if (!Number.isInteger(keep) || keep < 1) throw new DreamwikiError("keep must be a whole number of 1 or more");
    const bytesBefore = storeBytes(wikiFolder);
    const versions = await asRun(new Store(wikiFolder), resolveWorkers(options), (storage) => {
      const { store } = storage;
      const removedVersions = expiredVersions(store, keep);
      const lost = lostData(store, removedVersions);
      if (lost) throw new DreamwikiError(`nothing was pruned, because ${lost}; run "dreamwiki check"`);
      const removedTexts = discardTexts(storage, settings, options);
      writeFolder(store);
      removeVersions(storage, removedVersions);
      return { removedVersions, keptVersions: store.versions.all().map(({ version }) => version), removedTexts };
    });
    await compact(wikiFolder);
    return { ...versions, bytesBefore, bytesAfter: storeBytes(wikiFolder) };
  });
}

/** For the end of a run. Later runs use the freed space again, so the files are not rewritten. Returns warnings. */
export function pruneIfDue(storage: Storage, { keepVersions = DEFAULT_KEPT }: Settings): string[] {
  const expired = expiredVersions(storage.store, keepVersions);
  if (expired.length < VERSIONS_PER_PRUNE) return [];
  const lost = lostData(storage.store, expired);
  if (lost) return [`Old versions were not pruned, because ${lost}; run "dreamwiki check".`];
  removeVersions(storage, expired);
  return [];
}

/** References go before data, so that a prune that is cut short leaves only garbage, for the next one. */
export function removeVersions(storage: Storage, expired: number[]): void {
  const { store, indexes } = storage;
  const { log, versions, sources, pages, documents } = store;
  const kept = [
    ...versions
      .all()
      .map(({ version }) => version)
      .filter((it) => !expired.includes(it)),
    nextDraft(store).version,
  ];
  log.append(COORDINATOR, { type: "versions-pruned", versions: expired }, () => {
    for (const version of expired) versions.remove(version);
    for (const table of store.versionedTables()) table.keepOnly(kept);
  });
  const heldDocuments = log.atomically(() => sources.sweepHolders());
  indexes.sources.keepOnly(heldDocuments);
  indexes.sources.fileNames.keepOnly((id) => sources.hashes.pastValues(id).some(Boolean));
  indexes.graph.keepOnly(kept, heldDocuments);
  const garbage = [...documents.hashes()].filter((hash) => !heldDocuments.has(hash));

  let heldPages = new Set<string>();
  log.append(COORDINATOR, { type: "garbage-swept", documents: garbage.length }, () => {
    for (const hash of garbage) documents.remove(hash);

    heldPages = pages.sweepContents();
  });
  indexes.pages.keepOnly(heldPages);
  indexes.vectors?.keepOnly(new Set([...heldDocuments, ...heldPages]));
  remakeShrunkenIndexes(storage);
}

/** Rewrites the store and the indexes without their free space. False if a reader kept old index pages on disk. */
export async function compact(wikiFolder: string): Promise<boolean> {
  await new Store(wikiFolder).compactAndClose();
  const indexes = new Indexes(wikiFolder);
  try {
    return indexes
      .all()
      .map((index) => index.compact())
      .every(Boolean);
  } finally {
    indexes.close();
  }
}

function expiredVersions({ versions }: Store, keep: number): number[] {
  const live = versions.live()?.version;
  return versions
    .all()
    .slice(0, -keep)
    .map(({ version }) => version)
    .filter((version) => version !== live);
}

/** When a version that stays has lost something, an old one may be all that its user can go back to. */
function lostData(store: Store, expired: number[]): string | undefined {
  const kept = store.versions
    .all()
    .map(({ version }) => version)
    .filter((version) => !expired.includes(version));
  for (const [table, holds] of [
    [store.pages.hashes, store.pages],
    [store.sources.hashes, store.documents],
  ] as const) {
    for (const [id, hash] of table.everyEntry()) {
      if (!holds.has(hash) && kept.some((version) => table.get(id, version) === hash))
        return `the store has lost ${id}`;
    }
  }
  return undefined;
}

function storeBytes(wikiFolder: string): number {
  const folder = storeFolder(wikiFolder);
  return fs
    .readdirSync(folder)
    .reduce((sum, name) => sum + (fs.statSync(path.join(folder, name), { throwIfNoEntry: false })?.size ?? 0), 0);
}
