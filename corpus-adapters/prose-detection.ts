const MIN_WORDS = 3;
/** A paragraph's opening says enough, and the cost stays flat for a file that is one long line. */
const SAMPLE_LENGTH = 600;

const PLAIN_WORD = /^[("'“‘«*_[]{0,3}\p{L}[\p{L}\p{M}'’-]*[)"'”»*_\].,;:!?।]{0,4}$/u;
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

  const tokens = sample.split(/\s+/);
  const gaps = sample.match(COLUMN_GAP)?.length ?? 0;
  if (gaps > 1 && gaps * 5 > tokens.length) return false;

  const unspacedWords = (sample.match(UNSPACED_SCRIPT)?.length ?? 0) / 2;
  const words = unspacedWords + tokens.filter((token) => PLAIN_WORD.test(token)).length;
  // A full stop speaks for a sentence, however many names and figures it holds.
  const requiredShare = sample.endsWith(".") ? 0.3 : 0.55;
  return words >= MIN_WORDS && words >= tokens.length * requiredShare;
}

function endsLikeCode(line: string): boolean {
  const ending = line.slice(-120);
  if (ending.endsWith(";") && ending.includes(" = ")) return true;
  return STATEMENT_END.test(ending) && !INLINE_TAG_END.test(ending) && !/ \([^()]* [^()]*\);$/.test(ending);
}

const LEGAL_PHRASES = [
  "copyright (?:\\(c\\)|©|\\d|notice|holder|owner|by|the)",
  "©",
  "\\(c\\) \\d{4}",
  "spdx-",
  "all rights reserved",
  "(?:public|software|apache|mit|bsd|bsd-style|gpl|isc|this) licen[cs]e",
  "licen[cs]ed? (?:under|at|for|file|terms)",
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
