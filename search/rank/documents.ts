import { bestFirst, groupBy } from "../../wiki/ordering.js";
import { contentTerms } from "../../wiki/text/stop-words.js";
import type { PassageRef } from "../index/passage-index.js";
import type { Candidate } from "../retrieve/source-passages.js";
import { coverageOf, type Evidence, remembering, sharesOf } from "./signal.js";

const PROPOSALS_COUNTED = 300;
const DOCUMENTS_REACHED = 8;

/**
 * In a large corpus, hundreds of passages hold a question's words in passing. The document that is about them has them
 * in its name, and again and again in its text.
 */
export const documents: Evidence = ({ passages }) => {
  const { query, ranker, snapshot } = passages;
  if (!ranker.isLarge) return undefined;
  const proposals: PassageRef[] = [];
  for (const ref of ranker.proposals(query)) if (proposals.push(ref) === PROPOSALS_COUNTED) break;
  const proposed = groupBy(proposals, ({ hash }) => hash);
  const repeats = (hash: string): number => (proposed.get(hash)?.length ?? 1) - 1;
  // A whole manual in one file has many matches for any question, so length counts against them.
  const recurrence = sharesOf(
    [...proposed.keys()].filter((hash) => repeats(hash) > 0 && passages.sourceOf(hash) !== undefined),
    (hash) => Math.log(1 + repeats(hash) / Math.sqrt(snapshot.documents.profile(hash).passages)),
  );
  const reached = bestFirst(recurrence, ([, share]) => share)
    .slice(0, DOCUMENTS_REACHED)
    .flatMap(([hash]) => proposed.get(hash)?.slice(0, 1) ?? [])
    .flatMap((best) => passages.at(best) ?? []);

  const coverage = coverageOf(passages);
  const naming = remembering((name: string): number => {
    const terms = contentTerms(name);
    const asked = query.terms.filter((term) => terms.has(term)).length;
    return coverage((at) => terms.has(query.terms[at] ?? "")) * Math.sqrt(asked / Math.max(1, terms.size));
  });
  const namesOf = ({ item: { source, passage } }: Candidate): string[] => [
    source.replace(/^.*\//, "").replace(/(?:\.\w+)+$/, ""),
    passage.title ?? "",
  ];
  return {
    reached: new Map(reached.map((candidate) => [candidate, null])),
    measure: () => (candidate) => ({
      recurrence: recurrence.get(candidate.item.hash),
      documentName: Math.max(...namesOf(candidate).map(naming)),
    }),
  };
};
