import type { Heading, Paragraph } from "../adapter.js";
import { isRule, type UnderlineDepths } from "../lines.js";

const MAX_HEADING_LENGTH = 80;
const MAX_HEADING_WORDS = 10;

const SECTION_NUMBER =
  /^(?:(?:article|section|chapter|part) [\dIVXL][\dIVXL.]*:?|\d{1,2}(?:\.\d{1,3})*\.?|[IVX]+\.)\s+/i;
const HEADING_MARKER = /^(#{1,6}|={1,6}) (?=\S)/;
const MINOR_WORD = /^(?:a|an|and|as|at|by|for|from|in|of|on|or|the|to|upon|with)$/;
/** What gets stamped above a document's title. */
const STAMP = /^(?:(?:exhibit|annex|appendix|schedule|page) [\w.()-]+|draft|(?:confidential|execution|redacted)\b.*)$/i;

/** Reads a trimmed line as a heading, if it is underlined, or stands alone and is marked, numbered or in capitals. */
export function readHeading(
  line: string,
  next: string,
  underlines: UnderlineDepths,
): Omit<Heading, "line"> | undefined {
  if (line.length > MAX_HEADING_LENGTH || !/\p{L}{2}/u.test(line)) return undefined;
  const text = line.replace(/\s+/g, " ");
  if (isRule(next) && (Math.abs(next.length - text.length) <= 3 || isTitleLike(text))) {
    return { depth: underlines.depthOf(next.charAt(0)), text };
  }
  if (next !== "" && !isSetOff(line, next)) return undefined;

  const marker = HEADING_MARKER.exec(text)?.[1];
  if (marker === undefined) return readUnmarkedHeading(text, line);
  const name = text.slice(marker.length + 1);
  return isTitleLike(name) ? { depth: marker.length, text: name } : undefined;
}

function readUnmarkedHeading(text: string, line: string): Omit<Heading, "line"> | undefined {
  const number = SECTION_NUMBER.exec(text)?.[0] ?? "";
  const name = text.slice(number.length).replace(/[.:]$/, "");
  if (!isTitleLike(name)) return undefined;
  if (number === "") return isCapitals(name) && !/\s{3}/.test(line) ? { depth: 1, text: name } : undefined;
  // A table of contents adds a page number, and a short list item lacks a title's capitals.
  if (/ \d+$/.test(name) || !(isTitleCase(name) || (!text.endsWith(".") && /\d\.\d/.test(number)))) return undefined;
  return { depth: number.match(/\d+/g)?.length ?? 1, text: number + name };
}

/** A line that stops far short of the next was ended by its author, not by wrapping. */
export function isSetOff(line: string, next: string): boolean {
  return next.length > 2 * line.length && !/^\p{Ll}/u.test(next);
}

export function isTitleLike(text: string): boolean {
  return (
    text.length <= MAX_HEADING_LENGTH &&
    /^["“]?[\p{Lu}\p{Lo}]/u.test(text) &&
    !/[.,;:!。，；！]$|[=_{}|<>@\\]|: |：/.test(text) &&
    text.split(" ").length <= MAX_HEADING_WORDS
  );
}

function isCapitals(text: string): boolean {
  return /\p{Lu}{3}/u.test(text) && !/\p{Ll}|\d{3}/u.test(text);
}

export function isTitleCase(text: string): boolean {
  return (
    /\p{Lu}/u.test(text) && text.split(" ").every((word) => !/^[\p{Ll}\p{Lo}]/u.test(word) || MINOR_WORD.test(word))
  );
}

/** The file's first line, stamps aside, if it stands apart, is not a section's heading and has prose after it. */
export function findTitle(
  lines: string[],
  headings: Heading[],
  paragraphs: Paragraph[],
): Omit<Heading, "depth"> | undefined {
  const line = lines.findIndex((content) => /\p{L}/u.test(content) && !STAMP.test(content)) + 1;
  const text = lines[line - 1]?.replace(/\s+/g, " ");
  if (text === undefined || SECTION_NUMBER.test(text)) return undefined;

  const next = lines[line] ?? "";
  const bodyStart = paragraphs.find(({ startLine }) => startLine > line)?.startLine;
  const heading = headings.find((candidate) => candidate.line === line);
  if (heading && isRule(next)) return heading;
  // On a cover page, any of several prominent lines could be the title.
  const rivals = headings.filter((other) => other.line > line && other.line < (bodyStart ?? lines.length));
  if (rivals.filter((rival) => !SECTION_NUMBER.test(rival.text)).length > 1) return undefined;
  if (heading) return heading;
  return bodyStart !== undefined && (next === "" || bodyStart === line + 1) && isTitleLike(text)
    ? { line, text }
    : undefined;
}
