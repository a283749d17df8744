import { CorpusGraph } from "../../graph/corpus-graph.js";
import type { Storage } from "../../search/index/indexes.js";
import { isSearchable, partsOf } from "../../search/index/page-parts.js";
import type { VectorIndex, VectorKind } from "../../search/meaning/vector-index.js";
import { sourcesCitedBy } from "../../wiki/page/page.js";
import { pageLines } from "../../wiki/page/page-lines.js";
import type { TitledPassage } from "../../wiki/store/document.js";
import { Snapshot } from "../../wiki/store/snapshot.js";

/** Some passages of one document, or parts of one page, that have no vectors yet. */
export interface Unembedded {
  kind: VectorKind;
  hash: string;
  ordinals: number[];
  /** For each passage, on average. */
  tokens: number;
  read(ordinal: number, chunks: Map<string, TitledPassage[]>): TitledPassage | undefined;
}

export interface EmbeddingCost {
  passages: number;
  tokens: number;
}

const BYTES_PER_TOKEN = 4;

/**
 * What a version lacks, most useful first: its pages, the documents that they cite, the opening of each other one,
 * the rest of those, and last tests, changelogs, translations and data.
 */
export function backlogOf({ store, indexes }: Storage, version: number, done: VectorIndex | undefined): Unembedded[] {
  const snapshot = new Snapshot(store, version);
  const graph = new CorpusGraph(indexes.graph, snapshot);
  const missing = (hash: string, count: number): number[] => {
    const embedded = done?.embeddedIn(hash);
    return Array.from({ length: count }, (_, ordinal) => ordinal).filter((ordinal) => !embedded?.has(ordinal));
  };
  const [pages, cited, openings, rest, sideline]: [
    Unembedded[],
    Unembedded[],
    Unembedded[],
    Unembedded[],
    Unembedded[],
  ] = [[], [], [], [], []];
  const citedHashes = new Set<string | undefined>();

  for (const [, hash] of store.pages.hashes.entries(version)) {
    const page = store.pages.content(hash);
    for (const source of page.type === "area" ? [] : sourcesCitedBy(page)) citedHashes.add(snapshot.sourceHash(source));
    const parts = isSearchable(page) ? partsOf(page, pageLines(page.markdown)) : [];
    const tokens = parts.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0) / BYTES_PER_TOKEN / parts.length;
    pages.push({ kind: "pages", hash, ordinals: missing(hash, parts.length), tokens, read: (at) => parts[at] });
  }
  for (const hash of new Set(Array.from(snapshot.sources(), (source) => source.hash))) {
    const { passages, textBytes } = store.documents.profile(hash);
    const ordinals = missing(hash, passages);
    if (ordinals.length === 0) continue;
    const tokens = textBytes / BYTES_PER_TOKEN / passages;
    const read: Unembedded["read"] = (ordinal, chunks) => store.documents.passage(hash, ordinal, chunks);
    const some = (own: number[]): Unembedded => ({ kind: "sources", hash, ordinals: own, tokens, read });
    if (!["prose", "code"].includes(graph.names(hash).role)) sideline.push(some(ordinals));
    else if (citedHashes.has(hash)) cited.push(some(ordinals));
    else {
      openings.push(some(ordinals.filter((ordinal) => ordinal === 0)));
      rest.push(some(ordinals.filter((ordinal) => ordinal > 0)));
    }
  }
  return [pages, cited, openings, rest, sideline].flat().filter(({ ordinals }) => ordinals.length > 0);
}

/** At most this, since a text that is already known costs nothing. */
export function costOf(backlog: Unembedded[]): EmbeddingCost {
  return {
    passages: backlog.reduce((sum, { ordinals }) => sum + ordinals.length, 0),
    tokens: Math.round(backlog.reduce((sum, { ordinals, tokens }) => sum + ordinals.length * tokens, 0)),
  };
}
