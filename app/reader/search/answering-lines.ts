import { tableHeaderAbove } from "../../../search/index/page-parts.js";
import type { PassageHit } from "../../../search/search-types.js";
import { bestFirst } from "../../../wiki/ordering.js";
import { plainText, unmarked } from "../../../wiki/page/inline.js";
import { pageLines } from "../../../wiki/page/page-lines.js";
import { linesOfText } from "../source-lines.js";
import type { MatchedWords } from "./matched-words.js";

/** How much of the query a text holds. */
export type Weigh = (text: string) => number;

export interface NumberedLine {
  line: number;
  text: string;
}

export interface PageExcerpt {
  markdown: string;
  /** Its best line, as plain text. */
  best: string;
  /** Lines that match nearly as well had no room. */
  hasMore: boolean;
}

export const NO_EXCERPT: PageExcerpt = { markdown: "", best: "", hasMore: false };

const HEADING = /^#{1,6} /;
const PASSAGE_EXCERPT = { lines: 6, characters: 600 };
const PAGE_EXCERPT = { lines: 3, rows: 8 };
/** A line of a page is shown if it holds this share of what its best one does. */
const RUNNER_UP_SHARE = 0.75;
/** What is kept of a long line before its first match. */
const LEAD_IN = 80;

/** A word weighs more the fewer of `lines` hold it, so the line with the telling word beats those with the common ones. */
export function weigher(words: MatchedWords, lines: string[]): Weigh {
  const counts = new Map<string, number>();
  for (const line of lines) for (const term of words.termsIn(line)) counts.set(term, (counts.get(term) ?? 0) + 1);
  return (text) =>
    [...words.termsIn(text)]
      .sort()
      .reduce((sum, term) => sum + Math.log(2 + lines.length / (counts.get(term) ?? 1)), 0);
}

/** The stretch of a passage that holds most of the query. It starts at a match, since an answer follows its question. */
export function linesOfPassage({ text, startLine }: PassageHit, words: MatchedWords, weigh: Weigh): NumberedLine[] {
  const lines = linesOfText(text)
    .map((own, at) => ({ line: startLine + at, text: own }))
    .filter((it) => it.text.trim() !== "");
  const stretchFrom = (first: number): NumberedLine[] => {
    let room = PASSAGE_EXCERPT.characters;
    return lines.slice(first, first + PASSAGE_EXCERPT.lines).filter((it) => {
      const fits = room > 0;
      room -= it.text.length;
      return fits;
    });
  };
  const weightFrom = (first: number): number =>
    weigh(lines[first]?.text ?? "") +
    weigh(
      stretchFrom(first)
        .map((it) => it.text)
        .join("\n"),
    );
  const [best = 0] = bestFirst(lines.keys(), weightFrom);
  return [...leadUpTo(lines, best), ...stretchFrom(best)].map((it) => ({
    ...it,
    text: clipped(it.text, words, PASSAGE_EXCERPT.characters),
  }));
}

/** What a line cannot be read without: a heading just above it, or the start of its sentence. */
function leadUpTo(lines: NumberedLine[], position: number): NumberedLine[] {
  const [own, before] = [lines[position]?.text ?? "", lines.slice(Math.max(0, position - 2), position)];
  if (HEADING.test(own)) return [];
  const heading = before.findLastIndex(({ text }) => HEADING.test(text));
  if (heading >= 0) return before.slice(heading);
  return /^\s*\p{Ll}/u.test(own) && /[\p{L},]$/u.test(before.at(-1)?.text ?? "") ? before.slice(-1) : [];
}

/** The lines that hold most of the query, among those that search chose. They are taken from the page, which has every citation. */
export function linesOfPage(
  { title, markdown }: { title: string; markdown: string },
  chosenText: string,
  weigh: Weigh,
): PageExcerpt {
  const page = pageLines(markdown);
  const textAt = (line: number): string => page.lines[line - 1] ?? "";
  const sectionOf = (line: number) => page.sections.findLast(({ startLine }) => startLine <= line);
  const chosen = new Set(chosenText.split("\n").map(unmarked));
  const candidates = page.lines.flatMap((text, at) => {
    const [line, header] = [at + 1, chosen.has(unmarked(text)) ? tableHeaderAbove(page, at + 1) : undefined];
    const isStatement = /^(?!#|\[\^[\w-]+\]:)./.test(text) && !page.isCode(line) && line > (header ?? -1) + 1;
    if (!isStatement || !chosen.has(unmarked(text))) return [];
    // What the title and the heading say holds for every line, so a question of the title alone is answered by the lead.
    return [{ line, header, weight: weigh([title, ...(sectionOf(line)?.trail ?? []), plainText(text)].join(" ")) }];
  });
  const ranked = bestFirst(candidates, ({ weight }) => weight);
  const [first] = ranked;
  if (!first) return NO_EXCERPT;
  const matching = ranked.filter(
    ({ weight }) => weight >= RUNNER_UP_SHARE * first.weight && (weight > weigh(title) || weight === first.weight),
  );
  const shown = matching.slice(0, first.header === undefined ? PAGE_EXCERPT.lines : PAGE_EXCERPT.rows);
  const blocks = [...new Set(shown.map(({ line, header }) => header ?? line))].map((start) => {
    const rows = shown.filter(({ header }) => header === start).map(({ line }) => line);
    const lines = rows.length > 0 ? [start, start + 1, ...rows] : [start];
    return lines.map((line) => textAt(line).replace(/^\s*(?:-|\d+\.) /, "")).join("\n");
  });
  return {
    markdown: blocks.join("\n\n"),
    best: plainText(textAt(first.line)).replace(/^\s*[-|] | \|$/g, ""),
    hasMore: matching.length > shown.length,
  };
}

/** At most `length` characters of a text, with its first match among them. */
export function clipped(text: string, words: MatchedWords, length: number): string {
  if (text.length <= length) return text;
  const pieces = words.marked(text);
  const found = pieces.length > 1 ? (pieces[0]?.length ?? 0) : 0;
  const start = found < length / 2 ? 0 : Math.min(found - LEAD_IN, text.length - length);
  let part = text.slice(start, start + length);
  if (start > 0) part = part.replace(/^(?:\S{0,20}\s)?/, "…");
  if (start + length < text.length) part = part.replace(/(?:\s\S{0,20})?$/, "…");
  return part.toWellFormed();
}
