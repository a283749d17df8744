import { groupBy, uniqueBy } from "../../wiki/ordering.js";
import { unmarked } from "../../wiki/page/inline.js";
import type { Citation, StoredPage } from "../../wiki/page/page.js";
import { citationsOf } from "../../wiki/page/page.js";
import type { FileSection, PageLines } from "../../wiki/page/page-lines.js";
import { lineNumbers, withFootnotes } from "../../wiki/page/page-lines.js";
import { footnoteFor } from "../../wiki/page/render-page.js";
import { termsOf } from "../../wiki/text/terms.js";
import { estimateTokens } from "../../wiki/text/tokens.js";
import type { PagePart } from "../index/page-parts.js";
import { tableHeaderAbove } from "../index/page-parts.js";
import type { PageHit } from "../search-types.js";
import type { Ranked } from "./ranker.js";

export interface OpenPage {
  page: StoredPage;
  lines: PageLines;
  parts: PagePart[];
  /** By their footnotes, once something has asked for them. */
  citations?: Map<string, Citation>;
}

export type ScoredPart = Ranked<{ passage: PagePart; open: OpenPage }>;

/** A section joins its page's best one if it scores this share of it. */
const RUNNER_UP_SHARE = 0.8;
const MAX_SECTIONS_PER_PAGE = 3;
/** "Which" and "how many" need every row, so a section of up to this many tokens is shown whole. */
const WHOLE_SECTION_TOKENS = 1200;
const SHORT_LEAD_TOKENS = 200;
/** A row is shown if what it and its heading hold of the query weighs this share of the best row's. */
const ROW_SHARE = 0.5;

/**
 * The rows that hold the query's own words, from all over the page. Nothing if a heading says as much of the query as
 * any row does, since then its whole section is wanted. `scored` is every part of the page, best first.
 */
export function matchingRows(
  open: OpenPage,
  scored: ScoredPart[],
  weights: Map<string, number>,
  maxTokens: number,
): PageHit | undefined {
  const weightOf = (text: string, known: string[]): number => {
    const [held, old] = [new Set(termsOf(text)), new Set(termsOf(known.join(" ")))];
    return [...weights].reduce((sum, [term, weight]) => sum + (held.has(term) && !old.has(term) ? weight : 0), 0);
  };
  const ownWeight = ({ text, title = "", headings }: PagePart): number => weightOf(text, [title, ...headings]);
  const headingWeight = ({ section, title = "" }: PagePart): number => weightOf(section.trail.join(" "), [title]);
  const weight = (part: PagePart): number => ownWeight(part) + headingWeight(part);
  const parts = scored.map(({ item }) => item.passage);
  const [best] = parts;
  const isRow = (part: PagePart): boolean => tableHeaderAbove(open.lines, part.startLine) !== undefined;
  if (!best || !isRow(best) || ownWeight(best) <= headingWeight(best)) return undefined;

  const leastWeight = ROW_SHARE * weight(best);
  const matching = parts.filter((part) => weight(part) >= leastWeight);
  let [hit, chosen, shown]: [PageHit | undefined, number[], number] = [undefined, [], 0];
  for (const part of matching) {
    const lines = [...new Set([...chosen, ...withHeaders(open.lines, part)])];
    const count = shown + 1 < matching.length ? `${shown + 1} of the ${matching.length}` : `the ${matching.length}`;
    const remark = `(Only ${count} lines that match best, of ${parts.length}; read ${JSON.stringify(open.page.name)} or a section has all)`;
    const fuller = hitFor(open, lines, [remark]);
    if (estimateTokens(fuller.text) <= maxTokens) [hit, chosen, shown] = [fuller, lines, shown + 1];
  }
  return hit;
}

/** A part's lines, with its section's heading and its table's header. */
function withHeaders(page: PageLines, part: PagePart): number[] {
  const header = tableHeaderAbove(page, part.startLine);
  return [part.section.startLine, ...(header === undefined ? [] : [header, header + 1]), ...lineNumbers(part)];
}

/** `scored` is every part of the page, best first. Lines are shown in the page's order. */
export function bestSections(open: OpenPage, scored: ScoredPart[], maxTokens: number): PageHit | undefined {
  const bySection = [...groupBy(scored, ({ item }) => item.passage.section)];
  const best = scored[0]?.score ?? 0;
  const wanted = bySection
    .filter(([, [first]]) => (first?.score ?? 0) >= RUNNER_UP_SHARE * best)
    .slice(0, MAX_SECTIONS_PER_PAGE);
  const tokensIn = (lines: number[]): number =>
    estimateTokens(lines.map((line) => unmarked(open.lines.lines[line - 1] ?? "")).join("\n"));
  const lead = bySection.filter(
    ([section]) => section.depth === 1 && tokensIn(lineNumbers(section)) <= SHORT_LEAD_TOKENS,
  );

  let hit: PageHit | undefined;
  let [chosen, remarks]: [number[], string[]] = [[], []];
  for (const [section, parts] of uniqueBy([...wanted.slice(0, 1), ...lead, ...wanted], ([it]) => it)) {
    // A fifth of the room is left for footnotes.
    const room = Math.min(WHOLE_SECTION_TOKENS, 0.8 * (maxTokens - estimateTokens(hit?.text ?? "")));
    const { lines, shown } = linesToShow(open.lines, section, parts, (some) => tokensIn(some) <= room);
    const id = `${open.page.name}${section.trail.length > 0 ? `#${section.trail.at(-1)}` : ""}`;
    const remark =
      shown < parts.length
        ? [`(The best ${shown} of ${parts.length} lines of this section; read ${JSON.stringify(id)} has all)`]
        : [];
    const fuller = shown > 0 ? hitFor(open, [...chosen, ...lines], [...remarks, ...remark]) : undefined;
    if (fuller && estimateTokens(fuller.text) <= maxTokens)
      [hit, chosen, remarks] = [fuller, [...chosen, ...lines], [...remarks, ...remark]];
    else if (!hit) return undefined;
  }
  return hit;
}

/** The whole section if it fits, and else its best parts with its heading and the headers of their tables. */
function linesToShow(
  page: PageLines,
  section: FileSection,
  parts: ScoredPart[],
  fits: (lines: number[]) => boolean,
): { lines: number[]; shown: number } {
  if (fits(lineNumbers(section))) return { lines: lineNumbers(section), shown: parts.length };
  let [lines, shown] = [[section.startLine], 0];
  for (const { item, score } of parts) {
    const more = [...new Set([...lines, ...withHeaders(page, item.passage)])];
    if (score < RUNNER_UP_SHARE * (parts[0]?.score ?? 0) || !fits(more)) break;
    [lines, shown] = [more, shown + 1];
  }
  return { lines, shown };
}

function hitFor({ page, lines }: OpenPage, chosen: number[], remarks: string[]): PageHit {
  // The blank line before a heading or a table keeps the excerpt valid Markdown.
  const sorted = chosen
    .toSorted((a, b) => a - b)
    .flatMap((line, at) =>
      at > 0 && lines.lines[line - 2] === "" && !chosen.includes(line - 1) ? [line - 1, line] : [line],
    );
  const { text, cited } = withFootnotes(lines, sorted);
  const footnotes = new Set(cited.map((number) => lines.footnotes.get(number)));
  const sources = citationsOf(page)
    .filter((citation) => footnotes.has(footnoteFor(citation, page)))
    .map(({ source }) => source);
  const { name, title, author, isReviewed = false, notice } = page;
  return {
    name,
    title,
    author,
    isReviewed,
    ...(notice && { notice }),
    text: [text, ...remarks].join("\n"),
    sources: [...new Set(sources)],
  };
}
