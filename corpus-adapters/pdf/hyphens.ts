import { isUnspacedJoin, type Line } from "./lines.js";

const WORD = /\p{L}+(?:-\p{L}+)*/gu;
const BROKEN_START = /(\p{L}{1,40})[-‐]$/u;
const HYPHENATED_PREFIX = /^(?:non|self|well|cross|quasi|third|half)$/;
/** "Pre- and post-war" leaves a hyphen hanging on purpose. */
const CONJUNCTION = /^(?:and|or|to|und|oder)\b/;

/** Joins wrapped lines. The document's own words tell a hyphen that broke a word from one that belongs to it. */
export class LineJoiner {
  private readonly words = new Set<string>();
  private readonly breaksWords: boolean;

  constructor(lines: Line[]) {
    const breaks: [start: string, end: string][] = [];
    let start: string | undefined;
    for (const { text } of lines) {
      const words = text.toLowerCase().match(WORD) ?? [];
      const end = start === undefined ? undefined : words.shift();
      if (start !== undefined && end !== undefined) breaks.push([start, end]);
      start = brokenStart(text)?.toLowerCase();
      if (start !== undefined) words.pop();
      for (const word of words) this.words.add(word);
    }
    const count = (glue: string): number =>
      breaks.filter(([first, second]) => this.words.has(first + glue + second)).length;
    this.breaksWords = count("") > count("-");
  }

  /** `before` as it must end for `after` to be appended: with a space, with its hyphen, or without it. */
  prepare(before: string, after: string): string {
    if (isUnspacedJoin(before, after)) return before;
    const start = brokenStart(before)?.toLowerCase();
    if (start === undefined) return /[\p{L}\d)][-–—/]$/u.test(before.slice(-2)) ? before : `${before} `;
    const end = /^\p{L}+/u.exec(after)?.[0] ?? "";
    const lower = end.toLowerCase();
    if (this.words.has(`${start}-${lower}`) || end === "") return before;
    if (this.words.has(start + lower)) return before.slice(0, -1);
    if (CONJUNCTION.test(after)) return `${before} `;
    const isCompound =
      end !== lower || HYPHENATED_PREFIX.test(start) || (this.words.has(start) && this.words.has(lower));
    const isFragment =
      !this.words.has(start) && /^(?:[ts]ions?|ments?|ings?|ly|ity|ties|ness|ous|ed|[ae]nces?|tures?)$/.test(lower);
    return isFragment || (this.breaksWords && !isCompound) ? before.slice(0, -1) : before;
  }
}

function brokenStart(text: string): string | undefined {
  return /[-‐]$/.test(text.slice(-1)) ? BROKEN_START.exec(text.slice(-41))?.[1] : undefined;
}
