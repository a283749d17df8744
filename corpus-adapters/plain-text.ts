import type { Capture, CorpusAdapter, Heading, Paragraph } from "./adapter.js";
import { decodeText } from "./decode.js";
import { isRule, UnderlineDepths } from "./lines.js";
import { startsListItem } from "./prose/prefixes.js";
import { looksLikeProse } from "./prose-detection.js";

export const plainTextAdapter: CorpusAdapter = {
  name: "plain-text",
  extensions: [".txt", ".text"],
  capture(bytes): Capture {
    const text = decodeText(bytes);
    const lines = text.split("\n").map((line) => line.trim());
    const { headings, paragraphs } = findBlocks(lines);
    const title = findTitle(lines, headings, paragraphs);
    return { text, markup: "plain", title, headings, paragraphs, links: [], symbols: [] };
  },
};

const MAX_HEADING_LENGTH = 80;
const MAX_HEADING_WORDS = 10;
/** Nobody wraps text at this width, so a longer line was never wrapped. */
const UNWRAPPED_LENGTH = 140;

const SENTENCE_END = /[.!?。！？]["'”’)]?$/;
const CJK_SENTENCE_END = /[。！？]$/;
const CHAT_TURN = /^(?:\[[^\]]{1,30}\] )?[\p{L}][\p{L}\d.'_-]{0,24}(?: [\p{Lu}\d][\p{L}.'-]{0,24}){0,2}(?:: |：)/u;
const LOG_ENTRY =
  /^\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )\d\d:\d\d:\d\d|^.{0,30}\b(?:TRACE|DEBUG|INFO|WARN|ERROR)\b[\]: ]/;
const MAIL_HEADER = /^(?:From|To|Cc|Bcc|Date|Sent|Subject|Reply-To|Message-ID|Content-Type): /;
const SECTION_NUMBER =
  /^(?:(?:article|section|chapter|part) [\dIVXL][\dIVXL.]*:?|\d{1,2}(?:\.\d{1,3})*\.?|[IVX]+\.)\s+/i;
const MARKED_HEADING = /^(#{1,6}|={1,6}) (?=\S)/;
const MINOR_WORD = /^(?:a|an|and|as|at|by|for|from|in|of|on|or|the|to|upon|with)$/;

function findBlocks(lines: string[]): { headings: Heading[]; paragraphs: Paragraph[] } {
  const headings: Heading[] = [];
  const paragraphs: Paragraph[] = [];
  const underlines = new UnderlineDepths();
  let open: string[] = [];
  let inFence = false;

  const endParagraph = (endLine: number): void => {
    const [first] = open;
    if (first !== undefined && !LOG_ENTRY.test(first) && !MAIL_HEADER.test(first) && looksLikeProse(open)) {
      const kind = first.startsWith(">") ? "aside" : /^\d+\.\d/.test(first) || !startsListItem(first) ? "body" : "item";
      paragraphs.push({ startLine: endLine - open.length + 1, endLine, kind });
    }
    open = [];
  };

  for (const [index, line] of lines.entries()) {
    if (line.startsWith("```")) inFence = !inFence;
    if (inFence || line === "" || line.startsWith("```") || isRule(line)) {
      endParagraph(index);
      continue;
    }
    if (startsParagraph(line, open)) endParagraph(index);
    const heading = open.length === 0 ? readHeading(line, lines[index + 1] ?? "", underlines) : undefined;
    if (heading) headings.push({ line: index + 1, ...heading });
    else open.push(line);
  }
  endParagraph(lines.length);
  return { headings, paragraphs };
}

/** Whether a line starts a paragraph although no blank line precedes it. */
function startsParagraph(line: string, open: string[]): boolean {
  const [first] = open;
  const previous = open.at(-1);
  if (first === undefined || previous === undefined) return false;
  if (CHAT_TURN.test(line) && (CHAT_TURN.test(first) || /^\p{Lu}/u.test(line) !== /[\p{Ll},]$/u.test(previous))) {
    if (CHAT_TURN.test(first) || /^\p{Lu}/u.test(line)) return true;
  }
  if (startsListItem(line) && (startsListItem(first) || /[.:;：]$/.test(previous))) return true;
  if (/^\p{Ll}/u.test(line)) return false;
  if (previous.length > UNWRAPPED_LENGTH || (open.length === 1 && line.length > UNWRAPPED_LENGTH)) return true;
  if (open.length > 1) return false;
  // A line that stops far short of the next was ended by its author, not by wrapping.
  if (isTitleLike(previous) && previous.length * 2 < line.length && !startsListItem(previous)) return true;
  return (
    CJK_SENTENCE_END.test(previous) || (SENTENCE_END.test(previous) && SENTENCE_END.test(line) && line.length > 90)
  );
}

function readHeading(line: string, next: string, underlines: UnderlineDepths): Omit<Heading, "line"> | undefined {
  if (line.length > MAX_HEADING_LENGTH || !/\p{L}{2}/u.test(line)) return undefined;
  const text = line.replace(/\s+/g, " ");
  if (isRule(next) && next.length >= text.length / 2 && Math.abs(next.length - text.length) <= 3) {
    return { depth: underlines.depthOf(next.charAt(0)), text };
  }
  if (isRule(next) && isTitleLike(text) && next.length > text.length) {
    return { depth: underlines.depthOf(next.charAt(0)), text };
  }

  const standsAlone =
    next === "" || next.length > UNWRAPPED_LENGTH || (next.length > 2 * line.length && /^\P{Ll}/u.test(next));
  if (!standsAlone) return undefined;
  const marker = MARKED_HEADING.exec(text)?.[1];
  if (marker)
    return isTitleLike(text.slice(marker.length + 1))
      ? { depth: marker.length, text: text.slice(marker.length + 1) }
      : undefined;

  const number = SECTION_NUMBER.exec(text)?.[0] ?? "";
  const name = text.slice(number.length).replace(/[.:]$/, "");
  if (!isTitleLike(name)) return undefined;
  if (number === "") return isCapitals(name) && !/\s{3}/.test(line) ? { depth: 1, text: name } : undefined;
  // A short list item has a number too, but neither a title's capitals nor space around it.
  const isHeading = isTitleCase(name) || (!text.endsWith(".") && /\d\.\d/.test(number));
  return isHeading ? { depth: number.match(/\d+/g)?.length ?? 1, text: number + name } : undefined;
}

function isTitleLike(text: string): boolean {
  return (
    text.length <= MAX_HEADING_LENGTH &&
    /^["“]?[\p{Lu}\p{Lo}]/u.test(text) &&
    !/[.,;:。，；]$|[=_{}|<>@\\]|: |：/.test(text) &&
    text.split(" ").length <= MAX_HEADING_WORDS
  );
}

function isCapitals(text: string): boolean {
  return /\p{Lu}{3}/u.test(text) && !/\p{Ll}|\d{3}/u.test(text);
}

function isTitleCase(text: string): boolean {
  return text.split(" ").every((word) => !/^\p{Ll}/u.test(word) || MINOR_WORD.test(word));
}

/** A title is the first line of the file, set apart from what follows, and neither a section nor a filing label. */
function findTitle(lines: string[], headings: Heading[], paragraphs: Paragraph[]): string | undefined {
  const isLabel = (line: string): boolean => /^(?:exhibit|annex|appendix|schedule|page) [\w.()-]+$/i.test(line);
  const index = lines.findIndex((line) => /\p{L}/u.test(line) && !isLabel(line));
  const first = lines[index]?.replace(/\s+/g, " ");
  if (first === undefined || SECTION_NUMBER.test(first)) return undefined;
  const heading = headings.find(({ line }) => line === index + 1);
  if (heading) return heading.text;

  const position = paragraphs.findIndex(({ startLine }) => startLine > index + 1);
  const opensParagraph = paragraphs.some(({ startLine, endLine }) => startLine <= index + 1 && endLine > index + 1);
  const next = lines[index + 1] ?? "";
  const standsAlone = next === "" || (!opensParagraph && paragraphs[position]?.startLine === index + 2);
  return position >= 0 && standsAlone && isTitleLike(first) && !/[!?]$/.test(first) ? first : undefined;
}
