import { library } from "../assets.js";
import { escapeHtml } from "../html.js";
import { drawDiagram } from "./diagram.js";

/** A grammar's patterns can take the square of a line's length, so minified or huge text stays plain. */
const MAX_HIGHLIGHTED = { characters: 200_000, line: 1000 };
/** Read as prose, these are clearer without colours. */
const PROSE = /^(?:|md|markdown|txt|text|plaintext|html?|xhtml|xml|jsonl?)$/;

/** A fenced block: a drawing if it is Mermaid's, and otherwise its code, highlighted. */
export function codeBlockHtml(code: string, language: string): string {
  const block = `<pre tabindex="0"><code>${highlighted(code, language) ?? escapeHtml(code)}</code></pre>\n`;
  if (language !== "mermaid") return block;
  const drawing = drawDiagram(code);
  if ("obstacle" in drawing)
    return `${block}<p class="muted">This diagram is shown as text: ${drawing.obstacle}.</p>\n`;
  return `<figure class="diagram"><label><input type="checkbox"> Full size</label><div tabindex="0" role="img" aria-label="Diagram">${drawing.svg}</div><details><summary>As text</summary>${block}</details></figure>\n`;
}

/** The HTML of each line of a source, whole in itself: a comment or a string that runs over lines is opened again on each. */
export function sourceLinesHtml(source: string, lines: string[]): string[] {
  const ending = /\.(\w+)$/.exec(source)?.[1]?.toLowerCase() ?? "";
  const html = PROSE.test(ending) ? undefined : highlighted(lines.join("\n"), ending);
  if (html === undefined) return lines.map(escapeHtml);
  const open: string[] = [];
  return html.split("\n").map((line) => {
    const reopened = open.join("");
    for (const [tag] of line.matchAll(/<[^>]*>/g)) {
      if (tag === "</span>") open.pop();
      else open.push(tag);
    }
    return reopened + line + "</span>".repeat(open.length);
  });
}

function highlighted(code: string, language: string): string | undefined {
  const isAffordable =
    code.length <= MAX_HIGHLIGHTED.characters && code.split("\n").every(({ length }) => length <= MAX_HIGHLIGHTED.line);
  return language !== "" && language !== "mermaid" && isAffordable
    ? library("highlighter").highlight(code, language)
    : undefined;
}
