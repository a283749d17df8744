import type { Heading, Paragraph } from "../adapter.js";
import { indentOf, isRule } from "../lines.js";
import { blankCommentMarkers, startsListItem, startsSummary } from "../prose/prefixes.js";
import { stripInlineMarkup } from "../prose.js";
import { isLegalNotice, looksLikeProse } from "../prose-detection.js";

/** The part of a comment that explains something. */
export interface CommentProse {
  headings: Heading[];
  paragraphs: Paragraph[];
  wordCount: number;
}

const SAMPLE_INDENT = 4;
const SAMPLE_START = /^(?:```|~~~|[@\\](?:code|verbatim)\b)|<(?:pre|table)\b/i;
const SAMPLE_END = /^(?:```|~~~|[@\\]end(?:code|verbatim))|<\/(?:pre|table)>/i;
/** Starts a stretch, up to the next blank line, that is reference material or credits. */
const TAGGED_SECTION =
  /^(?:[@\\][\w.]|>>>|\$(?: |\d+ ?[:=-])|\d{1,4}[ /-]\w{1,9}[ /-]\d{2,4}\b|:\w[\w ]*:|\.\. |\w+ : |<(?:param|returns|exception|typeparam)\b|(?:args|arguments|param(?:eter)?s|returns?|raises|yields|context|usage|todo|fixme|xxx|(?:original )?authors?(?:\(s\))?|maintainers?|contact|licen[cs]e|date|version)\s?:|copyright\b|\(c\) \d|(?:written|contributed|maintained|modified|created) by\b)/i;
/** A line meant for a tool, or one that only names a file or a person. */
const DIRECTIVE =
  /^(?:SPDX-|go:|\+build|\{ ?dg-|eslint|prettier-|biome-|shellcheck|pylint:|vim?:|\$Id|[@\\]file\b|[a-z]+(?:-[a-z\d]+){1,5}(?::|$)|\[[^\]]+\]: |\S+\.[a-z]{1,3}$|.{0,40}-\*-)/;
const EMAIL_CREDIT = /[<(][\w.+-]{1,64}@[\w.-]{1,100}[>)]/;
const BLOCK_TAG = /^<\/?(?:p|li|ul|ol|dl|dt|dd|blockquote|summary|remarks|para)\b[^<>]*>/i;
const MARKED_HEADING = /^(?:(#{1,6}) |DOC: |<h([1-6])\b)/i;
const SENTENCE_MIDDLE = /^(?:(?!go:)[a-z]|@(?!param|return|throws|see|author|since|deprecated)\w+(?:[,.]| [a-z]+ ))/;
const MAX_HEADING_LENGTH = 80;

/** Finds the headings and paragraphs in a comment, given its whole lines and the number of the first. */
export function readComment(comment: string, firstLine: number): CommentProse {
  const lines = blankCommentMarkers(comment.split("\n"));
  const contents = lines.map((line) => line.trim());
  const prose: CommentProse = { headings: [], paragraphs: [], wordCount: 0 };
  const margin = findMargin(lines, contents);

  for (let index = 0; index < lines.length; ) {
    const content = contents[index] ?? "";
    const heading = readHeading(contents, index);
    if (heading) {
      prose.headings.push({ line: firstLine + index, ...heading });
      index++;
    } else if (SAMPLE_START.test(content)) {
      index = endOfSample(contents, index);
    } else if (isFiller(content)) {
      index++;
    } else if (isTagged(content)) {
      index = endOfSection(contents, index);
    } else {
      const end = endOfParagraph(contents, index);
      const kind = startsListItem(content) || /^<li\b/i.test(content) ? "item" : "body";
      const isSample = kind === "body" && index > 0 && isSetIn(lines[index] ?? "", margin);
      const wordCount = isSample ? 0 : countExplainingWords(contents.slice(index, end));
      if (wordCount > 0) prose.paragraphs.push({ startLine: firstLine + index, endLine: firstLine + end - 1, kind });
      prose.wordCount += wordCount;
      index = end;
    }
  }
  return prose;
}

/** Legal notices, credits, code and diagrams count for nothing. */
function countExplainingWords(paragraph: string[]): number {
  const text = paragraph.join(" ");
  if (isLegalNotice(text) || (text.includes("@") && EMAIL_CREDIT.test(text)) || !looksLikeProse(paragraph)) return 0;
  let words = 1;
  for (let space = text.indexOf(" "); space >= 0; space = text.indexOf(" ", space + 1)) {
    if (text[space + 1] !== " ") words++;
  }
  return words;
}

/** The column where the comment's own text starts. Samples are indented further. */
function findMargin(lines: string[], contents: string[]): number {
  return lines.reduce(
    (margin, line, index) => (/\w/.test(contents[index] ?? "") ? Math.min(margin, indentOf(line)) : margin),
    Number.POSITIVE_INFINITY,
  );
}

/** A tab after the comment marker reaches less far than four spaces would, but means the same. */
function isSetIn(line: string, margin: number): boolean {
  return indentOf(line) >= margin + (/^ *\t/.test(line) ? 1 : SAMPLE_INDENT);
}

function readHeading(contents: string[], index: number): Omit<Heading, "line"> | undefined {
  const content = contents[index] ?? "";
  if (content === "" || content.length > MAX_HEADING_LENGTH) return undefined;
  const underline = contents[index + 1] ?? "";
  const marked = MARKED_HEADING.exec(content);
  // A rule much longer than the line above it is the edge of a box.
  const isUnderlined =
    /^[=~-]/.test(underline) && isRule(underline) && Math.abs(underline.length - content.length) <= 3;
  if (!marked && !isUnderlined) return undefined;

  const text = stripInlineMarkup(content.replace(/^(?:#+|DOC:) /, ""), "comment");
  if (!/^[\p{L}\d]/u.test(text) || /^(?:define|include|if|ifdef|endif)\b/.test(text)) return undefined;
  return { depth: marked?.[1]?.length ?? Number(marked?.[2] ?? (marked || underline.startsWith("=") ? 1 : 2)), text };
}

/** Blank lines, rules, lone tags and directives: they separate paragraphs and belong to none. */
function isFiller(content: string): boolean {
  return (
    !/[A-Za-z\dÀ-\u1fff\u3040-\ud7af]/.test(content) ||
    DIRECTIVE.test(content) ||
    BLOCK_TAG.exec(content)?.[0] === content
  );
}

function isTagged(content: string): boolean {
  return TAGGED_SECTION.test(content) && !startsSummary(content);
}

function endOfSample(contents: string[], start: number): number {
  if (/<\/(?:pre|table)>/i.test(contents[start] ?? "")) return start + 1;
  let last = start + 1;
  while (last < contents.length && !SAMPLE_END.test(contents[last] ?? "")) last++;
  return last + 1;
}

function endOfSection(contents: string[], start: number): number {
  let end = start + 1;
  while (contents[end] && !startsSummary(contents[end] ?? "") && !SAMPLE_START.test(contents[end] ?? "")) end++;
  return end;
}

function endOfParagraph(contents: string[], start: number): number {
  const inItem = startsListItem(contents[start] ?? "");
  for (let end = start + 1; end < contents.length; end++) {
    const content = contents[end] ?? "";
    const previous = contents[end - 1] ?? "";
    if (continuesSentence(previous, content)) continue;
    if (isFiller(content) || isTagged(content) || startsSummary(content)) return end;
    if (BLOCK_TAG.test(content) || SAMPLE_START.test(content) || MARKED_HEADING.test(content)) return end;
    if (startsListItem(content) && (inItem || /[.:]$/.test(previous))) return end;
  }
  return contents.length;
}

/** In mid-sentence, a line that starts with "@name" or "copyright" is only the result of wrapping. */
function continuesSentence(previous: string, content: string): boolean {
  return /[a-z,]/.test(previous.slice(-1)) && SENTENCE_MIDDLE.test(content);
}
