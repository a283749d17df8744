import MarkdownIt, { type StateInline, type Token } from "markdown-it";

/** A link may lead to the web or to an address. Anything else, relative paths included, stays text. */
export const SAFE_URL = /^(?:https?:\/\/|mailto:)/i;

/** Where a page's marks lead. What gets no address stays text. */
export interface Targets {
  page(written: string): string | undefined;
  footnote(label: string): { href: string; number: number } | undefined;
  /** For a code span that may name a source. */
  source(code: string): string | undefined;
}

export interface Heading {
  id: string;
  text: string;
  level: number;
}

const WIKI_LINK = /\[\[([^[\]|\n]{1,300}?)(?:\\?\|([^[\]\n]{1,300}))?\]\]/y;
const FOOTNOTE_MARK = /\[\^([\w-]{1,100})\]/y;

// Raw HTML is off, and an image would be a request to wherever its author chose.
const parser = new MarkdownIt({ html: false }).disable("image");
parser.validateLink = (url) => SAFE_URL.test(url);
parser.inline.ruler.before("link", "wiki_link", markRule("wiki_link", WIKI_LINK));
parser.inline.ruler.before("link", "footnote_mark", markRule("footnote_mark", FOOTNOTE_MARK));
const { escapeHtml } = parser.utils;

export function renderMarkdown(markdown: string, targets: Targets): { html: string; headings: Heading[] } {
  const tokens = parser.parse(markdown, {});
  const headings: Heading[] = [];
  for (const [position, token] of tokens.entries()) {
    if (token.type === "heading_open") {
      const text = textOf(tokens[position + 1]?.children ?? []);
      const heading = { id: unusedId(text, headings), text, level: Number(token.tag.slice(1)) };
      token.attrSet("id", heading.id);
      headings.push(heading);
    }
    // The content policy forbids the inline style with which a table's cell is aligned.
    if (token.type === "th_open" || token.type === "td_open") token.attrs = null;
    resolveMarks(token.children ?? [], targets);
  }
  return { html: parser.renderer.render(tokens, parser.options, {}), headings };
}

/** The words alone, for a search index. */
export function markdownToText(markdown: string): string {
  const blocks = parser.parse(markdown, {}).map(({ children, content }) => (children ? textOf(children) : content));
  return blocks.filter(Boolean).join(" ");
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

function resolveMarks(tokens: Token[], targets: Targets): void {
  let isInLink = false;
  for (const token of tokens) {
    if (token.type === "link_open") token.attrSet("rel", "noreferrer nofollow");
    if (token.type === "link_open" || token.type === "link_close") isInLink = token.type === "link_open";
    const html = token.type === "code_inline" && isInLink ? undefined : htmlOfMark(token, targets);
    if (html !== undefined) Object.assign(token, { type: "html_inline", content: html });
  }
}

function htmlOfMark({ type, info, content }: Token, targets: Targets): string | undefined {
  const text = escapeHtml(content);
  if (type === "wiki_link") {
    const href = targets.page(info.replace(/#.*/, "").trim());
    return href === undefined ? text : `<a href="${escapeHtml(href)}">${text}</a>`;
  }
  if (type === "footnote_mark") {
    const { href, number } = targets.footnote(info) ?? {};
    if (href === undefined) return `[^${text}]`;
    return `<a class="cite" href="${escapeHtml(href)}" data-cite="${number}" aria-label="Citation ${number}">${number}</a>`;
  }
  const href = type === "code_inline" ? targets.source(content) : undefined;
  return href && `<a href="${escapeHtml(href)}"><code>${text}</code></a>`;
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
