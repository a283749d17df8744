import { expect } from "vitest";
import { type Capture, UnreadableFile } from "../../corpus-adapters/adapter.js";
import { readProse } from "../../corpus-adapters/prose.js";
import { readDocuments } from "../../corpus-adapters/read-file.js";
import { DEFAULT_LIMITS, type ReadingOptions } from "../../corpus-adapters/reading-options.js";
import { adapterFor } from "../../corpus-adapters/registry.js";

export async function capture(fileName: string, content: string | Uint8Array): Promise<Capture> {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  return adapterFor(fileName, bytes).capture(bytes);
}

/** Each paragraph as it would be quoted, after its kind unless that is `body`. */
export function quotes({ text, markup, paragraphs }: Capture): string[] {
  const lines = text.split("\n");
  return paragraphs.map(({ startLine, endLine, kind }) => {
    const prose = readProse(lines.slice(startLine - 1, endLine).join("\n"), markup);
    return kind === "body" ? prose.text : `${kind}: ${prose.text}`;
  });
}

export function outline({ headings }: Capture): string[] {
  return headings.map(({ depth, text }) => `${depth} ${text}`);
}

export interface Outcome {
  record?: string;
  adapter?: string;
  bytes?: Uint8Array;
  capture?: Capture;
  reason?: string;
}

/** Reads a file as the pipeline does. A refusal of the whole file is an outcome without a record. */
export async function readAll(
  fileName: string,
  content: string | Uint8Array,
  options: Partial<ReadingOptions> = {},
): Promise<Outcome[]> {
  const defaults = { limits: DEFAULT_LIMITS, recordFields: {}, adapters: [], readsSecrets: false };
  const outcomes: Outcome[] = [];
  const reasonOf = (error: unknown): string => {
    if (error instanceof UnreadableFile) return error.message;
    throw error;
  };
  try {
    for await (const reading of readDocuments(fileName, Buffer.from(content), { ...defaults, ...options })) {
      try {
        outcomes.push("reason" in reading ? reading : { ...reading, capture: await reading.capture() });
      } catch (error) {
        outcomes.push({ record: reading.record, reason: reasonOf(error) });
      }
    }
  } catch (error) {
    outcomes.push({ reason: reasonOf(error) });
  }
  return outcomes;
}

/** The first document of a file that must be readable. */
export async function read(...file: Parameters<typeof readAll>): Promise<Capture> {
  const [first] = await readAll(...file);
  if (!first?.capture) throw new Error(first?.reason);
  return first.capture;
}

/** Each record, with its reason if it was refused. */
export async function listing(...file: Parameters<typeof readAll>): Promise<string[]> {
  return (await readAll(...file)).map(({ record = "", reason }) => (reason ? `${record} ! ${reason}` : record));
}

export function linesOf({ text }: Capture): string[] {
  return text.split("\n").filter(Boolean);
}

export function expectConsistent({ text, headings, paragraphs, symbols, links, places = [] }: Capture): void {
  expect(text.isWellFormed() && !text.includes("\r")).toBe(true);
  const lineCount = text.split("\n").length;
  const ascending = (lines: number[]): void => {
    expect([1, ...lines, lineCount]).toEqual([1, ...lines, lineCount].sort((a, b) => a - b));
  };
  ascending(paragraphs.flatMap(({ startLine, endLine }) => [startLine, endLine]));
  ascending(headings.map(({ line }) => line));
  ascending(places.map(({ line }) => line));
  ascending(symbols.map(({ line }) => line));
  for (const [index, { startLine, endLine }] of paragraphs.entries()) {
    expect(startLine).toBeGreaterThan(paragraphs[index - 1]?.endLine ?? 0);
    expect(headings.filter(({ line }) => line >= startLine && line <= endLine)).toEqual([]);
  }
  expect(new Set(links.map(({ target }) => target)).size).toBe(links.length);
}
