import type { PassageIndex } from "../index/passage-index.js";
import type { Meanings } from "../meaning/meaning.js";
import type { ScoredPart } from "../retrieve/page-excerpt.js";
import type { Query } from "../retrieve/query.js";
import type { Candidate, SourcePassages } from "../retrieve/source-passages.js";
import type { UserWords } from "../retrieve/user-words.js";
import type { Signals } from "./weights.js";

/** What a search knows when its plain matches are in. */
export interface Search {
  passages: SourcePassages;
  index: PassageIndex;
  /** Best first. */
  matches: Candidate[];
  /** The parts of pages that match, best first. */
  pageParts: ScoredPart[];
  weightOf: UserWords["weightOf"];
  /** Only if the user has turned embeddings on, and the query is one for them. */
  meanings: Meanings | undefined;
}

export interface NamedDocument {
  hash: string;
  /** That it is the one which the question means. */
  chance: number;
  /** The question without the words that name it. */
  asked: Query;
}

/** One kind of evidence that a passage answers a query. */
export type Evidence = (search: Search, named: NamedDocument[]) => Findings | undefined;

export interface Findings {
  /** The passages that it brings in, each with how it got there. */
  reached?: Map<Candidate, string | null>;
  /** From 0 to 1: how far it takes the place of all other evidence, for this query. */
  displaces?: number;
  /** The line of a passage from which it answers, if what stands before that is about something else. */
  startOf?(candidate: Candidate): number | undefined;
  /** Given every passage that anything brought in, it measures each. */
  measure(pool: Candidate[]): (candidate: Candidate) => Signals;
}

/**
 * The share of a query, by the rarity of its terms, that the terms at some positions make up.
 * A term that no source has counts only if one of `others` has it.
 */
export function coverageOf(
  { query, ranker }: SourcePassages,
  others: ScoredPart[] = [],
): (isHeld: (position: number) => boolean) => number {
  const weights = query.terms.map((term, position) =>
    ranker.frequency(term) > 0 || others.some(({ termScores }) => termScores[position])
      ? ranker.weightIn(query, position)
      : 0,
  );
  const total = weights.reduce((sum, weight) => sum + weight, 0) || 1;
  return (isHeld) => weights.reduce((sum, weight, position) => sum + (isHeld(position) ? weight : 0), 0) / total;
}

export function chanceOfAny(named: NamedDocument[]): number {
  return named.reduce((sum, { chance }) => sum + chance, 0);
}

/** `measure`, worked out once for each key. */
export function remembering<Key, Value>(measure: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, measure(key));
    return known.get(key) as Value;
  };
}

/** Each item's value as a share of the greatest. */
export function sharesOf<Item>(items: Iterable<Item>, measure: (item: Item) => number): Map<Item, number> {
  const values = Array.from(items, (item): [Item, number] => [item, measure(item)]);
  const most = values.reduce((best, [, value]) => Math.max(best, value), Number.MIN_VALUE);
  return new Map(values.map(([item, value]) => [item, value / most]));
}
