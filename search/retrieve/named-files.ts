import { compareText } from "../../wiki/ordering.js";
import { spacedTerms } from "../../wiki/text/terms.js";
import type { FileNames } from "../index/file-names.js";
import type { Candidate, SourcePassages } from "./source-passages.js";

const MAX_NAMED_FILES = 5;

/** The opening passages of the sources whose names hold most of the query, since their text need not hold any of it. */
export function namedFiles(passages: SourcePassages, names: FileNames): Candidate[] {
  const { query, ranker } = passages;
  const weights = new Map<string, number>();
  for (const term of query.terms) {
    for (const id of names.holding(term)) weights.set(id, (weights.get(id) ?? 0) + ranker.weight(term));
  }
  const holdsPhrases = (id: string): boolean =>
    query.required.every((phrase) => ` ${spacedTerms(id)}`.includes(` ${phrase.join(" ")} `));
  const found: Candidate[] = [];
  const ranked = [...weights].sort(([a, ofA], [b, ofB]) => ofB - ofA || a.length - b.length || compareText(a, b));
  for (const [id] of ranked) {
    const opening = holdsPhrases(id) && passages.atLine(id, 1);
    if (opening && found.push(opening) === MAX_NAMED_FILES) break;
  }
  return found;
}
