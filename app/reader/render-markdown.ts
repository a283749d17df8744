import MarkdownIt, { type StateInline, type Token } from "markdown-it";
import { codeBlockHtml } from "./blocks/code.js";
import { leadingDay, sortValue } from "./blocks/leading-values.js";
import { escapeHtml } from "./html.js";

/** A link may lead to the web or to an address. Anything else, relative paths included, stays text. */
export const SAFE_URL = /^(?:https?:\/\/|mailto:)/i;

/** Where a page's marks lead. What gets no address stays text. */
export interface Targets {
  page(link: PageLink): { href: string; label: string } | undefined;
  footnote(label: string): { href: string; number: number } | undefined;
  /** For a code span that may name a source. */
  source(code: string): string | undefined;
}

export interface PageLink {
  /** The page's name, title or alias, as written. */
  target: string;
  label: string;
  isInSentence: boolean;
}

export interface Heading {
  id: string;
  text: string;
  level: number;
}

/** Text as HTML. */
type Show = (text: string) => string;

const WIKI_LINK = /\[\[([^[\]|\n]{1,300}?)(?:\\?\|([^[\]\n]{1,300}))?\]\]/y;
const FOOTNOTE_MARK = /\[\^([\w-]{1,100})\]/y;
/** A table with this many columns, or with a row of this many characters, gets the whole width of the window. */
const WIDE_TABLE = { columns: 5, characters: 260 };
/** A cell with this many characters keeps its column from being squeezed. */
const LONG_CELL = 60;

// Raw HTML is off, and an image would be a request to wherever its author chose.
const parser = new MarkdownIt({ html: false }).disable("image");
parser.validateLink = (url) => SAFE_URL.test(url);
parser.inline.ruler.before("link", "wiki_link", markRule("wiki_link", WIKI_LINK));
parser.inline.ruler.before("link", "footnote_mark", markRule("footnote_mark", FOOTNOTE_MARK));

export function renderMarkdown(
  markdown: string,
  targets: Targets,
  show: Show = escapeHtml,
): { html: string; headings: Heading[] } {
  const tokens = parser.parse(markdown, {});
  const headings: Heading[] = [];
  for (const [position, token] of tokens.entries()) {
    const textAfter = (): string => textOf(tokens[position + 1]?.children ?? []);
    if (token.type === "heading_open") {
      const heading = { id: unusedId(textAfter(), headings), text: textAfter(), level: Number(token.tag.slice(1)) };
      token.attrSet("id", heading.id);
      headings.push(heading);
    }
    // The content policy forbids the inline style with which a table's cell is aligned.
    if (token.type === "th_open") token.attrs = null;
    if (token.type === "td_open") {
      const value = sortValue(textAfter());
      token.attrs = value === undefined ? null : [["data-value", String(value)]];
      if (textAfter().length >= LONG_CELL) token.attrSet("class", "long");
    }
    if (token.type === "table_open") {
      const kind = isWide(within(tokens, position)) ? "table wide" : "table";
      replaceWithHtml(token, `<div class="${kind}"><div class="scroller" tabindex="0"><table>\n`);
    }
    if (token.type === "table_close") replaceWithHtml(token, "</table></div></div>\n");
    if (token.type === "bullet_list_open" && isTimeline(within(tokens, position))) token.attrSet("class", "timeline");
    if (token.type === "fence")
      replaceWithHtml(token, codeBlockHtml(token.content, token.info.trim().toLowerCase().split(/\s/)[0] ?? ""));
    resolveMarks(token.children ?? [], targets, show);
  }
  return { html: parser.renderer.render(tokens, parser.options, {}), headings };
}

/** One line of Markdown, without a paragraph around it. */
export function renderInline(markdown: string, targets: Targets): string {
  const tokens = parser.parseInline(markdown, {});
  for (const { children } of tokens) resolveMarks(children ?? [], targets, escapeHtml);
  return parser.renderer.render(tokens, parser.options, {});
}

/** The words alone, with a line for each paragraph, list item and row. */
export function markdownToText(markdown: string): string {
  const words = ({ type, children, content }: Token): string =>
    type === "td_close" || type === "th_close"
      ? " | "
      : type.endsWith("_close")
        ? "\n"
        : children
          ? textOf(children)
          : content;
  return parser
    .parse(markdown, {})
    .map(words)
    .join("")
    .replace(/(?: \| )?\n+/g, "\n")
    .trimEnd();
}

function markRule(type: string, pattern: RegExp): (state: StateInline, isSilent: boolean) => boolean {
  return (state, isSilent) => {
    pattern.lastIndex = state.pos;
    const [whole, target = "", label = target] = pattern.exec(state.src) ?? [];
    if (whole === undefined || state.pos + whole.length > state.posMax) return false;
    if (!isSilent) Object.assign(state.push(type, "", 0), { info: target, content: label });
    state.pos += whole.length;
    return true;
  };
}

function replaceWithHtml(token: Token, content: string): void {
  Object.assign(token, { type: "html_inline", content });
}

/** The tokens between the one that opens a block and the one that closes it. */
function within(tokens: Token[], opening: number): Token[] {
  let end = opening + 1;
  while ((tokens[end]?.level ?? 0) > (tokens[opening]?.level ?? 0)) end++;
  return tokens.slice(opening + 1, end);
}

function isWide(table: Token[]): boolean {
  let characters = 0;
  for (const { type, children } of table) {
    characters = type === "tr_open" ? 0 : characters + textOf(children ?? []).length;
    if (characters >= WIDE_TABLE.characters) return true;
  }
  return table.filter(({ type }) => type === "th_open").length >= WIDE_TABLE.columns;
}

/** Whether each of a list's items starts with a date or, before a colon or a dash, a year. */
function isTimeline(list: Token[]): boolean {
  const openings = list.flatMap(({ type, level }, position) =>
    type === "list_item_open" && level === list[0]?.level ? [textOf(list[position + 2]?.children ?? [])] : [],
  );
  return openings.length > 1 && openings.every((text) => /^(?:19|20)\d\d ?[:：–—]/.test(text) || leadingDay(text));
}

function resolveMarks(tokens: Token[], targets: Targets, show: Show): void {
  let isInLink = false;
  for (const [position, token] of tokens.entries()) {
    const { type, info, content } = token;
    if (type === "link_open") token.attrSet("rel", "noreferrer nofollow");
    if (type === "link_open" || type === "link_close") isInLink = type === "link_open";
    if (type === "text") replaceWithHtml(token, show(content));
    if (type === "code_inline")
      replaceWithHtml(token, linked(`<code>${show(content)}</code>`, isInLink ? undefined : targets.source(content)));
    if (type === "footnote_mark") replaceWithHtml(token, citationMark(info, targets));
    if (type === "wiki_link") {
      const page = targets.page({ target: info.replace(/#.*/, "").trim(), label: content, isInSentence: position > 0 });
      replaceWithHtml(token, linked(show(page?.label ?? content), page?.href));
    }
  }
}

function linked(html: string, href: string | undefined): string {
  return href === undefined ? html : `<a href="${escapeHtml(href)}">${html}</a>`;
}

function citationMark(label: string, targets: Targets): string {
  const { href, number } = targets.footnote(label) ?? {};
  if (href === undefined) return `[^${escapeHtml(label)}]`;
  return `<a class="cite" href="${escapeHtml(href)}" data-cite="${number}" aria-label="Citation ${number}">${number}</a>`;
}

function textOf(tokens: Token[]): string {
  const words = ({ type, content }: Token): string =>
    type === "footnote_mark" ? "" : type.endsWith("break") ? " " : content;
  return tokens.map(words).join("");
}

/** The prefix keeps a heading from taking the id of a part of the reader. */
function unusedId(text: string, earlier: Heading[]): string {
  const stem = ["h", ...(text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [])].join("-");
  return earlier.some(({ id }) => id === stem) ? `${stem}_${earlier.length}` : stem;
}
