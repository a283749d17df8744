export const SEARCH_MODES = ["both", "search", "wiki"] as const;
export type SearchMode = (typeof SEARCH_MODES)[number];

export const DEFAULT_MAX_TOKENS = 4000;

export interface Filters {
  /** Only sources at or beneath this path. */
  under?: string;
  /** Only what is dated from the start of this year, month or day. */
  since?: string;
  /** Only what is dated up to the end of this year, month or day. */
  until?: string;
  /** Only files with these endings or roles, parted by commas: `pdf`, `code`, `test`, `record`… */
  type?: string;
  /** Only what this person wrote or said, by name, id or handle. */
  author?: string;
}

export interface SearchOptions extends Filters {
  /** `both` (the default) adds wiki pages and ranks by every signal; `search` is plain BM25; `wiki` uses pages alone. */
  mode?: SearchMode;
  /** The most passages to return, or pages in `wiki` mode. By default 10, and 3 where a written page answers. */
  limit?: number;
  /** The most text to return, pages and passages together. By default 4,000. */
  maxTokens?: number;
  /** Gives each passage its `signals`. */
  explain?: boolean;
}

export type Coverage = "covered" | "partly" | "not covered";

export interface Verdict {
  /** Whether the sources have anything on the query's subject. Hits come with `not covered` too, and are then chance matches. */
  coverage: Coverage;
  /** The query's words that are in no source. */
  missingWords: string[];
}

export interface SearchResult extends Verdict {
  query: string;
  pages: PageHit[];
  /** Best first. */
  passages: PassageHit[];
  /** Why there are no hits, or what was done to the query or the answer, when the reader should know. */
  notice: string | null;
  /** The query with other spellings, if some of its words are in no source. */
  suggestion?: string;
}

export interface PageHit {
  name: string;
  title: string;
  /** `extractive`, or the model, agent or person who wrote it. */
  author: string;
  /** Whether a second agent has held each of its claims against the evidence as that now stands. */
  isReviewed: boolean;
  /** Why it awaits review, if its sources have changed since it was written. */
  notice?: string;
  /** The sections or rows that bear on the query, with their first footnotes. */
  text: string;
  /** The sources that those sections cite. */
  sources: string[];
}

export interface PassageHit {
  source: string;
  /** Its source's title, if that has one. */
  title?: string;
  /** The headings above its first line, outermost first, without the title. */
  headings: string[];
  startLine: number;
  endLine: number;
  /** The page, slide or sheet where it starts, in a format that has them. */
  place?: string;
  /** The header line of the table that it starts in, if that line is not in `text`. */
  columns?: string;
  text: string;
  /** Comparable within one answer only. */
  score: number;
  /** The day or month of its last message, or of its source, where one is known. */
  date?: string;
  /** With `explain`: what each signal added to its rank, largest first. */
  signals?: Record<string, number>;
  /** How it was reached, unless by the query's own words: a link as `NAME in SOURCE`, a page, another name, its date… */
  via: string | null;
  /** The file has changed or gone since it was captured. `text` is still what was captured. */
  stale: boolean;
  /** Where it is on the web, if its root has a `--source-url`. */
  url?: string;
}

export function isNarrowed({ under, since, until, type, author }: Filters): boolean {
  return Boolean(under || since || until || type || author);
}
