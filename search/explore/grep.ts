import { stopIfCancelled } from "../../wiki/cancellation.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { withdrawerFor } from "../../wiki/notes/withdrawals.js";
import { lineNumbers } from "../../wiki/page/page-lines.js";
import type { Snapshot } from "../../wiki/store/snapshot.js";
import { withinTime } from "../../wiki/time-limit.js";
import { isSearchable } from "../index/page-parts.js";
import { QUERY_LIMITS, QueryTooCostly } from "../query-limits.js";
import { sourcesIn } from "./checked-path.js";

export interface GrepOptions {
  /** Only sources in this folder or file, or those that this glob selects. */
  under?: string;
  /** Look in the wiki's pages, and not in its sources. */
  pages?: boolean;
  matchCase?: boolean;
  /** The most lines to return. All are counted. By default 100. */
  limit?: number;
  /** How many matching lines to pass over first. */
  offset?: number;
  /** How many lines to show on either side of each. */
  context?: number;
}

export interface GrepResult {
  /** How many lines match in each source or page that has any, in order. */
  counts: { id: string; lines: number }[];
  lines: { id: string; line: number; text: string; isMatch: boolean }[];
  /** The last source that was searched, if the time ran out before the end. */
  stoppedAfter: string | null;
}

const MAX_CONTEXT = 100;
const MAX_LINE_LENGTH = 400;
/** Sources are read outside the time limit, which could otherwise end the store's code half way, so many at a time. */
const BATCH_LENGTH = 2_000_000;

/** Finds the lines that a regular expression matches, and gives up after a few seconds whatever the pattern or the corpus. */
export function grep(snapshot: Snapshot, pattern: string, options: GrepOptions): GrepResult {
  const { limit = 100, offset = 0, context = 0 } = options;
  if (context > MAX_CONTEXT) throw new QueryTooCostly(`context can be at most ${MAX_CONTEXT} lines`);
  const expression = compile(pattern, options.matchCase ?? false);
  const deadline = performance.now() + QUERY_LIMITS.milliseconds;
  const result: GrepResult = { counts: [], lines: [], stoppedAfter: null };
  let [matches, last] = [0, ""];

  const search = (id: string, text: string): void => {
    stopIfCancelled();
    const lines = text.replace(/\n$/, "").split("\n");
    const found = lines.flatMap((line, at) => (expression.test(line) ? [at] : []));
    const wanted = found.slice(Math.max(0, offset - matches), Math.max(0, offset + limit - matches));
    const shown = new Set(
      wanted.flatMap((at) =>
        lineNumbers({ startLine: Math.max(0, at - context), endLine: Math.min(lines.length - 1, at + context) }),
      ),
    );
    const matching = new Set(found);
    const excerpts = Array.from(shown, (at) => ({
      id,
      line: at + 1,
      text: around(expression, lines[at] ?? ""),
      isMatch: matching.has(at),
    }));
    if (found.length > 0) result.counts.push({ id, lines: found.length });
    for (const excerpt of excerpts) result.lines.push(excerpt);
    [matches, last] = [matches + found.length, id];
  };
  for (const batch of batchesOf(snapshot, options)) {
    const isDone = withinTime(deadline - performance.now(), () => batch.map(([id, text]) => search(id, text)));
    if (!isDone) return { ...result, stoppedAfter: last };
  }
  return result;
}

function compile(pattern: string, matchCase: boolean): RegExp {
  if (pattern === "" || pattern.length > QUERY_LIMITS.patternLength)
    throw new DreamwikiError(`a pattern must have 1 to ${QUERY_LIMITS.patternLength} characters`);
  try {
    // The Unicode mode refuses harmless escapes such as `\-`, so it is only for the patterns that need it.
    return new RegExp(pattern, `${matchCase ? "" : "i"}${/\\[pP]\{/.test(pattern) ? "u" : ""}`);
  } catch (error) {
    throw new DreamwikiError(`${(error as Error).message}; put a backslash before a sign that is meant as it is`);
  }
}

function* batchesOf(snapshot: Snapshot, { under, pages }: GrepOptions): Generator<[id: string, text: string][]> {
  if (pages)
    return yield snapshot
      .pages()
      .filter(isSearchable)
      .map(withdrawerFor(snapshot.wikiFolder))
      .map(({ name, markdown }) => [name, markdown.replace(/^\[\^\d+\]: .*$|\[\^\d+\]/gm, "")]);
  let [batch, length]: [[string, string][], number] = [[], 0];
  for (const { id, hash } of sourcesIn(snapshot, under)) {
    stopIfCancelled();
    const text = snapshot.documents.text(hash);
    batch.push([id, text]);
    length += text.length;
    if (length < BATCH_LENGTH) continue;
    yield batch;
    [batch, length] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** A long line is cut to the part around its first match. */
function around(expression: RegExp, line: string): string {
  if (line.length <= MAX_LINE_LENGTH) return line;
  const start = Math.max(0, Math.min(line.search(expression) - MAX_LINE_LENGTH / 3, line.length - MAX_LINE_LENGTH));
  const end = start + MAX_LINE_LENGTH;
  return `${start > 0 ? "…" : ""}${line.slice(start, end)}${end < line.length ? "…" : ""}`.toWellFormed();
}
