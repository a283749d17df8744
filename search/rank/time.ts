import { bestFirst, compareText } from "../../wiki/ordering.js";
import type { PassageRef } from "../index/passage-index.js";
import { parseQuery } from "../retrieve/query.js";
import { isInPeriod } from "../retrieve/scope.js";
import type { Candidate } from "../retrieve/source-passages.js";
import { timeAskedBy } from "../retrieve/time-wording.js";
import { coverageOf, type Evidence, type Search, sharesOf } from "./signal.js";

const REACHED = 15;
const MAX_MENTIONS = 3000;
/** A passage is among those that the newest or the oldest is picked from if it holds this share of what the best one does. */
const ON_TOPIC = 0.6;
const MIN_DATED_SHARE = 0.3;

/** Where sources have dates: the period that a question names, or its wish for the latest or the first. */
export const time: Evidence = (search) => {
  const { passages, matches } = search;
  const { query, scope } = passages;
  if (matches.filter((it) => passages.stampOf(it).date).length < MIN_DATED_SHARE * matches.length) return undefined;
  const { period, order, subject: rest } = timeAskedBy(query.text);
  if (!period && order === 0) return undefined;
  const subject = new Set(parseQuery(rest).terms);
  const isWithin = (source: string, ref: PassageRef): boolean =>
    period !== undefined && isInPeriod(scope.stampOf(source, ref), period);
  const found = period ? passages.search(2 * REACHED, [], isWithin) : outermost(search, subject, order);
  const via = period ? "its date" : `being among the ${order > 0 ? "latest" : "first"}`;
  const coverage = coverageOf(passages);
  return {
    reached: new Map(found.map((candidate) => [candidate, via])),
    measure(pool) {
      const held = ({ termScores }: Candidate, terms: Set<string>): number =>
        coverage((at) => terms.has(query.terms[at] ?? "") && (termScores[at] ?? 0) > 0);
      // The subject's names count twice, since an answer may have none of the words around them.
      const names = new Set([...subject].filter((term) => query.names.has(term)));
      const onTopic = sharesOf(pool, (it) => held(it, subject) + held(it, names));
      const relevant = pool.filter((it) => (onTopic.get(it) ?? 0) >= ON_TOPIC);
      const days = [...new Set(relevant.flatMap((it) => passages.stampOf(it).date ?? []))].sort(
        (a, b) => order * compareText(b, a),
      );
      return (candidate) => {
        const { date } = passages.stampOf(candidate);
        const rank = (onTopic.get(candidate) ?? 0) >= ON_TOPIC && date ? days.indexOf(date) : -1;
        return {
          inPeriod: isWithin(candidate.item.source, candidate.item) ? onTopic.get(candidate) : 0,
          inOrder: order !== 0 && rank >= 0 ? (onTopic.get(candidate) ?? 0) / Math.sqrt(1 + rank) : 0,
        };
      };
    },
  };
};

/** The newest or the oldest passages that hold the subject's rarest terms, however they rank by their words. */
function outermost({ passages, index }: Search, subject: Set<string>, order: number): Candidate[] {
  const { ranker, scope } = passages;
  const terms = bestFirst(
    [...subject].filter((term) => ranker.frequency(term) > 0),
    (term) => ranker.weight(term),
  );
  return [terms.slice(0, 2), terms.slice(0, 1), terms.slice(1, 3)].flatMap((sought) => {
    const dated: { ref: PassageRef; date: string }[] = [];
    for (const ref of sought.length > 0 ? index.all({ groups: sought.map((term) => [[term]]) }) : []) {
      const source = passages.sourceOf(ref.hash);
      const date = source && scope.hasPassage(source, ref) && scope.stampOf(source, ref).date;
      if (date && dated.push({ ref, date }) === MAX_MENTIONS) break;
    }
    return dated
      .sort((a, b) => order * compareText(b.date, a.date))
      .slice(0, REACHED)
      .flatMap(({ ref }) => passages.at(ref) ?? []);
  });
}
