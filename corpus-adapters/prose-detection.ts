const MIN_WORDS = 3;
/** A paragraph's opening says enough, and the cost stays flat for a file that is one long line. */
const SAMPLE_LENGTH = 300;

const TOKEN = /\s*\S+/y;
/** Letters and the punctuation around a word. Ranges are much faster here than Unicode properties. */
const PLAIN_WORD =
  /\s*[("'“‘«*_[]{0,3}[A-Za-zÀ-\u1fff\uac00-\ud7af][A-Za-zÀ-\u1fff\uac00-\ud7af'’-]*[)"'”»*_\].,;:!?]{0,4}(?!\S)/y;
const UNSPACED_SCRIPT = /[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]/g;
const DIAGRAM = /\+--|--\+|\| {2}| {2}\||[\u2500-\u259f]{2}|\.{6}|(?: \.){5}/;
const STATEMENT_END = /(?:\);|[{}]|\};)$/;
const INLINE_TAG_END = /\{@[^{}]*\}$/;
const COLUMN_GAP = /[^\s.:;?!](?: {3}|\t)/g;

/** Tells running text from code, tables, diagrams and lists of names, given a paragraph's trimmed lines. */
export function looksLikeProse(lines: string[]): boolean {
  const sample = lines.join("\n").slice(0, SAMPLE_LENGTH);
  if (DIAGRAM.test(sample)) return false;
  if (lines.filter(endsLikeCode).length * 3 >= lines.length) return false;

  const { tokens, plainWords } = countWords(sample);
  const gaps = sample.includes("   ") || sample.includes("\t") ? (sample.match(COLUMN_GAP)?.length ?? 0) : 0;
  if (gaps > 1 && gaps * 5 > tokens) return false;

  const words = plainWords + (sample.match(UNSPACED_SCRIPT)?.length ?? 0) / 2;
  // A full stop speaks for a sentence, however many names and figures it holds.
  const requiredShare = lines.at(-1)?.endsWith(".") ? 0.3 : 0.55;
  return words >= MIN_WORDS && words >= tokens * requiredShare;
}

function countWords(text: string): { tokens: number; plainWords: number } {
  let plainWords = 0;
  for (let position = 0, tokens = 0; ; tokens++) {
    PLAIN_WORD.lastIndex = position;
    TOKEN.lastIndex = position;
    if (PLAIN_WORD.test(text)) plainWords++;
    else if (!TOKEN.test(text)) return { tokens, plainWords };
    position = Math.max(PLAIN_WORD.lastIndex, TOKEN.lastIndex);
  }
}

function endsLikeCode(line: string): boolean {
  if (!/[;{}]/.test(line.slice(-1))) return false;
  const ending = line.slice(-120);
  if (ending.endsWith(";") && ending.includes(" = ")) return true;
  return STATEMENT_END.test(ending) && !INLINE_TAG_END.test(ending) && !/ \([^()]* [^()]*\);$/.test(ending);
}

const LEGAL_PHRASES = [
  "copyright (?:\\(c\\)|©|\\d|notice|holder|owner|by|the)",
  "copyrighted",
  "registered trademark",
  "contributed and/or",
  "©",
  "\\(c\\) \\d{4}",
  "spdx-",
  "all rights reserved",
  "(?:public|software|apache|mit|bsd|bsd-style|gpl|isc|this) licen[cs]e",
  "licen[cs]ed? (?:under|at|for|file|terms|agreement)",
  "(?:under|of|with) the (?:terms of the|licen[cs]e|l?gpl)",
  "\\bl?gpl",
  "free software",
  "redistribution",
  "(?:any|no|without|implied) warrant",
  "merchantability",
  "provided [\"'`“]*as.is",
  "permission (?:is hereby|to use, copy)",
  "in no event shall",
  "endorse or promote",
  "th(?:is|e) file is (?:a )?part of",
  "please contact .{0,120} if you need",
  "library exception",
  "do not (?:edit|alter)",
];
const LEGAL_NOTICE = new RegExp(LEGAL_PHRASES.join("|"), "i");

/** Whether a paragraph of a comment belongs to a licence, a copyright notice or a generator's warning. */
export function isLegalNotice(text: string): boolean {
  return LEGAL_NOTICE.test(text);
}
