import { headingTrail } from "../../../search/describe-result.js";
import type { PageHit, PassageHit, SearchResult } from "../../../search/search-types.js";
import { plainText } from "../../../wiki/page/inline.js";
import { headingsAbove } from "../../../wiki/text/headings.js";
import { oneLine } from "../../../wiki/text/markdown-text.js";
import type { Addresses } from "../addresses.js";
import type { QuickHit } from "../browser-data.js";
import type { Site } from "../site.js";
import { kindOf, type SitePage } from "../site-page.js";
import {
  clipped,
  linesOfPage,
  linesOfPassage,
  NO_EXCERPT,
  type NumberedLine,
  type PageExcerpt,
  type Weigh,
  weigher,
} from "./answering-lines.js";
import { MatchedWords } from "./matched-words.js";

const MAX_COMPLETIONS = 8;
const QUICK_EXCERPT_LENGTH = 190;

export interface FoundPage extends PageExcerpt {
  page: SitePage;
}

export interface FoundPassage {
  /** With the range of `lines`, and not of the whole passage. */
  passage: PassageHit;
  lines: NumberedLine[];
}

/** What `search` found, in its order, with each hit cut down to the lines that answer. */
export interface Hits {
  words: MatchedWords;
  pages: FoundPage[];
  passages: FoundPassage[];
  /** Search found nothing, and `pages` are those of `withCompletions`. */
  isCompletion?: boolean;
}

export function hitsOf(site: Site, { query, pages, passages }: SearchResult): Hits {
  const words = new MatchedWords(query);
  const texts = [...pages.map(({ text }) => plainText(text)), ...passages.map(({ text }) => text)];
  const weigh = weigher(words, texts.join("\n").split("\n"));
  return {
    words,
    pages: pages.flatMap((hit) => foundPage(site, hit, weigh) ?? []),
    passages: passages.map((hit) => {
      const lines = linesOfPassage(hit, words, weigh);
      const [startLine, endLine] = [lines[0]?.line ?? hit.startLine, lines.at(-1)?.line ?? hit.endLine];
      const place = site.placeAt(hit.source, startLine);
      const outline = startLine === hit.startLine ? [] : (site.snapshot?.headings(hit.source) ?? []);
      const headings = outline.length > 0 ? headingsAbove(outline, startLine, hit.title) : hit.headings;
      return { passage: { ...hit, startLine, endLine, place, headings }, lines };
    }),
  };
}

/** Search knows only whole words. Where it finds nothing, this offers the pages with a name that the query is the start of. */
export function withCompletions(hits: Hits, site: Site, query: string): Hits {
  if (hits.pages.length + hits.passages.length > 0) return hits;
  const typed = ` ${oneLine(query).trim().toLowerCase()}`;
  const isBegun = ({ name, title, aliases }: SitePage): boolean =>
    [name, title, ...aliases].some((it) => ` ${it.toLowerCase()}`.includes(typed));
  const pages = site.pages
    .filter((page) => page.type !== "index" && isBegun(page))
    .sort((a, b) => a.title.length - b.title.length)
    .slice(0, MAX_COMPLETIONS)
    .map((page) => ({ page, ...NO_EXCERPT }));
  return { ...hits, pages, isCompletion: pages.length > 0 };
}

export function passageLabel({ source, startLine, endLine, place }: PassageHit): string {
  return `${source}:${startLine}-${endLine}${place === undefined ? "" : ` (${place})`}`;
}

/** The same list in short, for the search box. */
export function quickHits(site: Site, addresses: Addresses, { words, pages, passages }: Hits): QuickHit[] {
  const excerpt = (text: string) => words.marked(clipped(oneLine(text).trim(), words, QUICK_EXCERPT_LENGTH));
  return [
    ...pages.map(({ page, best }) => ({
      href: addresses.page(page.name),
      title: words.marked(site.labelOf(page)),
      kind: kindOf(page),
      text: excerpt(best || page.description),
    })),
    ...passages.map(({ passage, lines }) => ({
      href: addresses.source(passage) ?? "",
      title: words.marked(passageLabel(passage)),
      kind: "source",
      trail: headingTrail(passage) === "" ? undefined : words.marked(headingTrail(passage)),
      text: excerpt(lines.map(({ text }) => text).join(" ")),
    })),
  ];
}

/** Nothing if a new version has just taken the page away. */
function foundPage(site: Site, { name, text }: PageHit, weigh: Weigh): FoundPage | undefined {
  const page = site.page(name);
  if (!page) return undefined;
  // A note has no heading, and the lines of a page are counted from one.
  const markdown = page.type === "note" ? `#\n${page.markdown}` : page.markdown;
  return { page, ...linesOfPage({ title: page.type === "note" ? "" : page.title, markdown }, text, weigh) };
}
