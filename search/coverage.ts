import { uniqueBy } from "../wiki/ordering.js";
import { termsOf } from "../wiki/text/terms.js";
import { ON_THE_SUBJECT } from "./meaning/meaning.js";
import type { Search } from "./rank/signal.js";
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
  const heldPairs = query.pairs.filter((pair) => matches.some(({ terms }) => terms.includes(` ${pair.join(" ")} `)));
  return {
    always: 1,
    strength: matches[0].score / Math.sqrt(rarest * asked),
    pairs: (heldPairs.length + USUAL_PAIRS) / (query.pairs.length + 1),
    missingNames: Math.min(2, [...query.names].filter((term) => missing.has(term)).length),
  };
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
  return new Set(
    passages.query.terms.filter((term, at) => !matches.some(({ termScores }) => termScores[at]) && !isInReach(term)),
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
