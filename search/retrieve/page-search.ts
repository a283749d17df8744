import { withdrawerFor } from "../../wiki/notes/withdrawals.js";
import { bestFirst, uniqueBy } from "../../wiki/ordering.js";
import type { StoredPage } from "../../wiki/page/page.js";
import { EXTRACTIVE_AUTHOR, sourcesCitedBy } from "../../wiki/page/page.js";
import { pageLines } from "../../wiki/page/page-lines.js";
import type { Snapshot } from "../../wiki/store/snapshot.js";
import { estimateTokens } from "../../wiki/text/tokens.js";
import { type PagePart, partsOf } from "../index/page-parts.js";
import { type Meaning, ON_THE_SUBJECT } from "../meaning/meaning.js";
import type { PageHit } from "../search-types.js";
import type { OpenPage, ScoredPart } from "./page-excerpt.js";
import { bestSections, matchingRows } from "./page-excerpt.js";
import type { Query } from "./query.js";
import type { Ranker } from "./ranker.js";

export interface PageLimits {
  pages: number;
  /** For all pages together, and for those of them that the extractive agent wrote. */
  tokens: number;
  extractiveTokens: number;
  /** Whether a part says enough of the query to be shown, given what each of its terms scores there. */
  isRelevant(page: StoredPage, termScores: number[]): boolean;
  /** Whether a written page that matches best is followed only by those that match nearly as well. */
  stopsAtAnswer: boolean;
}

/** Many, since each row of a table that matches by its title is one. */
const PARTS_CONSIDERED = 200;
/** After a written page, another is shown only if it scores this share of the best. */
const RIVAL_SHARE = 0.8;

const MAX_REMEMBERED_PAGES = 2500;

/** A page as it stands now, with its parts by their ordinals in the index. */
interface FoundPage {
  open: OpenPage;
  indexed: (PagePart | undefined)[];
}

/** Taking pages apart is a large share of a search, and a page with a given hash never changes. */
const remembered = new Map<string, OpenPage>();

/** The sections and rows that match, best first, of up to `maxPages` pages that cite a wanted source. */
export function matchingParts(
  query: Query,
  snapshot: Snapshot,
  ranker: Ranker,
  maxPages: number,
  isWanted?: (source: string) => boolean,
): ScoredPart[] {
  const opened = new Map<string, FoundPage | undefined>();
  let pagesLeft = maxPages;
  const withdraw = withdrawerFor(snapshot.wikiFolder);
  const open = (hash: string): FoundPage | undefined => {
    const page = snapshot.pageByHash(hash);
    if (!page || (isWanted && !sourcesCitedBy(page).some(isWanted))) return undefined;
    pagesLeft--;
    return asItStands(hash, page, withdraw(page));
  };
  return ranker.rank(
    query,
    PARTS_CONSIDERED,
    ({ hash, ordinal }): ScoredPart | undefined => {
      if (!opened.has(hash)) opened.set(hash, open(hash));
      const page = opened.get(hash);
      const passage = page?.indexed[ordinal];
      const scored = page && passage && ranker.score(query, { passage, open: page.open });
      // What matched in the index may have been withdrawn.
      return scored?.score === 0 && page?.indexed !== page?.open.parts ? undefined : scored;
    },
    query.required.map((phrase) => [phrase]),
    () => pagesLeft === 0,
  );
}

/** The best pages, each cut down to the sections or rows that bear on the query. */
export function pageHits(query: Query, ranked: ScoredPart[], ranker: Ranker, limits: PageLimits): PageHit[] {
  const hits: PageHit[] = [];
  let { tokens: room, extractiveTokens: extractiveRoom } = limits;
  const weights = new Map(query.terms.map((term) => [term, ranker.weight(term)]));
  for (const { item, termScores, score: pageScore } of uniqueBy(ranked, (part) => part.item.open)) {
    const { page, parts } = item.open;
    if (hits.length === limits.pages) break;
    const isAnswered = limits.stopsAtAnswer && hits.some(({ author }) => author !== EXTRACTIVE_AUTHOR);
    if (isAnswered && pageScore < RIVAL_SHARE * (ranked[0]?.score ?? 0)) break;
    if (!limits.isRelevant(page, termScores)) continue;
    const isExtractive = page.author === EXTRACTIVE_AUTHOR;
    const scored = bestFirst(
      parts.map((passage) => ranker.score(query, { passage, open: item.open })),
      ({ score }) => score,
    );
    const tokens = isExtractive ? Math.min(room, extractiveRoom) : room;
    const hit = matchingRows(item.open, scored, weights, tokens) ?? bestSections(item.open, scored, tokens);
    if (!hit) continue;
    hits.push(hit);
    room -= estimateTokens(hit.text);
    if (isExtractive) extractiveRoom -= estimateTokens(hit.text);
  }
  return hits;
}

/** The section that is nearest in meaning, if it is on the subject and nearer than any passage. */
export function nearestPage(meant: Meaning, snapshot: Snapshot, maxTokens: number): PageHit[] {
  const least = Math.max(ON_THE_SUBJECT, meant.nearest[0]?.nearness ?? 0);
  for (const { hash, ordinal, nearness } of meant.nearestParts()) {
    const page = nearness > least ? snapshot.pageByHash(hash) : undefined;
    if (!page || page.type === "area") continue;
    const { open, indexed } = asItStands(hash, page, withdrawerFor(snapshot.wikiFolder)(page));
    if (!indexed[ordinal]) continue;
    const scored = open.parts.map((passage) => ({
      item: { passage, open },
      score: Number(passage === indexed[ordinal]),
      termScores: [],
      terms: "",
    }));
    const hit = bestSections(
      open,
      bestFirst(scored, ({ score }) => score),
      maxTokens,
    );
    return hit ? [hit] : [];
  }
  return [];
}

/** The index knows a page as it was published. `standing` is that, less the notes that have been withdrawn since. */
function asItStands(hash: string, published: StoredPage, standing: StoredPage): FoundPage {
  if (remembered.size === MAX_REMEMBERED_PAGES) remembered.clear();
  const known = remembered.get(hash) ?? takenApart(published);
  remembered.set(hash, known);
  if (standing === published) return { open: known, indexed: known.parts };
  const open = takenApart(standing);
  const indexed = known.parts.map(({ text, section }) => {
    const inSection = open.parts.filter((part) => String(part.section.trail) === String(section.trail));
    return inSection.find((part) => part.text === text) ?? (inSection.length === 1 ? inSection[0] : undefined);
  });
  return { open, indexed };
}

function takenApart(page: StoredPage): OpenPage {
  const lines = pageLines(page.markdown);
  return { page, lines, parts: partsOf(page, lines) };
}
