import { createRequire } from "node:module";
import path from "node:path";
import { DreamwikiError } from "../../wiki/errors.js";
import { isSqliteDamage } from "../../wiki/store/sqlite.js";
import type { Indexes } from "../index/indexes.js";
import type { PassageRef } from "../index/passage-index.js";
import type { EmbedQuery } from "./query-thread.js";
import type { VectorIndex, VectorKind } from "./vector-index.js";

/** Enough to load a large model from a slow disk. */
const TIMEOUT_MS = 60_000;
/** In characters. A model would read no further. */
const MAX_QUERY = 1500;
const PIECES_SOUGHT = { sources: 200, pages: 40 };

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

/** What one text means, against the vectors of a wiki. */
export class Meaning {
  /** The passages of sources that are nearest to it, nearest first. Some may be of other versions. */
  readonly nearest: (PassageRef & { similarity: number })[];
  readonly #index: VectorIndex;
  readonly #vector: Int8Array;

  constructor(text: string, { vectors, wikiFolder }: Indexes) {
    const choice = vectors?.model();
    if (!vectors || !choice) throw new DreamwikiError('nothing is embedded yet; run "dreamwiki refresh"');
    // The library's `search` is synchronous and models are not, so it waits for one on another thread.
    const require = createRequire(import.meta.url);
    const { createSyncFn }: typeof import("synckit") = require("synckit");
    const embedQuery = createSyncFn<EmbedQuery>(require.resolve("#query-thread"), { timeout: TIMEOUT_MS });
    this.#index = vectors;
    this.#vector = embedQuery(text.slice(0, MAX_QUERY), choice, wikiFolder);
    this.nearest = vectors.nearest("sources", this.#vector, PIECES_SOUGHT.sources);
  }

  nearestParts(): (PassageRef & { similarity: number })[] {
    return this.#index.nearest("pages", this.#vector, PIECES_SOUGHT.pages);
  }

  similarity(kind: VectorKind, ref: PassageRef): number | undefined {
    return this.#index.similarity(kind, this.#vector, ref);
  }
}
