import type { TitledPassage } from "../../wiki/store/document.js";
import { estimateTokens } from "../../wiki/text/tokens.js";

/** Small models read only a few hundred tokens, and a longer text blurs into an average of its subjects. */
const PIECE_TOKENS = 200;
/** In characters. */
const MAX_CONTEXT = 120;
/** A sentence or a line, or as much of a long one as ends at a word. */
const UNIT = /\S[^\n]{0,160}?(?:[.!?](?=\s)|[。！？]|(?=\n)|$)|\S[^\n]{0,160}(?=\s)|\S{1,160}/gu;

/** The texts that stand for a passage: stretches of about one length, each after the title and heading above it. */
export function piecesOf({ title, headings, text }: TitledPassage): string[] {
  const context = [title, headings.at(-1)].filter(Boolean).join(": ").slice(-MAX_CONTEXT);
  const units = Array.from(text.matchAll(UNIT), ([unit]) => unit.replace(/\s+/g, " ").trim());
  const total = units.reduce((sum, unit) => sum + estimateTokens(unit), 0);
  const pieces = Array.from({ length: Math.ceil(total / PIECE_TOKENS) }, (): string[] => []);
  let before = 0;
  for (const unit of units) {
    pieces[Math.floor((pieces.length * before) / total)]?.push(unit);
    before += estimateTokens(unit);
  }
  return pieces.filter(({ length }) => length > 0).map((own) => `${context}\n${own.join(" ")}`.trim().toWellFormed());
}
