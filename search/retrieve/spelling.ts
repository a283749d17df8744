import { bestFirst } from "../../wiki/ordering.js";
import { termsOf } from "../../wiki/text/terms.js";
import type { PassageIndex } from "../index/passage-index.js";
import type { SourcePassages } from "./source-passages.js";

const WORD = /\p{L}+/gu;
const WORD_LENGTH = { least: 4, most: 24 };
const MAX_CORRECTED = 3;
/** A word may add an ending such as "ed" to what was typed. One that adds more only has a like stem, as "redundant" has to "refund". */
const MAX_ADDED_LETTERS = 2;
/** A term may be left in the index by a source that has gone, so only this many of its passages are tried. */
const MAX_TRIED = 50;

/** The query with a word of the sources for each that is in none, if it is one slip of the keys away. */
export function suggestSpelling(passages: SourcePassages, index: PassageIndex): string | undefined {
  const { query, ranker } = passages;
  let tried = 0;
  const corrected = query.text.replace(WORD, (word) => {
    const [term = "", ...parts] = termsOf(word);
    const position = query.terms.indexOf(term);
    const isUnknown =
      parts.length === 0 &&
      position >= 0 &&
      ranker.frequency(term) === 0 &&
      !query.otherNames.some(({ standsFor }) => standsFor.includes(position));
    if (!isUnknown || word.length < WORD_LENGTH.least || word.length > WORD_LENGTH.most || ++tried > MAX_CORRECTED)
      return word;
    const near = [...new Set(slipsOf(word.toLowerCase()).flatMap(termsOf))].filter((other) => index.holds(other));
    return (
      bestFirst(near, (other) => ranker.frequency(other))
        .map((other) => spellingOf(other, word, passages, index))
        .find(Boolean) ?? word
    );
  });
  return corrected === query.text ? undefined : corrected;
}

/** Every word with one letter dropped, added, changed or swapped. Another alphabet's letters are taken from the word itself. */
function slipsOf(word: string): string[] {
  const letters = [...new Set(`${/[a-z]/.test(word) ? "abcdefghijklmnopqrstuvwxyz" : ""}${word}`)];
  return Array.from({ length: word.length + 1 }, (_, at) => {
    const [before, rest, after] = [word.slice(0, at), word.slice(at), word.slice(at + 1)];
    const swapped = before + after.charAt(0) + rest.charAt(0) + after.slice(1);
    return [before + after, swapped, ...letters.flatMap((letter) => [before + letter + rest, before + letter + after])];
  }).flat();
}

/** The index has stems, so the word itself comes from a passage that the query may reach. */
function spellingOf(term: string, typed: string, passages: SourcePassages, index: PassageIndex): string | undefined {
  const slips = new Set(slipsOf(typed.toLowerCase()));
  // Stemming turns a last "y" into "i", which must not bring "safari" within one slip of "salary".
  const isInflectionOfSlip = (word: string): boolean =>
    word.length <= typed.length + MAX_ADDED_LETTERS && !(/i$/i.test(word) && /y$/i.test(typed));
  let [tried, found]: [number, string | undefined] = [0, undefined];
  for (const ref of index.all({ groups: [[[term]]] })) {
    const passage = passages.sourceOf(ref.hash) === undefined ? undefined : passages.read(ref);
    const words = (passage?.text.match(WORD) ?? []).filter((word) => termsOf(word)[0] === term);
    const exact = words.find((word) => slips.has(word.toLowerCase()));
    found = exact ?? found ?? words.find(isInflectionOfSlip);
    if (exact || ++tried === MAX_TRIED) break;
  }
  return typed === typed.toLowerCase() ? found?.toLowerCase() : found;
}
