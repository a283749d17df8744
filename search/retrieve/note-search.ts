import { gistOf, type Note, stands } from "../../wiki/notes/note.js";
import { noteBody, statusOf } from "../../wiki/notes/note-file.js";
import { bestFirst } from "../../wiki/ordering.js";
import { termsOf } from "../../wiki/text/terms.js";
import { estimateTokens } from "../../wiki/text/tokens.js";
import { splitPassages } from "../index/split-passages.js";
import type { PageHit, SearchResult } from "../search-types.js";
import { excerptOf } from "./excerpt.js";
import { parseQuery, type Query } from "./query.js";

const MAX_NOTES = 3;
/** A note must hold this share of the query's terms, or of its own if it is the shorter. */
const MIN_COVERAGE = 0.4;

/** The notes that bear on a query, as pages. They are few and short, so they need no index and are found as soon as they are written. */
export function searchNotes(text: string, notes: Note[], maxTokens: number): PageHit[] {
  const query = parseQuery(text);
  const candidates = notes
    .filter(stands)
    .reverse()
    .map((note) => ({ note, terms: termsOf(`${note.text} ${gistOf(note)}`) }));
  const rarity = new Map(
    query.terms.map((term) => [term, 1 / Math.sqrt(candidates.filter(({ terms }) => terms.includes(term)).length)]),
  );
  const matches = candidates.flatMap(({ note, terms }) => {
    const held = query.terms.filter((term) => terms.includes(term));
    const hasPhrases = query.required.every((phrase) => ` ${terms.join(" ")} `.includes(` ${phrase.join(" ")} `));
    const isMatch =
      hasPhrases && held.length > 0 && held.length >= MIN_COVERAGE * Math.min(query.terms.length, terms.length);
    return isMatch ? [{ note, score: held.reduce((sum, term) => sum + (rarity.get(term) ?? 0), 0) }] : [];
  });
  let room = maxTokens;
  return bestFirst(matches, ({ score }) => score)
    .slice(0, MAX_NOTES)
    .flatMap(({ note }): PageHit[] => {
      const text = bodyWithin(room, note, query);
      if (text === undefined) return [];
      room -= estimateTokens(text);
      return [
        {
          name: note.id,
          title: `Note (${statusOf(note)})`,
          author: note.drawnBy ?? "note",
          isReviewed: note.check?.claim !== undefined,
          text,
          sources: [...new Set(note.check?.claim?.evidence.map(({ source }) => source))],
        },
      ];
    });
}

/** The answer of a wiki that has no version yet. */
export function notesAlone(query: string, notes: PageHit[], notice: string): SearchResult {
  return withNotes({ query, coverage: "not covered", missingWords: [], pages: [], passages: [], notice }, notes);
}

/** A note may know what no source says, but nothing vouches for it. */
export function withNotes(result: SearchResult, notes: PageHit[]): SearchResult {
  if (notes.length === 0) return result;
  const coverage = result.coverage === "not covered" ? "partly" : result.coverage;
  const asked = parseQuery(result.query).terms;
  // A note that has only half of a name must not come before the page of that name.
  const first = notes.filter(({ text }) => {
    const held = new Set(termsOf(text));
    return asked.length !== 2 || asked.every((term) => held.has(term));
  });
  return { ...result, coverage, pages: [...first, ...result.pages, ...notes.filter((note) => !first.includes(note))] };
}

/** A person may write a note of any length. Of one that does not fit, the part that matches best is shown, and called a part. */
function bodyWithin(maxTokens: number, note: Note, query: Query): string | undefined {
  const whole = noteBody(note);
  if (estimateTokens(whole) <= maxTokens) return whole;
  if (!note.isEdited) return undefined;
  const withPart = (text: string): string =>
    `${noteBody({ ...note, text })}\n(Only a part of this note; read ${JSON.stringify(note.id)} has all)`;
  const [best] = bestFirst(
    splitPassages({ text: note.text, markup: "plain", title: undefined, headings: [] }),
    ({ text }) => new Set(termsOf(text).filter((term) => query.terms.includes(term))).size,
  );
  // Half of the room is left for what escaping the text adds.
  const excerpt = best && excerptOf(best, query, (maxTokens - estimateTokens(withPart(""))) / 2);
  const part = excerpt && withPart(excerpt.text);
  return part && estimateTokens(part) <= maxTokens ? part : undefined;
}
