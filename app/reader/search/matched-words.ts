import { parseQuery } from "../../../search/retrieve/query.js";
import { termsOf } from "../../../wiki/text/terms.js";
import { wordsOf } from "../../../wiki/text/words.js";
import type { Marked } from "../browser-data.js";

/** Finds a query's words in a text as search does: in any case or inflection, and without those that only frame a question. */
export class MatchedWords {
  readonly #terms: Set<string>;

  constructor(query: string) {
    const { terms } = parseQuery(query);
    // In a script without spaces, one character of a pair means little alone.
    const isInPair = (term: string): boolean =>
      /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]$/u.test(term) &&
      terms.some((other) => other !== term && other.includes(term));
    this.#terms = new Set(terms.filter((term) => !isInPair(term)));
  }

  /** The terms of the query that a text holds. */
  termsIn(text: string): Set<string> {
    return new Set(termsOf(text).filter((term) => this.#terms.has(term)));
  }

  marked(text: string): Marked {
    const words = wordsOf(text);
    const isPair = (first: number): boolean => {
      const [a, b] = [words[first], words[first + 1]];
      return a !== undefined && a.end === b?.start && this.#terms.has(a.term + b.term);
    };
    const cuts = [0];
    for (const [at, { start, end }] of words.entries()) {
      if (this.termsIn(text.slice(start, end)).size === 0 && !isPair(at - 1) && !isPair(at)) continue;
      if (cuts.length > 1 && cuts.at(-1) === start) cuts[cuts.length - 1] = end;
      else cuts.push(start, end);
    }
    return cuts.map((cut, at) => text.slice(cut, cuts[at + 1]));
  }
}
