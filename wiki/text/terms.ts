import { WordScanner } from "./word-scanner.js";
import { asciiTerm, wordTerm } from "./word-term.js";

/** Longer runs are encoded data, not words. A SHA-256 in hexadecimal still fits. */
const MAX_WORD_LENGTH = 64;
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu;
export const UNSPACED_RUN =
  /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+)/u;
const CAMEL_HUMP = /(?<=[\p{Ll}\d])(?=\p{Lu}\p{Ll})|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll}{2})/u;
/** Soft hyphens and joiners, which stand inside a word. */
const UNSEEN = /\u00ad|\u200d|\u2060|\ufeff/g;

/**
 * The terms under which text is indexed and by which it is sought: folded, stemmed words; an identifier
 * followed by its parts; and for scripts without spaces, each character and each adjacent pair, so that
 * any word is found without a dictionary.
 */
export function termsOf(text: string): string[] {
  return spacedTerms(text).split(" ").slice(0, -1);
}

/** The same terms, each followed by a space. */
export function spacedTerms(text: string): string {
  return scanner.scan(text);
}

const scanner = new WordScanner(analyseRun);

function analyseRun(run: string): string {
  // So that 4.7.2 is found in v4.7.2.
  if (/^v\d{1,4}$/i.test(run)) return `${run.toLowerCase()} ${run.slice(1)} `;
  if (/^[a-z\d]+$/i.test(run)) return identifierTerms(run, asciiTerm);
  if (/^c[+#]/i.test(run)) return run.endsWith("#") ? "csharp " : "cpp ";
  return (run.replace(UNSEEN, "").match(WORD) ?? []).map(analyseWord).join("");
}

function analyseWord(word: string): string {
  // Splitting on a group leaves the unspaced runs at the odd positions.
  return word
    .normalize("NFKC")
    .split(UNSPACED_RUN)
    .map((run, index) => (index % 2 === 1 ? charactersAndPairs(run) : identifierTerms(run, wordTerm)))
    .join("");
}

function identifierTerms(word: string, termOf: (part: string) => string): string {
  if (word.length > MAX_WORD_LENGTH) return "";
  const parts = /^(?:.[a-z\d]*|[A-Z\d]*)$/.test(word) ? [word] : word.split(CAMEL_HUMP);
  let terms = "";
  for (const part of parts.length > 1 ? [word, ...parts] : parts) {
    const term = termOf(part);
    if (term !== "") terms += `${term} `;
  }
  return terms;
}

function charactersAndPairs(run: string): string {
  let terms = "";
  let previous = "";
  for (const character of run) {
    terms += previous ? `${previous}${character} ${character} ` : `${character} `;
    previous = character;
  }
  return terms;
}
