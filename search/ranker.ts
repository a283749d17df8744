import type { TitledPassage } from "../wiki/document.js";
import { bestFirst } from "../wiki/ordering.js";
import type { PassageIndex, PassageRef, Phrase } from "./passage-index.js";
import type { Query } from "./query.js";
import { spacedTerms } from "./terms.js";

export interface Ranked<Item> {
  item: Item;
  score: number;
  /** What each term of the query adds to the score. */
  termScores: number[];
}

/** BM25's saturation and length normalisation, and how many times a term counts in a title or heading. */
const K1 = 1.2;
const B = 0.6;
const TITLE_WEIGHT = 2.5;
const HEADING_WEIGHT = 1.5;
/** What two query terms earn for standing side by side, as a share of the lesser one's weight. */
const PAIR_BONUS = 0.3;

/** The engine scores every match, so a match must hold one of the rarest terms, up to this many postings. */
const MAX_POSTINGS = 20_000;

/**
 * BM25 over one index. The engine proposes candidates; their scores are worked out here, from the text,
 * so that they do not drift as the engine's statistics do.
 */
export class Ranker {
  readonly #index: PassageIndex;
  readonly #frequencies = new Map<string, number>();
  readonly #passages: number;
  readonly #averageLength: number;

  constructor(index: PassageIndex) {
    const { passages, characters } = index.totals();
    this.#index = index;
    this.#passages = passages;
    this.#averageLength = characters / passages;
  }

  /** The best `depth` passages among those that `resolve` accepts, which it is asked before any cut is made. */
  rank<Item extends { passage: TitledPassage }>(
    query: Query,
    depth: number,
    resolve: (ref: PassageRef) => Item | undefined,
    required: Phrase[][] = [],
  ): Ranked<Item>[] {
    const terms = bestFirst(query.terms, (term) => -this.frequency(term)).filter((term) => this.frequency(term) > 0);
    if (terms.length === 0) return [];
    let postings = 0;
    const rarest = terms.filter((term, position) => {
      postings += this.frequency(term);
      return position === 0 || postings <= MAX_POSTINGS;
    });

    const asPhrases = (group: string[]): Phrase[] => group.map((term) => [term]);
    const items = new Map<string, Item>();
    const gather = (groups: Phrase[][]): void => {
      for (const ref of this.#index.ranked({ groups: [...required, ...groups] })) {
        const key = `${ref.hash}:${ref.ordinal}`;
        const item = items.get(key) ?? resolve(ref);
        if (item && items.set(key, item).size >= depth) return;
      }
    };
    const isNarrow = required.length > 0 || rarest.length === terms.length;
    if (!isNarrow) gather([asPhrases(rarest), asPhrases(terms)]);
    if (isNarrow || items.size < Math.min(depth, 10)) gather([asPhrases(terms)]);
    return bestFirst(
      Array.from(items.values(), (item) => this.score(query, item)),
      ({ score }) => score,
    );
  }

  score<Item extends { passage: TitledPassage }>(query: Query, item: Item): Ranked<Item> {
    const { title, headings, text } = item.passage;
    const [titleTerms, headingTerms, body] = [title ?? "", headings.join(" "), text].map(
      (field) => ` ${spacedTerms(field)}`,
    ) as [string, string, string];
    const saturation = K1 * (1 - B + (B * body.length) / this.#averageLength);
    const termScores = query.terms.map((term) => {
      const count =
        occurrences(body, term) +
        TITLE_WEIGHT * occurrences(titleTerms, term) +
        HEADING_WEIGHT * occurrences(headingTerms, term);
      return (this.weight(term) * count * (K1 + 1)) / (count + saturation);
    });
    for (const pair of query.pairs) {
      if (![body, titleTerms].some((field) => field.includes(` ${pair.join(" ")} `))) continue;
      const bonus = (PAIR_BONUS * Math.min(...pair.map((term) => this.weight(term)))) / 2;
      for (const position of pair.map((term) => query.terms.indexOf(term)))
        termScores[position] = (termScores[position] ?? 0) + bonus;
    }
    return { item, termScores, score: termScores.reduce((sum, score) => sum + score, 0) };
  }

  /** Inverse document frequency. */
  weight(term: string): number {
    return this.rarity(this.frequency(term));
  }

  /** The weight of something that stands in this many passages. */
  rarity(passages: number): number {
    return Math.log(1 + (this.#passages - passages + 0.5) / (passages + 0.5));
  }

  frequency(term: string): number {
    if (this.#frequencies.size > 100_000) this.#frequencies.clear();
    const frequency = this.#frequencies.get(term) ?? Math.min(this.#passages, this.#index.frequency(term));
    this.#frequencies.set(term, frequency);
    return frequency;
  }
}

function occurrences(terms: string, term: string): number {
  const spaced = ` ${term} `;
  let count = 0;
  for (let at = terms.indexOf(spaced); at >= 0; at = terms.indexOf(spaced, at + spaced.length - 1)) count++;
  return count;
}
