import { createRequire } from "node:module";
import path from "node:path";
import { DreamwikiError } from "../../wiki/errors.js";
import { isSqliteDamage } from "../../wiki/store/sqlite.js";
import type { Indexes } from "../index/indexes.js";
import type { PassageRef } from "../index/passage-index.js";
import type { EmbedQuery } from "./query-thread.js";
import type { VectorIndex } from "./vector-index.js";

/** Enough to load a large model from a slow disk. */
const TIMEOUT_MS = 60_000;
/** In characters. A model would read no further. */
const MAX_QUERY = 1500;
const PIECES_SOUGHT = { sources: 200, pages: 40 };
/** Among hundreds of near copies, a tiny difference must not count as a great one. */
const MAX_FLOOR = 0.9;
/** What is this near is on the subject. */
export const ON_THE_SUBJECT = 0.33;

/** Embeds the texts of one search. Words alone still give an answer, so a failure is told and not thrown. */
export class Meanings {
  problem: string | undefined;
  readonly #indexes: Indexes;
  readonly #known = new Map<string, Meaning>();

  constructor(indexes: Indexes) {
    this.#indexes = indexes;
  }

  of(text: string): Meaning | undefined {
    try {
      if (!this.problem && !this.#known.has(text)) this.#known.set(text, new Meaning(text, this.#indexes));
    } catch (error) {
      const why = isSqliteDamage(error)
        ? 'its vectors are damaged; run "dreamwiki check --repair"'
        : (error as Error).message;
      this.problem = `Meaning was not used: ${why.replaceAll(this.#indexes.wikiFolder + path.sep, "")}.`;
    }
    return this.#known.get(text);
  }
}

export interface Near extends PassageRef {
  nearness: number;
}

/**
 * What one text means, against the vectors of a wiki. Each model has its own range of similarities, so nearness is
 * measured from 0, for the last of the passages that are sought, to 1 for a perfect match.
 */
export class Meaning {
  /** The passages of sources that are nearest to it, nearest first. Some may be of other versions. */
  readonly nearest: Near[];
  readonly #index: VectorIndex;
  readonly #vector: Int8Array;
  readonly #floor: number;

  constructor(text: string, { vectors, wikiFolder }: Indexes) {
    const choice = vectors?.model();
    if (!vectors || !choice) throw new DreamwikiError('nothing is embedded yet; run "dreamwiki refresh --embeddings"');
    // The library's `search` is synchronous and models are not, so it waits for one on another thread.
    const require = createRequire(import.meta.url);
    const { createSyncFn }: typeof import("synckit") = require("synckit");
    const embedQuery = createSyncFn<EmbedQuery>(require.resolve("#query-thread"), { timeout: TIMEOUT_MS });
    this.#index = vectors;
    this.#vector = embedQuery(text.slice(0, MAX_QUERY), choice, wikiFolder);
    const found = vectors.nearest("sources", this.#vector, PIECES_SOUGHT.sources);
    this.#floor = Math.min(MAX_FLOOR, found.at(-1)?.similarity ?? 0);
    this.nearest = found.map(({ similarity, ...ref }) => ({ ...ref, nearness: this.#scaled(similarity) }));
  }

  /** The same for the sections and rows of pages. */
  nearestParts(): Near[] {
    return this.#index
      .nearest("pages", this.#vector, PIECES_SOUGHT.pages)
      .map(({ similarity, ...ref }) => ({ ...ref, nearness: this.#scaled(similarity) }));
  }

  /** Nothing if the passage is not embedded yet. */
  nearnessOf(ref: PassageRef): number | undefined {
    const similarity = this.#index.similarity("sources", this.#vector, ref);
    return similarity === undefined ? undefined : this.#scaled(similarity);
  }

  #scaled(similarity: number): number {
    return (similarity - this.#floor) / (1 - this.#floor);
  }
}
