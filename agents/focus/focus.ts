import { NOT, type Statement } from "./statements.js";

/** What a subject looks like in one corpus. It is plain data, and is kept from version to version so that pages stay put. */
export interface Lens {
  label: string;
  names: Name[];
  /** The terms, and pairs of terms, that keep company with it, and how much each says. */
  company: [feature: string, weight: number][];
}

export interface Name {
  /** For each word, the terms that may stand for it. */
  words: string[][];
  /** It had a prefix such as "anti-". What is forbidden is written about in its own words: an anti-smoking rule says "must not smoke". */
  isNegated: boolean;
}

/** How far apart the words of a name may stand and still make it, for each word. */
const REACH = 3;
const COMPANY_COUNTED = 10;

/** How well terms spell one of the names: 1 for all its words close together, less when they are scattered or some are missing. */
export function naming(terms: string[], { names }: Pick<Lens, "names">, isHeading = false): number {
  let best = 0;
  for (const { words, isNegated } of names) {
    // "Non-toxic" does not speak of what is toxic.
    const counts = (term: string, position: number): boolean =>
      isNegated || !(terms[position - 1] === "non" || (term.startsWith("non") && !words.some(([own]) => own === term)));
    const places = words.map((forms) =>
      terms.flatMap((term, position) => (forms.includes(term) && counts(term, position) ? [position] : [])),
    );
    const present = places.filter(({ length }) => length > 0);
    const [first = []] = present;
    const isClose = first.some((anchor) =>
      present.every((others) => others.some((place) => Math.abs(place - anchor) <= REACH * (words.length - 1))),
    );
    const lacksDenial = isNegated && !isHeading && !terms.includes(NOT);
    best = Math.max(best, (present.length / words.length) ** P.e * (isClose ? 1 : 0.6) * (lacksDenial ? P.nd : 1));
  }
  return best;
}

/** A heading speaks for the statements right under it more than for those a page further on. */
export function headingNaming({ headingTerms, depth }: Statement, lens: Pick<Lens, "names">): number {
  return naming(headingTerms, lens, true) / (1 + depth / 4);
}

export function featuresOf({ terms }: Pick<Statement, "terms">): Set<string> {
  return new Set([...terms, ...terms.slice(1).map((term, position) => `${terms[position]} ${term}`)]);
}

/** Scores statements for one subject. About 1 is a statement that names it, and 2 or more one that is plainly about it. */
export function scorerFor(lens: Lens): (statement: Statement) => number {
  const weights = new Map(lens.company);
  return (statement) => {
    const held = [...featuresOf(statement)].flatMap((feature) => weights.get(feature) ?? []).sort((a, b) => b - a);
    const company = held.slice(0, COMPANY_COUNTED).reduce((sum, weight) => sum + weight, 0);
    return (
      P.n * naming(statement.terms, lens) +
      P.h * headingNaming(statement, lens) +
      (P.c * company) / (1 + statement.terms.length / P.l)
    );
  };
}
export const P = {
  n: 0.7,
  h: 0.7,
  c: 1,
  l: 60,
  hw: 6,
  k: 80,
  pow: 0.5,
  min: 2,
  nd: 0.5,
  nb: 0.4,
  e: 2,
  rd: 0.25,
  ex: 0.1,
};

/** A statement shares in the score of its neighbours within a paragraph, since a passage seldom names its subject twice. */
export function scoresOf(statements: Statement[], lens: Lens): number[] {
  const own = statements.map(scorerFor(lens));
  return own.map((score, position) => {
    const beside = [position - 1, position + 1].map((it) =>
      statements[it]?.paragraph === statements[position]?.paragraph ? (own[it] ?? 0) : 0,
    );
    return score + P.nb * Math.max(0, Math.max(...beside) - score);
  });
}
