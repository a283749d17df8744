import { distance } from "fastest-levenshtein";
import type { Lens } from "../../wiki/focus.js";
import { bestFirst } from "../../wiki/ordering.js";
import { featuresOf, headingNaming, naming } from "./lens.js";
import { meaningfulTerms, type Statement } from "./statements.js";
import type { Subject } from "./subjects.js";

const NEGATING_PREFIX = /\b(?:anti|non|no)[- ]/gi;
const MIN_STEM = 5;
/** What stands under a subject's heading is a far surer example than what mentions it. */
const HEADING_WEIGHT = 6;
const MIN_EXAMPLE_WEIGHT = 0.1;
const MIN_DOCUMENTS = 2;
const MAX_COMPANY = 120;

interface Sample {
  documents: Statement[][];
  features: Map<Statement, Set<string>>;
  /** In how many statements each feature stands. */
  counts: Map<string, number>;
  terms: string[];
}

/**
 * Widens each subject from a sample of the corpus: to the spellings and relatives of its words that occur there,
 * and to the words that keep company with it under its headings and in the statements that name it.
 */
export function learnLenses(subjects: Subject[], documents: Statement[][]): Lens[] {
  const features = new Map(documents.flat().map((statement) => [statement, featuresOf(statement)]));
  const counts = new Map<string, number>();
  for (const held of features.values()) for (const feature of held) counts.set(feature, (counts.get(feature) ?? 0) + 1);
  const terms = [...new Set(documents.flat().flatMap((it) => [...it.terms, ...it.headingTerms]))].sort();
  return subjects.map((subject) => learnLens(subject, { documents, features, counts, terms }));
}

export function wordsOfName(name: string): string[] {
  const bare = meaningfulTerms(name.replace(NEGATING_PREFIX, ""));
  return [...new Set(bare.length > 0 ? bare : meaningfulTerms(name))];
}

function learnLens({ label, synonyms }: Subject, sample: Sample): Lens {
  const names = [label, ...synonyms]
    .map((name) => ({
      words: wordsOfName(name).map((word) => [word, ...sample.terms.filter((term) => isRelative(word, term))]),
      isNegated: name.search(NEGATING_PREFIX) >= 0,
    }))
    .filter(({ words }) => words.length > 0);
  const isNamed = (statement: Statement): number =>
    HEADING_WEIGHT * headingNaming(statement, { names }) ** 2 + naming(statement.terms, { names }) ** 3;
  return { label, names, company: companyOf(isNamed, sample) };
}

/** "inspector" and "noninspection" for "inspect", and "color" for "colour". */
function isRelative(word: string, term: string): boolean {
  if (term === word || word.length < MIN_STEM) return false;
  const bare = term.replace(/^(?:non|anti|un)(?=.{5})/, "");
  const isDerived = bare.startsWith(word)
    ? bare.length <= word.length + 4
    : bare.length > MIN_STEM && word.startsWith(bare) && word.length <= bare.length + 2;
  const isSpeltOtherwise =
    bare.length >= MIN_STEM &&
    bare.slice(0, 4) === word.slice(0, 4) &&
    distance(bare, word) === 1 &&
    /^(?:u|e|[sz]{2}|[cs]{2}|)$/.test(differingLetters(bare, word));
  return isDerived || isSpeltOtherwise;
}

function differingLetters(a: string, b: string): string {
  const at = [...a].findIndex((letter, position) => letter !== b[position]);
  if (at < 0) return b.slice(a.length);
  return a.length === b.length ? `${a[at]}${b[at]}` : ((a.length > b.length ? a[at] : b[at]) ?? "");
}

/** The features that are far commoner among the examples than elsewhere, in more than one document. */
function companyOf(
  exampleWeight: (statement: Statement) => number,
  { documents, features, counts }: Sample,
): Lens["company"] {
  const found = new Map<string, { weight: number; documents: number }>();
  let total = 0;
  for (const statements of documents) {
    const examples = statements
      .map((statement) => ({ statement, weight: exampleWeight(statement) }))
      .filter(({ weight }) => weight > MIN_EXAMPLE_WEIGHT);
    // One document that dwells on the subject must not speak for all.
    const damping = Math.sqrt(Math.max(1, examples.length / 3));
    const seen = new Set<string>();
    for (const { statement, weight } of examples) {
      total += weight / damping;
      for (const feature of features.get(statement) ?? []) {
        const entry = found.get(feature) ?? { weight: 0, documents: 0 };
        found.set(feature, {
          weight: entry.weight + weight / damping,
          documents: entry.documents + Number(!seen.has(feature)),
        });
        seen.add(feature);
      }
    }
  }
  const weighted = [...found].flatMap(([feature, { weight, documents: holders }]): Lens["company"] => {
    const share = weight / total;
    const lift = Math.log(share / (((counts.get(feature) ?? 0) + 5) / features.size));
    return holders >= MIN_DOCUMENTS && lift > 0.5 ? [[feature, Math.sqrt(share) * lift]] : [];
  });
  const best = bestFirst(weighted, ([, weight]) => weight).slice(0, MAX_COMPANY);
  const scale = best.slice(0, 5).reduce((sum, [, weight]) => sum + weight, 0);
  return best.map(([feature, weight]) => [feature, Number((weight / scale).toFixed(3))]);
}
