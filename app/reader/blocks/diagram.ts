import { Parser } from "htmlparser2";
import { library } from "../assets.js";
import { escapeHtml } from "../html.js";

/** Shapes and text. Nothing here can load, link or run anything. */
const ELEMENTS = new Set("svg g path rect circle ellipse line polygon polyline text tspan".split(" "));
const ATTRIBUTE =
  /^(?:viewBox|transform|d|points|width|height|[cdr]?[xy]|[xy][12]|r|opacity|xml:space|dominant-baseline|(?:fill|stroke|font|text)(?:-[a-z]+)?)$/;
const OBSTACLES: Record<string, string> = {
  UNSUPPORTED_DIAGRAM: "the reader does not draw its kind",
  LIMIT: "it is too large",
};
const MAX_REMEMBERED = 100;

export type Drawing = { svg: string } | { obstacle: string };

const remembered = new Map<string, Drawing>();

/** A Mermaid diagram as SVG that can stand in a page, or why it cannot be drawn. */
export function drawDiagram(text: string): Drawing {
  const drawing = remembered.get(text) ?? draw(text);
  if (remembered.size === MAX_REMEMBERED) remembered.clear();
  remembered.set(text, drawing);
  return drawing;
}

function draw(text: string): Drawing {
  const mermaid = library("mermaid");
  try {
    // Mermaid takes `Array<string>` for a tag, unless its bracket is an entity.
    const { svg, width, height } = mermaid.draw(text.replace(/(?<!<)<(?!br\s*\/?>)(?=[a-z/!])/gi, "#lt;"));
    return { svg: shapesAndText(svg, { width: String(width), height: String(height) }) };
  } catch (error) {
    return { obstacle: OBSTACLES[(error as { code?: string }).code ?? ""] ?? "its text has a mistake" };
  }
}

/**
 * Writes the drawing again with only what is allowed. The content policy forbids the `style` in which Mermaid defines
 * its colours, so each is put where it is used.
 */
function shapesAndText(svg: string, size: Record<"width" | "height", string>): string {
  let variables: Map<string, string> | undefined;
  const resolved = (value: string): string =>
    value.replace(/var\((--_[\w-]+)\)/g, (_, name: string) => resolved(variables?.get(name) ?? ""));
  let written = "";
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        const own = variables ? attributes : { ...attributes, ...size };
        variables ??= new Map(
          Array.from((own.style ?? "").matchAll(/(--_[\w-]+):([^;]*)/g), ([, name = "", value = ""]) => [name, value]),
        );
        const kept = Object.entries(own)
          .filter(([name]) => ATTRIBUTE.test(name))
          .map(([name, value]) => ` ${name}="${escapeHtml(resolved(value))}"`)
          .filter((attribute) => !/url\(|\\/i.test(attribute));
        if (ELEMENTS.has(tag)) written += `<${tag}${kept.join("")}>`;
      },
      ontext(text) {
        written += escapeHtml(text);
      },
      onclosetag(tag) {
        if (ELEMENTS.has(tag)) written += `</${tag}>`;
      },
    },
    { xmlMode: true },
  );
  parser.end(svg);
  return written;
}
