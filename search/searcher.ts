import { uniqueBy } from "../wiki/ordering.js";
import type { Snapshot } from "../wiki/snapshot.js";
import { sectionsOf, withFootnotes } from "./page-sections.js";
import type { Indexes } from "./passage-index.js";
import { parseQuery, type Query } from "./query.js";
import { Ranker } from "./ranker.js";
import type { SearchOptions, SearchResult } from "./search-types.js";
import { estimateTokens } from "./tokens.js";

export class Searcher {
  readonly #snapshot: Snapshot;
  readonly #sources: Ranker;
  readonly #pages: Ranker;

  constructor(snapshot: Snapshot, indexes: Indexes) {
    this.#snapshot = snapshot;
    this.#sources = new Ranker(indexes.sources);
    this.#pages = new Ranker(indexes.pages);
  }

  search(text: string, { mode = "both", limit = 10, maxTokens = 4000 }: SearchOptions): SearchResult {
    const query = parseQuery(text);
    let room = maxTokens;
    const fits = ({ text }: { text: string }): boolean => {
      const tokens = estimateTokens(text);
      if (tokens > room) return false;
      room -= tokens;
      return true;
    };
    const pages =
      mode === "search"
        ? []
        : this.#findPages(query)
            .slice(0, mode === "wiki" ? limit : 2)
            .filter(fits);
    const passages = mode === "wiki" ? [] : this.#findPassages(query, limit).filter(fits);
    return { query: text, pages, passages, notice: null };
  }

  files(text: string, _under?: string): string[] {
    return [...new Set(this.#findPassages(parseQuery(text), 1000).map(({ source }) => source))].sort();
  }

  #findPassages(query: Query, limit: number): SearchResult["passages"] {
    const ranked = this.#sources.rank(query, limit + 50, ({ hash, ordinal }) => {
      const [source] = this.#snapshot.holders(hash);
      return source === undefined ? undefined : { source, passage: this.#snapshot.documents.passage(hash, ordinal) };
    });
    return ranked.slice(0, limit).map(({ item: { source, passage }, score }) => {
      const { startLine, endLine, text } = passage;
      return { source, startLine, endLine, text, score, via: null, stale: false };
    });
  }

  #findPages(query: Query): SearchResult["pages"] {
    const ranked = this.#pages.rank(query, 30, ({ hash, ordinal }) => {
      const page = this.#snapshot.pageByHash(hash);
      const passage = page && sectionsOf(page)[ordinal];
      return passage && { page, passage };
    });
    return uniqueBy(ranked, ({ item }) => item.page.name).map(({ item: { page, passage } }) => ({
      name: page.name,
      title: page.title,
      text: withFootnotes(page, [passage]),
      sources: [],
    }));
  }
}
