import { DreamwikiError } from "../wiki/errors.js";

/** What one query may cost. It holds one of a server's few threads for as long as it runs. */
export const QUERY_LIMITS = {
  /** A pasted page still makes a query, from its start. */
  characters: 4000,
  terms: 64,
  /** The engine reads a term's positions again for each time that it is quoted. */
  phrases: 8,
  quotedTerms: 100,
  /** For each quoted term, the engine looks into every passage that holds its phrase's rarest one. */
  phraseLookups: 10_000_000,
  results: 10_000,
  /** How many of the engine's matches may be gone through, most of them to be dropped for their version or path. */
  matches: 1_000_000,
  /** For a regular expression or a glob, whose work cannot be counted beforehand. */
  patternLength: 1000,
  milliseconds: 3000,
};

/** A query past one of `QUERY_LIMITS`. The message says which, and how to ask for less. */
export class QueryTooCostly extends DreamwikiError {}

export function assertAffordablePhrases(phrases: string[][], frequencyOf: (term: string) => number): void {
  const terms = phrases.flat().length;
  if (phrases.length > QUERY_LIMITS.phrases)
    throw new QueryTooCostly(`the query quotes ${phrases.length} phrases and the limit is ${QUERY_LIMITS.phrases}`);
  if (terms > QUERY_LIMITS.quotedTerms) {
    throw new QueryTooCostly(
      `the query quotes ${terms} terms and the limit is ${QUERY_LIMITS.quotedTerms}; quote a part, or drop the quotes`,
    );
  }
  const lookups = phrases.reduce((sum, phrase) => sum + phrase.length * Math.min(...phrase.map(frequencyOf)), 0);
  if (lookups > QUERY_LIMITS.phraseLookups)
    throw new QueryTooCostly("a quoted phrase has only very common words; add a rarer one, or quote fewer");
}
