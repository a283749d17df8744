import type { Capture } from "../../corpus-adapters/adapter.js";
import { readProse } from "../../corpus-adapters/prose.js";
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
