import { bestFirst } from "../../wiki/ordering.js";
import { withoutEnding } from "../../wiki/store/source-table.js";
import { contentTerms } from "../../wiki/text/stop-words.js";
import { spacedTerms, termsOf } from "../../wiki/text/terms.js";
import type { PassageIndex } from "../index/passage-index.js";
import { parseQuery, type Query } from "../retrieve/query.js";
import type { SourcePassages } from "../retrieve/source-passages.js";
import { type NamedDocument, remembering, type Search } from "./signal.js";

const DOCUMENTS_WEIGHED = 30;
/** A contract names its parties this early. In characters. */
const OPENING_LENGTH = 1000;
/** A term in more passages than this picks out no document. */
const MAX_POSTINGS = 1000;
/** What it takes for a document to be as likely named as not: about one name that hardly any other has. */
const EVEN_ODDS = 0.55;
const SHARPNESS = 8;
const MIN_CHANCE = 0.15;
const MIN_PASSAGES = 2;
/** Between the part of a question that says where to look and the part that asks. */
const CLAUSE_END = /[;；]|[.:,，。：] ?(?=(?:wh\w+|how|is|are|does|do|can|may|must|will|did)\b|\p{sc=Han})/iu;

/** The documents that a question may name, by their paths, their titles or the names that they open with. */
export function documentsNamedBy({ passages, matches, index }: Search): NamedDocument[] {
  const { query, ranker } = passages;
  if (query.terms.every((term) => ranker.frequency(term) > MAX_POSTINGS)) return [];
  const proper = new Set(termsOf((query.text.match(/(?<!^)[\p{Lu}\p{Lo}\d][\p{L}\p{N}]*/gu) ?? []).join(" ")));
  const specificity = remembering((term: string) => specificityOf(term, passages, index));
  const documents = [...new Map(matches.map(({ item }) => [item.hash, item.source]))].slice(0, DOCUMENTS_WEIGHED);
  if (!documents.some(([hash]) => hasPlaces(hash, passages))) return [];
  const namings = documents.map(([hash, source]) => {
    const opening = passages.read({ hash, ordinal: 0 });
    const inName = contentTerms(`${withoutEnding(source)} ${opening?.title ?? ""}`);
    const inOpening = contentTerms(opening?.text.slice(0, OPENING_LENGTH) ?? "");
    const terms = query.terms.filter((term) => inName.has(term) || (proper.has(term) && inOpening.has(term)));
    const weights = terms.map(
      (term) => specificity(term) * (inName.has(term) ? 1 : 0.7) * (proper.has(term) ? 1 : 0.5),
    );
    const [best = 0, ...others] = weights.sort((a, b) => b - a);
    const odds = Math.exp(SHARPNESS * (best + others.reduce((sum, weight) => sum + weight, 0) / 2 - EVEN_ODDS));
    return { hash, terms, odds };
  });
  const allOdds = namings.reduce((sum, { odds }) => sum + odds, 1);
  return namings
    .filter(({ hash, odds }) => odds / allOdds >= MIN_CHANCE && hasPlaces(hash, passages))
    .map(({ hash, terms, odds }) => ({ hash, chance: odds / allOdds, asked: withoutNaming(query, terms) }));
}

/** A short text is an answer whole. Code has its own signals, and a meeting is not named by what it mentions first. */
function hasPlaces(hash: string, { snapshot, scope }: SourcePassages): boolean {
  const { role, isRecord, date } = scope.kindOf(hash);
  return snapshot.documents.profile(hash).passages >= MIN_PASSAGES && role === "prose" && !(isRecord && date);
}

/** From 1 for a term that one document has to 0 for one that all have. */
function specificityOf(term: string, { ranker, snapshot }: SourcePassages, index: PassageIndex): number {
  if (ranker.frequency(term) > MAX_POSTINGS) return 0;
  const holders = new Set(Array.from(index.all({ groups: [[[term]]] }), ({ hash }) => hash));
  const live =
    holders.size > 50 ? holders.size : [...holders].filter((hash) => snapshot.holders(hash).length > 0).length;
  return 1 / Math.max(1, live) ** 0.5;
}

/** What is asked of the document: the clauses that do not name it or, in a question of one clause, the other words. */
function withoutNaming(query: Query, naming: string[]): Query {
  const clauses = query.text.split(CLAUSE_END);
  const names = (clause: string): number =>
    naming.filter((term) => ` ${spacedTerms(clause)}`.includes(` ${term} `)).length;
  const [most] = bestFirst(clauses, names);
  const rest = parseQuery(clauses.filter((clause) => clause !== most).join("; "));
  if (clauses.length > 1 && contentTerms(rest.text).size > 0) return rest;
  return {
    ...query,
    text: query.text.replace(/[\p{L}\p{N}]+/gu, (word) => (names(word) > 0 ? "" : word)),
    terms: query.terms.filter((term) => !naming.includes(term)),
  };
}
