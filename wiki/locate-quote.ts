import type { Citation } from "./page.js";

/** Between two words of a quote: spaces, or a line end with the comment or quote markers that open the next line. */
const WRAPPING = String.raw`(?:\s*\n[\s*/#>!;]*|\s+)`;
/** Between two pieces of a quote that was copied as it reads: also emphasis, code marks, and the brackets and targets of links. */
const MARKUP = String.raw`(?:\]\([^()\s]*\)|\]\[[^\]\n]*\]|\n[ \t]*[/#>]+|[\s*_\x60[\]]){0,40}`;

/**
 * Finds a quote in a source however it is wrapped, and cites it as the source has it, with the tightest lines.
 * Of several places, the nearest to `nearLine` is taken.
 */
export function locateQuote(source: string, text: string, quote: string, nearLine: number): Citation | undefined {
  return locatePieces(source, text, quote.split(/\s+/).filter(Boolean), WRAPPING, nearLine);
}

/** The same for a quote whose markup was left out. Every word and every other sign must still be there, in order. */
export function locateQuoteAsRead(source: string, text: string, quote: string, nearLine: number): Citation | undefined {
  const pieces = quote.match(/[\p{L}\p{M}\p{N}]+|[^\s*_`[\]]/gu) ?? [];
  return locatePieces(source, text, pieces, MARKUP, nearLine);
}

function locatePieces(
  source: string,
  text: string,
  pieces: string[],
  gap: string,
  nearLine: number,
): Citation | undefined {
  if (pieces.length === 0) return undefined;
  const pattern = new RegExp(pieces.map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join(gap), "g");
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
