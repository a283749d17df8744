import fs from "node:fs";
import path from "node:path";
import { GRAPH_VERSION, GraphFile } from "../../graph/graph-file.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { isSqliteDamage } from "../../wiki/store/sqlite.js";
import type { Store } from "../../wiki/store/store.js";
import { storeEntries, storeFolder } from "../../wiki/store/store-files.js";
import { VectorIndex } from "../meaning/vector-index.js";
import { PassageIndex } from "./passage-index.js";

/** Raise this when text becomes terms, or a page becomes parts, differently. The indexes are then made again from the store. */
export const INDEX_VERSION = 5;

/** Raise this when passages, or their pieces, are cut differently. They are then embedded again, which is slow. */
const VECTORS_VERSION = 1;

/** Each file's name holds the version of the code that made it. */
const FILES = {
  sources: `source-index-${INDEX_VERSION}.sqlite`,
  pages: `page-index-${INDEX_VERSION}.sqlite`,
  graph: `graph-${GRAPH_VERSION}.sqlite`,
  vectors: `vectors-${VECTORS_VERSION}.sqlite`,
};

type IndexFile = PassageIndex | GraphFile | VectorIndex;

/** All that a wiki keeps which can be made again from its store. */
export class Indexes {
  /** Sources and pages are indexed apart, so that a page's quotes do not skew the statistics of their sources. */
  readonly sources: PassageIndex;
  readonly pages: PassageIndex;
  readonly graph: GraphFile;
  #vectors: VectorIndex | undefined;

  constructor(readonly wikiFolder: string) {
    this.sources = opened(wikiFolder, FILES.sources, PassageIndex);
    this.pages = opened(wikiFolder, FILES.pages, PassageIndex);
    this.graph = opened(wikiFolder, FILES.graph, GraphFile);
  }

  /** Only a wiki that has been embedded has them, and that may happen while it is open. */
  get vectors(): VectorIndex | undefined {
    const isThere = this.#vectors ?? fs.existsSync(path.join(storeFolder(this.wikiFolder), FILES.vectors));
    return isThere ? this.createVectors() : undefined;
  }

  createVectors(): VectorIndex {
    this.#vectors ??= opened(this.wikiFolder, FILES.vectors, VectorIndex);
    return this.#vectors;
  }

  all(): IndexFile[] {
    return [this.sources, this.pages, this.graph, ...(this.vectors ? [this.vectors] : [])];
  }

  close(): void {
    for (const file of [this.sources, this.pages, this.graph, this.#vectors]) file?.close();
  }
}

/** An open wiki's files. */
export interface Storage {
  store: Store;
  indexes: Indexes;
}

export class DamagedIndex extends DreamwikiError {}

/** The indexes that another release made, which mean that this one's are still to be made. */
export function outdatedIndexFiles(wikiFolder: string): string[] {
  const isCurrent = (name: string): boolean => Object.values(FILES).some((file) => name.startsWith(file));
  return storeEntries(wikiFolder)
    .filter((name) => name.includes(".sqlite") && !isCurrent(name))
    .map((name) => path.join(storeFolder(wikiFolder), name));
}

/** The next run makes them again from the store. The caller holds the run lock. */
export function deleteDamagedIndexes(wikiFolder: string): void {
  for (const [name, Kind] of [
    [FILES.sources, PassageIndex],
    [FILES.pages, PassageIndex],
    [FILES.graph, GraphFile],
    [FILES.vectors, VectorIndex],
  ] as const) {
    const file = path.join(storeFolder(wikiFolder), name);
    if (fs.existsSync(file) && !isSound(() => new Kind(file)))
      for (const ending of ["-wal", "-shm", ""]) fs.rmSync(file + ending, { force: true });
  }
}

function isSound(open: () => IndexFile): boolean {
  let index: IndexFile | undefined;
  try {
    index = open();
    return index.damage() === undefined;
  } catch (error) {
    if (isSqliteDamage(error)) return false;
    throw error;
  } finally {
    index?.close();
  }
}

function opened<Index>(wikiFolder: string, name: string, Kind: new (file: string) => Index): Index {
  const file = path.join(storeFolder(wikiFolder), name);
  try {
    return new Kind(file);
  } catch (error) {
    throw isSqliteDamage(error)
      ? new DamagedIndex(`the index ${file} is damaged; run "dreamwiki check --repair"`)
      : error;
  }
}
