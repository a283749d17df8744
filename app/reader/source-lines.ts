export interface LineRange {
  startLine: number;
  endLine: number;
}

/** A browser lays out this many lines at once without a pause. */
export const WINDOW_LINES = 3000;
const CONTEXT_LINES = 40;

export function linesOfText(text: string): string[] {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}

/** The part of a source to show for a line. It runs on past the window's end, so that no quote is cut in two. */
export function windowAround(totalLines: number, { startLine, endLine }: LineRange): LineRange {
  const first = startLine - ((startLine - 1) % WINDOW_LINES);
  const last = Math.max(first + WINDOW_LINES - 1, Math.min(endLine, startLine + WINDOW_LINES));
  return { startLine: first, endLine: Math.min(totalLines, last) };
}

/** What an export holds of a source: all of a short one, and of a long one its start and what is around each quote. */
export function exportedRanges(totalLines: number, cited: LineRange[]): LineRange[] {
  if (totalLines <= WINDOW_LINES) return [{ startLine: 1, endLine: totalLines }];
  return rangesAround(totalLines, [{ startLine: 1, endLine: 1 }, ...cited], CONTEXT_LINES);
}

/** The cited lines and `context` more on each side, in order, with those that touch joined. */
export function rangesAround(totalLines: number, cited: LineRange[], context: number): LineRange[] {
  const ranges: LineRange[] = [];
  for (const quote of cited.toSorted((a, b) => a.startLine - b.startLine)) {
    const startLine = Math.max(1, quote.startLine - context);
    const endLine = Math.min(totalLines, quote.endLine + context);
    const last = ranges.at(-1);
    if (last && startLine <= last.endLine + 1) last.endLine = Math.max(last.endLine, endLine);
    else if (startLine <= endLine) ranges.push({ startLine, endLine });
  }
  return ranges;
}
