import type { Citation } from "./page.js";

/** Between two words of a quote: spaces, or a line end with the comment or quote markers that open the next line. */
const GAP = String.raw`(?:\s*\n[\s*/#>!;]*|\s+)`;

/**
 * Finds a quote in a source however it is wrapped, and cites it as the source has it, with the tightest lines.
 * Of several places, the nearest to `nearLine` is taken.
 */
export function locateQuote(source: string, text: string, quote: string, nearLine: number): Citation | undefined {
  const words = quote.split(/\s+/).filter(Boolean);
  if (words.length === 0) return undefined;
  const pattern = new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join(GAP), "g");
  let nearest: Citation | undefined;
  let line = 1;
  let counted = 0;
  for (const { 0: found, index } of text.matchAll(pattern)) {
    line += countLineEnds(text.slice(counted, index));
    counted = index;
    if (nearest && Math.abs(line - nearLine) >= Math.abs(nearest.startLine - nearLine) && line > nearLine) break;
    nearest = { source, startLine: line, endLine: line + countLineEnds(found), quote: found };
  }
  return nearest;
}

export function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}
