import { bestFirst } from "../../wiki/ordering.js";
import type { TitledPassage } from "../../wiki/store/document.js";
import { withoutEnding } from "../../wiki/store/source-table.js";
import { spacedTerms } from "../../wiki/text/terms.js";
import { textAbove } from "../index/index-entry.js";
import type { PassageIndex, PassageRef, Phrase } from "../index/passage-index.js";
import type { Query } from "./query.js";
import { WordForms } from "./word-forms.js";

export interface Ranked<Item> {
  item: Item;
  score: number;
  /** What each term of the query adds to the score. */
  termScores: number[];
  /** The terms of its title and text, each between spaces. */
  terms: string;
  /** The other name by which it matches, if it has that and not the query's own. */
  via?: string;
}

/** BM25's saturation and length normalisation, and how many times a term counts in a title, a heading or a path. */
const K1 = 1.2;
const B = 0.6;
const TITLE_WEIGHT = 2.5;
const HEADING_WEIGHT = 1.5;
const PATH_WEIGHT = 1.5;
/** What query terms earn for standing side by side as they do in the query, as a share of the least one's weight. */
const PHRASE_BONUS = 0.3;
const PART_WEIGHT = 0.6;
const ID_WEIGHT = 0.5;

/** The engine scores every match, so a match must hold one of the rarest terms, up to this many postings. */
const MAX_POSTINGS = 20_000;
/** In a large index, past this many it is first asked for the matches that hold every term. */
const FEW_POSTINGS = 1000;
/** It reads all the postings of a term to rank by it, so past this many the commoner terms only have to be there. */
const MAX_POSTINGS_RANKED = 50_000;
/** Among this many passages each candidate costs several times as much, and most matches are by the way. */
const LARGE_INDEX = 50_000;
const MAX_REMEMBERED = 100_000;

/**
 * BM25 over one index. The engine proposes candidates; their scores are worked out here, from the text,
 * so that they do not drift as the engine's statistics do.
 */
export class Ranker {
  readonly passages: number;
  readonly isLarge: boolean;
  readonly #index: PassageIndex;
  readonly #frequencies = new Map<string, number>();
  readonly #wordForms: WordForms;
  readonly #forms = new Map<string, string[]>();
  readonly #averageLength: number;

  /** `isLarge` is for the index of pages, which goes by the size of its sources. */
  constructor(index: PassageIndex, isLarge?: boolean) {
    const { passages, characters } = index.totals();
    this.#index = index;
    this.#wordForms = new WordForms(index);
    this.passages = passages;
    this.isLarge = isLarge ?? passages >= LARGE_INDEX;
    this.#averageLength = characters / passages;
  }

  /**
   * The best `depth` passages among those that `resolve` accepts, which it is asked before any cut is made.
   * `isEnough` may end the search sooner.
   */
  rank<Item>(
    query: Query,
    depth: number,
    resolve: (ref: PassageRef) => Ranked<Item> | undefined,
    required: Phrase[][] = [],
    isEnough = (): boolean => false,
  ): Ranked<Item>[] {
    const found = new Set<Ranked<Item>>();
    const seen = new Set<string>();
    for (const matches of this.#attempts(query, required)) {
      if (found.size >= depth / 2 || isEnough()) break;
      for (const ref of matches) {
        const key = `${ref.hash}:${ref.ordinal}`;
        const ranked = seen.has(key) ? undefined : resolve(ref);
        seen.add(key);
        if ((ranked && found.add(ranked).size >= depth) || isEnough()) break;
      }
    }
    return bestFirst(found, ({ score }) => score);
  }

  /** The engine's best matches, without a look at their text. */
  proposals(query: Query): Iterable<PassageRef> {
    return this.#attempts(query, [])[0] ?? [];
  }

  score<Item extends { passage: TitledPassage; source?: string }>(query: Query, item: Item): Ranked<Item> {
    const { title, text } = item.passage;
    const titleTerms = ` ${spacedTerms(title ?? "")}`;
    const headingTerms = ` ${spacedTerms(textAbove(item.passage))}`;
    const body = ` ${spacedTerms(text)}`;
    const pathTerms = ` ${spacedTerms(withoutEnding(item.source ?? ""))}`;
    const terms = titleTerms + body;
    const countOf = (sought: string): number =>
      occurrences(body, sought) +
      TITLE_WEIGHT * occurrences(titleTerms, sought) +
      HEADING_WEIGHT * occurrences(headingTerms, sought) +
      PATH_WEIGHT * Math.min(1, occurrences(pathTerms, sought));
    const scoreAt = (position: number, count: number): number =>
      count && this.weightIn(query, position) * saturated(count, body.length / this.#averageLength);
    const termScores = query.terms.map((term, position) =>
      scoreAt(
        position,
        this.#formsOf(term).reduce((sum, form) => sum + countOf(form), 0),
      ),
    );
    let via: string | undefined;
    for (const other of query.otherNames) {
      const count = countOf(other.terms.join(" "));
      if (count > 0 && other.standsFor.some((position) => termScores[position] === 0)) via ??= other.via;
      for (const position of other.standsFor)
        termScores[position] = Math.max(termScores[position] ?? 0, other.weight * scoreAt(position, count));
    }
    for (const phrase of [...query.pairs, ...query.phrases]) {
      if (!terms.includes(` ${phrase.join(" ")} `)) continue;
      const positions = phrase.map((term) => query.terms.indexOf(term)).filter((position) => position >= 0);
      const bonus = (PHRASE_BONUS * Math.min(...positions.map((position) => this.weightIn(query, position)))) / 2;
      for (const position of positions) termScores[position] = (termScores[position] ?? 0) + bonus;
    }
    this.#weighIds(query, `${item.source} ${title} ${textAbove(item.passage)} ${text}`, termScores);
    return { item, terms, termScores, via, score: termScores.reduce((sum, score) => sum + score, 0) };
  }

  /** The parts of an identifier are for finding it spelt otherwise, and count for less if the sources have it whole. */
  weightIn({ terms, wholes }: Query, position: number): number {
    const term = terms[position] ?? "";
    const whole = wholes.get(term);
    return this.weight(term) * (whole !== undefined && this.frequency(whole) > 0 ? PART_WEIGHT : 1);
  }

  /** Inverse document frequency. */
  weight(term: string): number {
    return this.rarity(this.frequency(term));
  }

  /** The weight of something that stands in this many passages. */
  rarity(passages: number): number {
    return Math.log(1 + (this.passages - passages + 0.5) / (passages + 0.5));
  }

  frequency(term: string): number {
    if (this.#frequencies.size > MAX_REMEMBERED) this.#frequencies.clear();
    // A build under way may have added passages since the total was read.
    const frequency =
      this.#frequencies.get(term) ??
      Math.min(
        this.passages,
        this.#formsOf(term).reduce((sum, form) => sum + this.#index.frequency(form), 0),
      );
    this.#frequencies.set(term, frequency);
    return frequency;
  }

  /** Ever looser ways to match. None is run until its matches are asked for. */
  #attempts(query: Query, required: Phrase[][]): Iterable<PassageRef>[] {
    const terms = bestFirst(query.terms, (term) => -this.frequency(term)).filter((term) => this.frequency(term) > 0);
    if (terms.length === 0 && query.otherNames.length === 0) return [];
    const index = this.#index;
    const anyOf = (some: string[]): Phrase[] => some.flatMap((term) => this.#formsOf(term)).map((form) => [form]);
    const otherNames = query.otherNames.map((other) => other.terms);
    const loosest = { groups: [...required, [...anyOf(terms), ...otherNames]] };
    const rarest = this.#rarestWithin(MAX_POSTINGS, terms);
    const ranking = this.#rarestWithin(MAX_POSTINGS_RANKED, terms);
    const rankedBy = ranking.length < terms.length ? anyOf(ranking) : undefined;
    if (required.length > 0 && rankedBy)
      return [index.ranked({ groups: required }, [...rankedBy, ...otherNames]), index.all(loosest)];
    if (
      required.length > 0 ||
      this.#rarestWithin(this.isLarge ? FEW_POSTINGS : MAX_POSTINGS, terms).length === terms.length
    )
      return [index.ranked(loosest)];
    const everyTerm = index.ranked({ groups: terms.map((term) => anyOf([term])) }, rankedBy);
    if (rarest.length === terms.length) return [everyTerm, index.ranked(loosest)];
    return [
      everyTerm,
      index.ranked({ groups: [anyOf(rarest), anyOf(terms.slice(rarest.length))] }, rankedBy),
      index.ranked({ groups: [anyOf(rarest)] }),
      index.ranked({ groups: [anyOf(ranking)] }),
      index.ranked(loosest),
    ];
  }

  /** The first of `terms`, and as many more as keep their postings within `budget`. */
  #rarestWithin(budget: number, terms: string[]): string[] {
    let postings = 0;
    return terms.filter((term, position) => {
      postings += this.frequency(term);
      return position === 0 || postings <= budget;
    });
  }

  /** An id that stands whole counts as the rarest of terms. Where it does not, its numbers count for nothing. */
  #weighIds({ ids, terms }: Query, text: string, termScores: number[]): void {
    const held = ids.filter(({ pattern }) => pattern.test(text));
    for (const [position, term] of terms.entries()) {
      const [own] = held.filter((id) => id.terms.includes(term));
      if (own)
        termScores[position] = (termScores[position] ?? 0) + (ID_WEIGHT * this.rarity(1)) / new Set(own.terms).size;
      else if (/^\d+$/.test(term) && ids.some((id) => id.terms.includes(term))) termScores[position] = 0;
    }
  }

  #formsOf(term: string): string[] {
    if (this.#forms.size > MAX_REMEMBERED) this.#forms.clear();
    const forms = this.#forms.get(term) ?? this.#wordForms.of(term);
    this.#forms.set(term, forms);
    return forms;
  }
}

/** BM25's worth of a term that stands `count` times in a text which is `length` times as long as the average. */
export function saturated(count: number, length: number): number {
  return (count * (K1 + 1)) / (count + K1 * (1 - B + B * length));
}

export function occurrences(terms: string, term: string): number {
  const spaced = ` ${term} `;
  let count = 0;
  for (let at = terms.indexOf(spaced); at >= 0; at = terms.indexOf(spaced, at + spaced.length - 1)) count++;
  return count;
}
