import { stopIfCancelled } from "../../wiki/cancellation.js";
import { compareText } from "../../wiki/ordering.js";
import type { Snapshot } from "../../wiki/store/snapshot.js";
import type { PassageIndex } from "../index/passage-index.js";
import { assertAffordablePhrases, QUERY_LIMITS, QueryTooCostly } from "../query-limits.js";
import type { Query } from "../retrieve/query.js";
import type { Scope } from "../retrieve/scope.js";

/** Asking whether one document holds a term costs about as much as going through this many of its matches. */
const MATCHES_PER_LOOKUP = 50;

/** Every source, copies included, that holds each of the query's terms and phrases somewhere. */
export function matchingFiles(query: Query, snapshot: Snapshot, index: PassageIndex, scope: Scope): string[] {
  // A list that claims to be complete cannot be made from the query's start.
  if (query.isCut) {
    throw new QueryTooCostly(
      `a list of files takes a query of up to ${QUERY_LIMITS.characters} characters and ${QUERY_LIMITS.terms} terms`,
    );
  }
  assertAffordablePhrases(query.phrases, (term) => index.frequency(term));
  const phrases = [...query.phrases, ...query.ids.map((id) => id.terms)].map((phrase) => ({ phrase, frequency: 0 }));
  const terms = query.terms.map((term) => ({ phrase: [term], frequency: index.frequency(term) }));
  const rarestFirst = terms.sort((a, b) => a.frequency - b.frequency);
  let documents: Set<string> | undefined;
  for (const { phrase, frequency } of [...phrases, ...rarestFirst]) {
    const wanted = { groups: [[phrase]] };
    const holders = new Set<string>();
    if (documents && documents.size * MATCHES_PER_LOOKUP < frequency) {
      for (const hash of documents) {
        stopIfCancelled();
        if (index.matchesIn(hash, wanted)) holders.add(hash);
      }
    } else {
      for (const { hash } of index.all(wanted)) if (documents?.has(hash) ?? true) holders.add(hash);
    }
    documents = holders;
    if (documents.size === 0) break;
  }
  const isInScope = (source: string, hash: string): boolean =>
    scope.hasSource(source, hash) &&
    (!scope.isFiltered ||
      (scope.kindOf(hash).passages ?? [0]).some((_, ordinal) => scope.hasPassage(source, { hash, ordinal })));
  return [...(documents ?? [])]
    .flatMap((hash) => {
      stopIfCancelled();
      return snapshot.holders(hash).filter((source) => isInScope(source, hash));
    })
    .sort(compareText);
}
