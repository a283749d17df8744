import { stem } from "porter2";

/** Longer runs are encoded data, not words. A SHA-256 in hexadecimal still fits. */
const MAX_WORD_LENGTH = 64;
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/uy;
const UNSPACED_RUN =
  /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+)/u;
const CAMEL_HUMP = /(?<=[\p{Ll}\d])(?=\p{Lu}\p{Ll})|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll}{2})/u;
/** Letters that Unicode does not take apart into a base and an accent. */
const PLAIN_FORMS: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", đ: "d", ł: "l", ı: "i", ς: "σ" };

/**
 * The terms under which text is indexed and by which it is sought: folded, stemmed words; an identifier
 * followed by its parts; and for scripts without spaces, each character and each adjacent pair, so that
 * any word is found without a dictionary.
 */
export function termsOf(text: string): string[] {
  return spacedTerms(text).split(" ").slice(0, -1);
}

/** The same terms, each followed by a space. This is the hottest loop of a build. */
export function spacedTerms(text: string): string {
  const terms: string[] = [];
  let position = 0;
  while (position < text.length) {
    const start = position;
    let hash = 0;
    let code = text.charCodeAt(position);
    while (code < 128 && IS_ASCII_WORD[code] === 1) {
      hash = (Math.imul(hash, 31) + code) | 0;
      code = ++position < text.length ? text.charCodeAt(position) : 0;
    }
    if (code >= 128) {
      WORD.lastIndex = start;
      const word = WORD.exec(text)?.[0] ?? "";
      terms.push(analyseWord(word));
      position = start + Math.max(word.length, 1);
    } else if (position === start) {
      position++;
    } else {
      terms.push(languageName(text, start, position) ?? cachedAsciiWord(text, start, position, hash));
    }
  }
  return terms.join("");
}

const IS_ASCII_WORD = Uint8Array.from({ length: 128 }, (_, code) =>
  /[a-z\d]/i.test(String.fromCharCode(code)) ? 1 : 0,
);

/** Without this, C, C++ and C# would be one term. */
function languageName(text: string, start: number, end: number): string | undefined {
  if (end - start !== 1 || (text[start] !== "C" && text[start] !== "c")) return undefined;
  if (text.startsWith("++", end)) return "cpp ";
  return text[end] === "#" ? "csharp " : undefined;
}

const CACHE_SLOTS = 2 ** 17;
const cachedWords: string[] = new Array(CACHE_SLOTS).fill("");
const cachedTerms: string[] = new Array(CACHE_SLOTS).fill("");

/** A slot for each hash, so that a repeated word costs neither a substring nor a second stemming. */
function cachedAsciiWord(text: string, start: number, end: number, hash: number): string {
  if (end - start > MAX_WORD_LENGTH) return "";
  const slot = (hash ^ (hash >>> 17)) & (CACHE_SLOTS - 1);
  const cached = cachedWords[slot] ?? "";
  if (cached.length === end - start && text.startsWith(cached, start)) return cachedTerms[slot] ?? "";

  // A long substring would keep its whole document alive in the cache, so it is copied.
  const word = end - start < 13 ? text.slice(start, end) : Buffer.from(text.slice(start, end)).toString();
  const terms = identifierTerms(word, (part) => part.toLowerCase());
  cachedWords[slot] = word;
  cachedTerms[slot] = terms;
  return terms;
}

function analyseWord(word: string): string {
  if (word === "") return "";
  // Splitting on a group leaves the unspaced runs at the odd positions.
  return word
    .normalize("NFKC")
    .split(UNSPACED_RUN)
    .map((run, index) => (index % 2 === 1 ? charactersAndPairs(run) : identifierTerms(run, fold)))
    .join("");
}

function identifierTerms(word: string, normalize: (part: string) => string): string {
  if (word.length > MAX_WORD_LENGTH) return "";
  const parts = word.split(CAMEL_HUMP);
  let terms = "";
  for (const part of parts.length > 1 ? [word, ...parts] : parts) {
    const term = normalize(part);
    if (term !== "") terms += `${/^[a-z]{3,}$/.test(term) ? stem(term) : term} `;
  }
  return terms;
}

function fold(word: string): string {
  return word
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f]|[^\p{L}\p{M}\p{N}]/gu, "")
    .replace(/[ßæœøđłıς]/g, (letter) => PLAIN_FORMS[letter] ?? letter);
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
