import type { Capture, CorpusAdapter, Heading, Paragraph } from "./adapter.js";
import { fromText } from "./decode.js";
import { indentOf } from "./lines.js";
import { readFrontMatter } from "./markdown/front-matter.js";
import { withoutHiddenComments } from "./markdown/hidden-comments.js";
import { type BlockEnd, openOpaqueBlock } from "./markdown/opaque-blocks.js";
import { References } from "./markdown/references.js";
import { readProse, stripInlineMarkup } from "./prose.js";
import { withRelations } from "./tool-exports/notion.js";

export const markdownAdapter: CorpusAdapter = {
  name: "markdown",
  extensions: [".md", ".markdown", ".mdx", ".mdown", ".mkd", ".qmd", ".rmd"],
  capture: fromText((written) => {
    const { text, unclosedLine } = withoutHiddenComments(written);
    const missing = `the comment that %% opens in line ${unclosedLine} hides all the rest: close it with %%`;
    const capture = withRelations(captureMarkdown(text));
    return unclosedLine ? { ...capture, missing } : capture;
  }),
};

export function captureMarkdown(text: string): Capture {
  const lines = text.split("\n");
  const frontMatter = readFrontMatter(lines);
  const { headings, paragraphs, references } = new BlockScanner(lines).scan(frontMatter.lineCount);
  const title = stripInlineMarkup(frontMatter.title ?? "", "markdown") || titleHeading(headings, paragraphs)?.text;
  const { description, aliases } = frontMatter;
  if (description) paragraphs.unshift({ ...description, kind: "summary" });
  return {
    text,
    markup: "markdown",
    title,
    headings,
    paragraphs,
    links: references.toLinks(),
    symbols: [],
    ...(aliases.length > 0 && { aliases }),
  };
}

/** A top-level heading, or failing that one that opens the document and that all the others lie under. */
function titleHeading(headings: Heading[], paragraphs: Paragraph[]): Heading | undefined {
  const [first, ...others] = headings;
  const headsAll =
    first && first.line < (paragraphs[0]?.startLine ?? 0) && others.every(({ depth }) => depth > first.depth);
  return headings.find(({ depth }) => depth === 1) ?? (headsAll ? first : undefined);
}

const CODE_INDENT = 4;
const QUOTE_MARKERS = /^(?:[ \t]*>){1,20} ?/;
const LIST_MARKER = /^(?:[-*+]|\d{1,9}[.)])(?:[ \t]{1,4}|$)/;
const ATX_HEADING = /^#{1,6}(?=\s|$)/;
/** `{#id}`, with the blanks, colon or comment that some generators want, or the `id` of an HTML heading. */
const OWN_ANCHOR = /(?:\{(?::|\/\*)? ?#|^<h\d [^>]{0,200}?(?<= )id=["'])([\p{L}\p{N}_.:-]{1,200})/iu;
const HTML_HEADING = /^<h([1-6])[\s>].*<\/h\1>$/i;
const SETEXT_UNDERLINE = /^(?:=+|-{2,})$/;
const THEMATIC_BREAK = /^([-*_]) ?\1 ?\1[-*_ ]*$/;
const TABLE_DELIMITER = /^[|:-][\s|:-]*$/;
const CALLOUT_MARKER = /^\[![\w-]+\]/;
const INDENTED_CALLOUT = /^(?:!!!|\?\?\?\+?|===) ["\w]/;
const BLOCK_TAG = /^<\/?(?:div|p|details|section|center|figure|blockquote|ul|ol|li|dl|dt|dd|hr)[\s/>]/i;
const ONLY_TAGS = /^(?:<\/?[A-Za-z][\w.-]*(?:\s[^<>]*|\/)?>\s*){1,50}$/;

/** Finds headings and paragraphs in one pass, keeping just enough of CommonMark's nesting to tell prose from code. */
class BlockScanner {
  readonly headings: Heading[] = [];
  readonly paragraphs: Paragraph[] = [];
  readonly references = new References();

  private readonly lines: string[];
  private paragraph: Paragraph | undefined;
  private opaqueBlock: { endsAt: BlockEnd; quoted: boolean } | undefined;
  /** The open list items and indented callouts, outermost first, with the column where their content starts. */
  private readonly containers: { indent: number; kind: Paragraph["kind"] }[] = [];
  private colonFenceDepth = 0;
  private inTable = false;
  private inQuotedCallout = false;

  constructor(lines: string[]) {
    this.lines = lines;
  }

  scan(firstIndex: number): this {
    for (let index = firstIndex; index < this.lines.length; index++) this.readLine(this.lines[index] ?? "", index + 1);
    this.endParagraph();
    return this;
  }

  private readLine(written: string, line: number): void {
    const quote = QUOTE_MARKERS.exec(written)?.[0] ?? "";
    const quoted = quote !== "";
    const unquoted = written.slice(quote.length);
    const content = unquoted.trim();

    this.inQuotedCallout = quoted && (this.inQuotedCallout || CALLOUT_MARKER.test(content));
    if (this.opaqueBlock?.quoted && !quoted) this.opaqueBlock = undefined;
    if (this.opaqueBlock) {
      if (this.opaqueBlock.endsAt(this.opaqueBlock.quoted ? content : written.trim())) this.opaqueBlock = undefined;
    } else if (content === "") {
      this.endParagraph();
      this.inTable = false;
    } else {
      if (quoted && this.paragraph?.kind !== "aside" && this.paragraph?.kind !== "quote") this.endParagraph();
      this.readContent(content, indentOf(unquoted), quoted, line);
    }
  }

  private readContent(content: string, indent: number, quoted: boolean, line: number): void {
    const marker = THEMATIC_BREAK.test(content) ? undefined : this.listMarker(content);
    if (marker !== undefined) this.endParagraph();
    if (!this.paragraph) {
      while (indent < (this.containers.at(-1)?.indent ?? 0)) this.containers.pop();
      if (indent >= (this.containers.at(-1)?.indent ?? 0) + CODE_INDENT) return;
    }
    if (marker !== undefined) this.containers.push({ indent: indent + marker.length, kind: "item" });

    const rest = content.slice(marker?.length ?? 0).trimStart();
    const opaque = openOpaqueBlock(rest, this.paragraph !== undefined);
    if (opaque !== undefined && opaque !== "closed") this.opaqueBlock = { endsAt: opaque, quoted };

    if (opaque !== undefined || rest === "" || this.readStructure(rest, indent, line)) {
      this.endParagraph();
    } else if (this.paragraph && !BLOCK_TAG.test(rest)) {
      this.paragraph.endLine = line;
    } else {
      this.endParagraph();
      this.paragraph = { startLine: line, endLine: line, kind: this.paragraphKind(quoted) };
    }
  }

  private paragraphKind(quoted: boolean): Paragraph["kind"] {
    if (this.inQuotedCallout || this.colonFenceDepth > 0) return "aside";
    return quoted ? "quote" : (this.containers.at(-1)?.kind ?? "body");
  }

  private listMarker(content: string): string | undefined {
    const marker = LIST_MARKER.exec(content)?.[0];
    // A sentence may wrap just before a year and its full stop.
    const continuesSentence = this.paragraph?.kind === "body" && /^(?!1\D)\d/.test(content);
    return continuesSentence ? undefined : marker;
  }

  /** Returns whether the line is structure, and so no part of a paragraph. */
  private readStructure(content: string, indent: number, line: number): boolean {
    if (this.readHeading(content, line) || this.readTableRow(content)) return true;
    if (content.startsWith(":::")) {
      this.colonFenceDepth = Math.max(0, this.colonFenceDepth + (/^:+$/.test(content) ? -1 : 1));
      return true;
    }
    if (INDENTED_CALLOUT.test(content)) {
      this.containers.push({ indent: indent + CODE_INDENT, kind: "aside" });
      return true;
    }
    if (ONLY_TAGS.test(content) && (!this.paragraph || BLOCK_TAG.test(content))) {
      // What an element wraps is often indented, without being code.
      if (!content.startsWith("</")) this.containers.push({ indent: indent + 2, kind: "body" });
      return true;
    }
    return THEMATIC_BREAK.test(content) || CALLOUT_MARKER.test(content) || this.references.addDefinition(content);
  }

  private readHeading(content: string, line: number): boolean {
    const hashes = ATX_HEADING.exec(content)?.[0];
    const htmlDepth = HTML_HEADING.exec(content)?.[1];
    if (hashes) {
      this.addHeading(line, hashes.length, content.slice(hashes.length).replace(/\s#+$/, ""));
    } else if (htmlDepth) {
      this.addHeading(line, Number(htmlDepth), content);
    } else if (this.paragraph?.kind === "body" && SETEXT_UNDERLINE.test(content)) {
      // Under several lines, the author meant a horizontal rule.
      if (this.paragraph.startLine < line - 1) return true;
      this.paragraph = undefined;
      this.addHeading(line - 1, content.startsWith("=") ? 1 : 2, this.lines[line - 2] ?? "");
    } else {
      return false;
    }
    return true;
  }

  private addHeading(line: number, depth: number, markdown: string): void {
    this.endParagraph();
    this.references.addInline(markdown);
    const undecorated = markdown
      .replace(/\{(?: ?#|: ?[#.]|\/\*)[^{}]*\}/g, "")
      .replace(/(?<=\S\s?)<(sup|small|span|badge)\b[^<>]*>[^<>`]*<\/\1>\s*$/i, "");
    const text = stripInlineMarkup(undecorated, "markdown");
    const anchor = OWN_ANCHOR.exec(markdown)?.[1];
    if (text !== "") this.headings.push({ line, depth, text, ...(anchor && { anchor }) });
  }

  private readTableRow(content: string): boolean {
    if (!content.includes("|")) return false;
    if (!this.inTable && this.paragraph && TABLE_DELIMITER.test(content)) {
      // Only now does the line above turn out to be the table's header.
      this.paragraph.endLine--;
      if (this.paragraph.endLine < this.paragraph.startLine) this.paragraph = undefined;
      this.inTable = true;
    }
    this.inTable ||= content.startsWith("|");
    if (this.inTable) this.references.addInline(content);
    return this.inTable;
  }

  private endParagraph(): void {
    if (!this.paragraph) return;
    const raw = this.lines.slice(this.paragraph.startLine - 1, this.paragraph.endLine).join("\n");
    this.references.addInline(raw);
    if (!isNavigation(raw)) this.paragraphs.push(this.paragraph);
    this.paragraph = undefined;
  }
}

/** Whether a paragraph has no words outside its links and images, as in a row of badges or a table of contents. */
function isNavigation(raw: string): boolean {
  if (!/^[\s>*+\d.)_-]*[[!<]/.test(raw)) return false;
  const { text, marks } = readProse(raw, "markdown");
  let unlinked = "";
  let position = 0;
  for (const { start, end } of marks.filter(({ kind }) => kind === "link")) {
    unlinked += text.slice(position, start);
    position = Math.max(position, end);
  }
  return !/\p{L}/u.test(unlinked + text.slice(position));
}
