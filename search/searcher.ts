import { CorpusGraph } from "../graph/corpus-graph.js";
import { DreamwikiError } from "../wiki/errors.js";
import { bestFirst } from "../wiki/ordering.js";
import { EXTRACTIVE_AUTHOR } from "../wiki/page/page.js";
import type { Snapshot, Source } from "../wiki/store/snapshot.js";
import { termsOf } from "../wiki/text/terms.js";
import { estimateTokens } from "../wiki/text/tokens.js";
import { type CoverageMeasures, measureCoverage, verdictOn } from "./coverage.js";
import { checkedPath } from "./explore/checked-path.js";
import { matchingFiles } from "./explore/matching-files.js";
import type { Indexes } from "./index/indexes.js";
import { Meanings } from "./meaning/meaning.js";
import { assertAffordablePhrases, QUERY_LIMITS, QueryTooCostly } from "./query-limits.js";
import { type Hit, type Measured, measureAll, rank } from "./rank/rank.js";
import type { Search } from "./rank/signal.js";
import { fitHits } from "./retrieve/fit-hits.js";
import { findMatches } from "./retrieve/matches.js";
import { otherNamesOfPerson, widened, withOtherNames } from "./retrieve/other-names.js";
import { matchingParts, nearestPage, type PageLimits, pageHits } from "./retrieve/page-search.js";
import { parseQuery, type Query } from "./retrieve/query.js";
import { Ranker } from "./retrieve/ranker.js";
import { Scope } from "./retrieve/scope.js";
import { SourcePassages } from "./retrieve/source-passages.js";
import { suggestSpelling } from "./retrieve/spelling.js";
import { NO_USER_WORDS, type UserWords } from "./retrieve/user-words.js";
import type { Coverage, Filters, PageHit } from "./search-types.js";
import {
  DEFAULT_MAX_TOKENS,
  type PassageHit,
  SEARCH_MODES,
  type SearchOptions,
  type SearchResult,
} from "./search-types.js";

/** How many more candidates than results are taken from the engine, whose order is only near to ours. */
const EXTRA_CANDIDATES = { usually: 30, inLargeIndex: 20 };
/** `both` takes at least this many, unless the index is large. */
const MATCHES_RERANKED = 60;
/** Some part of hundreds of its pages matches any question, and each page has to be taken apart to be scored. */
const PAGES_OF_LARGE_WIKI = 12;

/** Beside passages, pages are there for orientation: only a few, only good ones, and within a share of the tokens. */
const PAGES_BESIDE_PASSAGES = { pages: 2, tokenShare: 0.25, minCoverage: 0.5 };
/**
 * A page that an agent wrote is there to answer, and in other words than the sources use. It needs less of the query to
 * be shown, and gets more of the tokens. If it holds most of the query, few passages follow unless more are asked for.
 */
const WRITTEN_PAGE = { minCoverage: 0.25, answeringCoverage: 0.6, tokenShare: 0.5, hits: 3, passageTokens: 500 };
const DEFAULT_LIMIT = 10;
const LIKE_PASSAGES = 5;
const TOKENS_PER_PASSAGE = 800;

/** Answers queries on one version. */
export class Searcher {
  readonly #snapshot: Snapshot;
  readonly #graph: CorpusGraph;
  readonly #indexes: Indexes;
  readonly #isStale: (source: Source) => boolean;
  readonly #sourceRanker: Ranker;
  readonly #pageRanker: Ranker;

  constructor(snapshot: Snapshot, indexes: Indexes, isStale: (source: Source) => boolean) {
    this.#snapshot = snapshot;
    this.#graph = new CorpusGraph(indexes.graph, snapshot);
    this.#indexes = indexes;
    this.#isStale = isStale;
    this.#sourceRanker = new Ranker(indexes.sources);
    this.#pageRanker = new Ranker(indexes.pages, this.#sourceRanker.isLarge);
  }

  search(text: string, options: SearchOptions, words: UserWords = NO_USER_WORDS): SearchResult {
    const { mode = "both", limit = DEFAULT_LIMIT, maxTokens = DEFAULT_MAX_TOKENS } = options;
    assertOptions(mode, { limit, maxTokens });
    return this.#answering(() => {
      const search = this.#start(text, options, words);
      const { query, scope } = search.passages;
      // Someone who names a part of the corpus has come for its own words.
      const wantsSources = Boolean(scope.under) || scope.isFiltered;
      const pageLimits =
        mode === "wiki"
          ? { pages: limit, tokens: maxTokens, extractiveTokens: maxTokens, isRelevant: () => true }
          : this.#besidePassages(query, maxTokens, wantsSources);
      // A page mixes what its sources said, whenever and whoever said it.
      const shownParts = mode === "both" && scope.isFiltered ? [] : search.pageParts;
      const byWords = pageHits(query, shownParts, this.#pageRanker, {
        ...pageLimits,
        stopsAtAnswer: options.limit === undefined,
      });
      const meant = byWords.length === 0 && !wantsSources && search.meanings?.of(query.text);
      const found = meant ? nearestPage(meant, this.#snapshot, pageLimits.extractiveTokens) : byWords;
      const isUnbounded = !wantsSources && options.limit === undefined && options.maxTokens === undefined;
      const isBrief = isUnbounded && found[0] !== undefined && this.#answers(found[0], query);
      const pages = isBrief ? found.slice(0, WRITTEN_PAGE.hits) : found;
      const room = isBrief
        ? WRITTEN_PAGE.passageTokens
        : pages.reduce((left, page) => left - estimateTokens(page.text), maxTokens);
      const ranked = mode === "both" && query.required.length === 0 ? rank(measureAll(search)) : rankPlainly(search);
      const hits = mode === "wiki" ? [] : ranked.slice(0, isBrief ? WRITTEN_PAGE.hits : limit);
      const passages = fitHits(hits, search.passages, room, {
        isStale: this.#isStale,
        explain: options.explain === true,
      });
      const suggestion = suggestSpelling(search.passages, this.#indexes.sources);
      const notice =
        isBrief && mode === "both"
          ? "A written page matches, so few passages follow; give a limit for more."
          : noticeFor(search.passages, pages.length + passages.length === 0, hits.length - passages.length);
      return {
        query: query.text,
        ...verdictOn(search),
        // A written page may answer in other words than its sources have.
        ...(pages.some((page) => this.#answers(page, query)) && { coverage: "covered" }),
        pages,
        passages,
        notice: [notice, words.problem, search.meanings?.problem].filter(Boolean).join(" ") || null,
        ...(suggestion && { suggestion }),
      };
    });
  }

  /** Every passage that `both` would consider, with its signals, for the benchmark that fits and tests their weights. */
  measure(text: string, words: UserWords = NO_USER_WORDS): Measured[] {
    return this.#answering(() => measureAll(this.#start(text, {}, words)));
  }

  /** What the verdict on a query rests on, for the benchmark that fits and tests its weights. */
  measureCoverage(text: string): CoverageMeasures | Coverage {
    return this.#answering(() => measureCoverage(this.#start(text, {}, NO_USER_WORDS)));
  }

  /** The few passages most like a statement. Its quotation marks ask for no exact phrase. */
  passagesLike(text: string, limit: number = LIKE_PASSAGES): PassageHit[] {
    return this.search(text.replace(/["“”]/g, " "), { mode: "search", limit, maxTokens: limit * TOKENS_PER_PASSAGE })
      .passages;
  }

  files(text: string, filters: Filters): string[] {
    const query = parseQuery(text);
    if (query.terms.length === 0) throw new DreamwikiError("the query has no words to search for");
    return this.#answering(() => matchingFiles(query, this.#snapshot, this.#indexes.sources, this.#scopeOf(filters)));
  }

  #answering<Result>(work: () => Result): Result {
    return this.#indexes.sources.answering(() => this.#graph.reading(work));
  }

  #scopeOf(filters: Filters): Scope {
    const under = checkedPath(this.#snapshot, filters.under);
    return new Scope(this.#graph, { ...filters, under }, (name) =>
      otherNamesOfPerson(name, this.#graph, this.#indexes.sources),
    );
  }

  /** Finds the plain matches and the matching pages. In `both`, it does so again if those give other names for what is asked. */
  #start(
    text: string,
    { mode = "both", limit = DEFAULT_LIMIT, ...filters }: SearchOptions,
    { synonyms, weightOf, usesMeaning }: UserWords,
  ): Search {
    const index = this.#indexes.sources;
    const scope = this.#scopeOf(filters);
    const isWanted = (source: string): boolean => {
      const hash = this.#snapshot.sourceHash(source);
      return hash !== undefined && scope.hasSource(source, hash) && scope.hasPassage(source, { hash, ordinal: 0 });
    };
    const depth = this.#sourceRanker.isLarge
      ? limit + EXTRA_CANDIDATES.inLargeIndex
      : Math.max(mode === "both" ? MATCHES_RERANKED : 0, limit + EXTRA_CANDIDATES.usually);
    const query = withOtherNames(parseQuery(text), synonyms);
    assertAffordablePhrases(query.required, (term) => this.#sourceRanker.frequency(term));
    // Someone who asks for an exact phrase wants the passages that hold it, and no others.
    const looksBeyondWords = mode === "both" && query.required.length === 0;
    const meanings =
      usesMeaning && looksBeyondWords && query.terms.length > 0 ? new Meanings(this.#indexes) : undefined;
    const searchFor = (passages: SourcePassages): Search => ({
      ...{ passages, index, weightOf, meanings },
      matches: findMatches(passages, index, depth),
      pageParts:
        mode === "search"
          ? []
          : matchingParts(
              passages.query,
              this.#snapshot,
              this.#pageRanker,
              this.#sourceRanker.isLarge && mode === "both" ? PAGES_OF_LARGE_WIKI : Number.POSITIVE_INFINITY,
              scope.under || scope.isFiltered ? isWanted : undefined,
            ),
    });
    const first = searchFor(new SourcePassages(query, this.#graph, this.#sourceRanker, scope));
    const wider = looksBeyondWords ? widened(first.passages, first.matches, first.pageParts, index) : query;
    return wider === query ? first : searchFor(first.passages.reworded(wider));
  }

  #answers({ author, notice, title, text }: PageHit, query: Query): boolean {
    if (author === EXTRACTIVE_AUTHOR || notice !== undefined) return false;
    const held = new Set(termsOf(`${title} ${text}`));
    return this.#coverage(query, (term) => held.has(term)) >= WRITTEN_PAGE.answeringCoverage;
  }

  /** The share of a query's terms that are held, by their rarity in the sources. */
  #coverage({ terms }: Query, isHeld: (term: string, position: number) => boolean): number {
    const total = (some: string[]): number => some.reduce((sum, term) => sum + this.#rarity(term), 0);
    return total(terms) === 0 ? 1 : total(terms.filter(isHeld)) / total(terms);
  }

  #rarity(term: string): number {
    return this.#sourceRanker.frequency(term) > 0 ? this.#sourceRanker.weight(term) : 0;
  }

  /** Of extractive pages, only topics that hold the query's rarest term and most of the rest. */
  #besidePassages(query: Query, maxTokens: number, wantsSources: boolean): Omit<PageLimits, "stopsAtAnswer"> {
    const { pages, tokenShare, minCoverage } = PAGES_BESIDE_PASSAGES;
    const rarities = query.terms.map((term) => this.#rarity(term));
    const isRelevant: PageLimits["isRelevant"] = ({ type, author }, termScores) => {
      const coverage = this.#coverage(query, (_, position) => Boolean(termScores[position]));
      if (author !== EXTRACTIVE_AUTHOR) return coverage >= WRITTEN_PAGE.minCoverage;
      const holdsRarest = rarities.some((rarity, position) => termScores[position] && rarity === Math.max(...rarities));
      return (type === "topic" || type === "source") && holdsRarest && coverage >= minCoverage;
    };
    const share = wantsSources ? tokenShare : WRITTEN_PAGE.tokenShare;
    return { pages, tokens: share * maxTokens, extractiveTokens: tokenShare * maxTokens, isRelevant };
  }
}

/** By BM25 and the user's weights alone. */
function rankPlainly({ matches, weightOf }: Search): Hit[] {
  const hits = matches.map((candidate): Hit => {
    const score = candidate.score * weightOf(candidate.item.source);
    return {
      candidate,
      score,
      via: candidate.via ?? null,
      signals: { match: candidate.score, userWeight: score - candidate.score },
    };
  });
  return bestFirst(hits, ({ score }) => score);
}

function assertOptions(mode: string, numbers: { limit: number; maxTokens: number }): void {
  if (!SEARCH_MODES.some((known) => known === mode))
    throw new DreamwikiError(`mode must be one of ${SEARCH_MODES.join(", ")}`);
  for (const [name, value] of Object.entries(numbers)) {
    if (!Number.isInteger(value) || value < 1) throw new DreamwikiError(`${name} must be a whole number of 1 or more`);
  }
  if (numbers.limit > QUERY_LIMITS.results)
    throw new QueryTooCostly(`limit can be at most ${QUERY_LIMITS.results}; a list of files has every match`);
}

function noticeFor(
  { query: { terms, required, isCut }, scope }: SourcePassages,
  isEmpty: boolean,
  dropped: number,
): string | null {
  if (terms.length === 0) return "The query has no words to search for.";
  const notices = [
    isCut && "The query is very long, so only its start was used.",
    dropped > 0 && `${dropped} more ${dropped === 1 ? "passage" : "passages"} did not fit the token limit.`,
    isEmpty &&
      dropped === 0 &&
      (required.length > 0
        ? "Nothing holds that exact phrase; try it without quotes."
        : `Nothing matches; try other words${scope.isFiltered ? ", or fewer filters. A source without a date or an author passes no filter for one" : ""}.`),
  ];
  return notices.filter(Boolean).join(" ") || null;
}
