import { uniqueBy } from "../wiki/ordering.js";
import { contentTerms, isStopTerm } from "../wiki/text/stop-words.js";
import { termsOf, UNSPACED_RUN } from "../wiki/text/terms.js";
import { ON_THE_SUBJECT } from "./meaning/meaning.js";
import type { Search } from "./rank/signal.js";
import type { Query } from "./retrieve/query.js";
import { timeAskedBy } from "./retrieve/time-wording.js";
import type { Coverage, Verdict } from "./search-types.js";

/** What each measure adds to the log-odds that a question is about this corpus. `npm run bench:coverage` fits these. */
export const COVERAGE_WEIGHTS = {
  always: -6.4,
  /** The best match's score, on a scale that depends little on the size of the corpus or the length of the question. */
  strength: 5.1,
  /** The share of the question's pairs of words that some match has side by side. Other subjects share words, but seldom pairs. */
  pairs: 8.8,
  /** How many of the names and identifiers in the question are in no source, up to two. */
  missingNames: -1.7,
};
export type CoverageMeasures = typeof COVERAGE_WEIGHTS;

/** Below these log-odds, a question that is not ruled out is still in doubt. */
const SURE = 2;
/** Every mode finds at least this many, so all give one verdict. */
const MATCHES_WEIGHED = 30;
/** The share of pairs that is assumed where a question has none. */
const USUAL_PAIRS = 0.3;
/** A term may be left in the index by sources that have gone. One that is in more passages than this is taken to be there. */
const MAX_TRIED = 200;
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*/gu;

/** Whether the corpus has anything on what is asked. It judges the subject, and cannot tell whether the answer is there. */
export function verdictOn(search: Search): Verdict {
  const missing = missingTerms(search);
  const { query } = search.passages;
  const missingWords = uniqueBy(wordsOf(query.text), (word) => word.toLowerCase()).filter((word) =>
    termsOf(word).some((term) => missing.has(term) && !query.wholes.has(term)),
  );
  const byWords = coverageBy(measureCoverage(search, missing));
  return { coverage: byWords === "not covered" && isNearInMeaning(search) ? "partly" : byWords, missingWords };
}

function isNearInMeaning({ meanings, passages }: Search): boolean {
  const nearest = meanings?.of(passages.query.text)?.nearest ?? [];
  return nearest.some((near) => near.nearness > ON_THE_SUBJECT && passages.at(near));
}

export function coverageBy(measures: CoverageMeasures | Coverage, weights = COVERAGE_WEIGHTS): Coverage {
  if (typeof measures === "string") return measures;
  const logOdds = Object.entries(measures).reduce(
    (sum, [name, value]) => sum + value * weights[name as keyof CoverageMeasures],
    0,
  );
  return logOdds < 0 ? "not covered" : logOdds < SURE || measures.missingNames > 0 ? "partly" : "covered";
}

/** What there is to weigh, or the verdict itself if that is plain. */
export function measureCoverage(search: Search, missing = missingTerms(search)): CoverageMeasures | Coverage {
  const { query, ranker } = search.passages;
  const matches = search.matches.slice(0, MATCHES_WEIGHED);
  if (!matches[0]) return "not covered";
  if (matches.some(({ termScores }) => termScores.every((score) => score > 0))) return "covered";

  const rarest = ranker.rarity(1);
  const asked = query.terms.reduce((sum, term) => sum + ranker.weight(term), 0);
  // In text without spaces one word gives several terms, and each adds to a score.
  const termsPerWord = UNSPACED_RUN.test(query.text)
    ? Math.max(1, query.terms.length / Math.max(1, wordsOf(query.text).filter(isContentWord).length))
    : 1;
  const pairs = pairsIn(query);
  const heldPairs = pairs.filter((pair) => matches.some(({ terms }) => terms.includes(` ${pair} `)));
  const measures = {
    always: 1,
    strength: matches[0].score / Math.sqrt(rarest * asked * termsPerWord),
    pairs: (heldPairs.length + USUAL_PAIRS) / (pairs.length + 1),
    missingNames: Math.min(2, [...query.names].filter((term) => missing.has(term)).length),
  };
  // Keywords stand side by side by chance, so their pairs prove nothing against them.
  const isList = termsOf(query.text).every((term) => !isStopTerm(term)) && !UNSPACED_RUN.test(query.text);
  return isList && missing.size === 0 && coverageBy(measures) === "not covered" ? "partly" : measures;
}

/** The terms of each two words that stand side by side. The index has text without spaces by its characters, and not by its words. */
function pairsIn({ text, pairs }: Query): string[] {
  if (!UNSPACED_RUN.test(text)) return pairs.map((pair) => pair.join(" "));
  const words = wordsOf(text);
  return words.flatMap((word, at) =>
    isContentWord(word) && isContentWord(words[at + 1] ?? "") ? termsOf(word + words[at + 1]).join(" ") : [],
  );
}

/** The query's terms that no source within its reach has, under any name. */
function missingTerms({ passages, matches, index }: Search): Set<string> {
  const isInReach = (term: string): boolean => {
    let tried = 0;
    for (const ref of index.all({ groups: [[[term]]] })) {
      const source = passages.sourceOf(ref.hash);
      if (++tried > MAX_TRIED || (source !== undefined && passages.scope.hasPassage(source, ref))) return true;
    }
    // The sources may have it only in another inflection.
    return tried === 0 && passages.ranker.frequency(term) > 0;
  };
  // A dated source need not spell out its date, nor say that it is the latest.
  const isDated = matches.some((match) => passages.stampOf(match).date);
  const { text, terms } = passages.query;
  const subject = new Set(isDated ? termsOf(timeAskedBy(text).subject) : terms);
  return new Set(
    terms.filter(
      (term, at) => subject.has(term) && !matches.some(({ termScores }) => termScores[at]) && !isInReach(term),
    ),
  );
}

/** Text without spaces is parted by the platform's dictionary. */
function wordsOf(text: string): string[] {
  return (text.match(WORD) ?? []).flatMap((run) =>
    /^[\p{sc=Latin}\d_]+$/u.test(run)
      ? run
      : Array.from(new Intl.Segmenter("und", { granularity: "word" }).segment(run), ({ segment }) => segment),
  );
}

/** A single character is mostly a particle, or a piece of a name that the dictionary lacks. */
function isContentWord(word: string): boolean {
  return word.length > 1 && contentTerms(word).size > 0;
}
