import MarkdownIt from "markdown-it";
import type { Marked } from "./browser-data.js";

/** For text and for attributes in double quotes. */
export const escapeHtml: (text: string) => string = new MarkdownIt().utils.escapeHtml;

export function markedHtml(pieces: Marked): string {
  return pieces.map((piece, at) => (at % 2 === 1 ? `<mark>${escapeHtml(piece)}</mark>` : escapeHtml(piece))).join("");
}
