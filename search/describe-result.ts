import { EXTRACTIVE_AUTHOR } from "../wiki/page/page.js";
import { unicodeEscape } from "../wiki/text/markdown-text.js";
import type { PageHit, PassageHit, SearchResult, Verdict } from "./search-types.js";

/** What could start a line, drive a terminal or reorder text. A tab is harmless. */
const UNSAFE = /(?!\t)[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu;
const PLAIN_NAME = /^[\p{L}\p{N}\p{M}_./#@+-]+$/u;
const MAX_MISSING_SHOWN = 8;

/**
 * A result as text, for people and models alike: pages, then passages, then the notice and the verdict.
 *
 * Corpus text cannot pass for the framing around it: each of its lines starts with `|`, and an unusual name is quoted.
 */
export function describeResult(result: SearchResult): string {
  const { pages, passages, notice, suggestion } = result;
  const blocks = [
    ...pages.map((page) => `${pageHeading(page)} ${authorship(page)}\n${quotedLines(page.text)}`),
    ...passages.map(
      (passage) =>
        `${passageHeading(passage)}${columnsMark(passage)}${signalsLine(passage)}\n${quotedLines(passage.text)}`,
    ),
    ...(notice === null ? [] : [`Notice: ${singleLine(notice)}`]),
    ...(suggestion === undefined ? [] : [`Did you mean ${quotedString(suggestion)}?`]),
  ];
  return `${blocks.join("\n\n") || "No matches."}\n\n${describeVerdict(result)}`;
}

export function describeVerdict({ coverage, missingWords }: Verdict): string {
  const missing = missingWords.slice(0, MAX_MISSING_SHOWN).map(quotedString).join(", ");
  return `Coverage: ${coverage}.${missing && ` No source has ${missing}.`}`;
}

export function pageHeading({ name }: Pick<PageHit, "name">): string {
  return `[[${quotedName(name)}]]`;
}

function authorship({ author, isReviewed, notice }: PageHit): string {
  if (author === EXTRACTIVE_AUTHOR) return "(extractive)";
  return `(by ${quotedName(author)}, ${isReviewed ? "reviewed" : "not reviewed"})${notice ? ` ${singleLine(notice)}` : ""}`;
}

function columnsMark({ columns }: PassageHit): string {
  return columns === undefined ? "" : ` (columns: ${quotedString(columns)})`;
}

function signalsLine({ signals }: PassageHit): string {
  const shares = Object.entries(signals ?? {}).map(([name, share]) => `${name} ${share > 0 ? "+" : ""}${share}`);
  return signals ? `\nSignals: ${shares.join(", ")}` : "";
}

export function passageHeading(passage: PassageHit): string {
  const { source, startLine, endLine, place, date, via, stale, url } = passage;
  const trail = headingTrail(passage);
  const marks = [
    ...(place === undefined ? [] : [`(${/^[\p{L}\p{N} ]+$/u.test(place) ? place : quotedString(place)})`]),
    ...(trail === "" ? [] : [`(in ${quotedString(trail)})`]),
    ...(date === undefined ? [] : [`(${date})`]),
    ...(via === null ? [] : [`(via ${quotedString(via)})`]),
    ...(stale ? ["(stale: the file has changed or gone since this was captured)"] : []),
    ...(url === undefined ? [] : [`<${url}>`]),
  ];
  return [`${quotedName(source)}:${startLine}-${endLine}`, ...marks].join(" ");
}

/** Such as `Pump manual > Stopping > Options`. */
export function headingTrail({ title, headings }: Pick<PassageHit, "title" | "headings">): string {
  return [...(title === undefined ? [] : [title]), ...headings].join(" > ");
}

/** A path or a page's name: bare when it is plain, and otherwise as a JSON string, which loses nothing. */
export function quotedName(name: string): string {
  return PLAIN_NAME.test(name) ? name : quotedString(name);
}

/** A JSON string that stays on its line, whatever reads it. */
export function quotedString(text: string): string {
  return JSON.stringify(text).replace(UNSAFE, unicodeEscape);
}

/** Replaces one character by one, so that columns still count. */
export function singleLine(text: string): string {
  return text.toWellFormed().replace(UNSAFE, " ");
}

export function quotedLines(text: string): string {
  const lines = text.trimEnd().split("\n");
  return lines.map((line) => `| ${singleLine(line)}`.trimEnd()).join("\n");
}
