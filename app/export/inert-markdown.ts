import type { Nodes } from "mdast";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { visit } from "unist-util-visit";
import { SAFE_URL } from "../reader/render-markdown.js";

const parser = unified().use(remarkParse).freeze();

/**
 * Markdown in which HTML and images are text, as is any link but to the web or to one of `ownUrls`.
 * Others will render an export, and their renderer may allow all of these.
 */
export function inertMarkdown(markdown: string, ownUrls: ReadonlySet<string> = new Set()): string {
  // Escaping one construct can lay bare another inside it. Each round disarms at least one mark for good.
  for (let text = markdown.replace(/^\ufeff+/, ""); ; ) {
    // Most footnotes have nothing that could open a tag or a link, and parsing is slow.
    if (!/[<[]/.test(text)) return text;
    const marks = new Set<number>();
    visit(parser.parse(text), (node) => {
      for (const offset of marksToEscape(node, text, ownUrls)) marks.add(offset);
    });
    if (marks.size === 0) return text;
    text = text.replace(/[<[!]/g, (mark, offset: number) => (marks.has(offset) ? `&#${mark.charCodeAt(0)};` : mark));
  }
}

function marksToEscape(node: Nodes, text: string, ownUrls: ReadonlySet<string>): number[] {
  const start = node.position?.start.offset ?? 0;
  const offsetsOf = (marks: RegExp): number[] =>
    Array.from(text.slice(start, node.position?.end.offset).matchAll(marks), ({ index }) => start + index);
  if (node.type === "html") return offsetsOf(/</g);
  const isImage = node.type === "image" || node.type === "imageReference";
  const isUnsafe = "url" in node && !SAFE_URL.test(node.url) && !ownUrls.has(node.url);
  return isImage || isUnsafe ? offsetsOf(/[<[!]/g).slice(0, 1) : [];
}
