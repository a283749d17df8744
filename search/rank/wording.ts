import { groupBy } from "../../wiki/ordering.js";
import { contentTerms } from "../../wiki/text/stop-words.js";
import { chanceOfAny, coverageOf, type Evidence, sharesOf } from "./signal.js";

/** In characters. */
const FULL_LENGTH = 1500;

/** How a passage, and the document around it, hold the query's words. */
export const wording: Evidence = ({ passages, matches }, named) => ({
  measure(pool) {
    const { query } = passages;
    const coverage = coverageOf(passages);
    const top = matches[0]?.score ?? 1;
    const byDocument = groupBy(pool, ({ item }) => item.hash);
    const documentMatch = sharesOf(byDocument.keys(), (hash) =>
      query.terms.reduce(
        (sum, _, at) => sum + Math.max(...(byDocument.get(hash) ?? []).map(({ termScores }) => termScores[at] ?? 0)),
        0,
      ),
    );
    const written = (query.text.toLowerCase().match(/\p{L}{4,}/gu) ?? []).filter((word) => contentTerms(word).size > 0);
    // Within a document that the names pick out, they lead only to its title page.
    const unnamed = 1 - chanceOfAny(named);
    const isName = (at: number): boolean => query.names.has(query.terms[at] ?? "");
    return (candidate) => ({
      match: candidate.score / top,
      names: (unnamed * coverage((at) => isName(at) && (candidate.termScores[at] ?? 0) > 0)) / (coverage(isName) || 1),
      spelling:
        written.filter((word) => candidate.item.passage.text.toLowerCase().includes(word)).length /
        Math.max(1, written.length),
      documentMatch: documentMatch.get(candidate.item.hash),
      length: Math.min(1, candidate.terms.length / FULL_LENGTH),
    });
  },
});
