import fc from "fast-check";
import { DomUtils, parseDocument } from "htmlparser2";
import { expect, test } from "vitest";
import { codeBlockHtml, sourceLinesHtml } from "../../app/reader/blocks/code.js";
import { drawDiagram } from "../../app/reader/blocks/diagram.js";
import { sortValue } from "../../app/reader/blocks/leading-values.js";
import { markdownToText, renderMarkdown } from "../../app/reader/render-markdown.js";
import { linesOfPage, weigher } from "../../app/reader/search/answering-lines.js";
import { MatchedWords } from "../../app/reader/search/matched-words.js";
import { activeParts, elementsOf } from "./fixture.js";

const RUNS = { seed: 21, numRuns: 150 };
const NOWHERE = { page: () => undefined, footnote: () => undefined, source: () => undefined };
const PIECES = [
  ...["<script>", "</svg>", "<img src=x onerror=y>", "<a href='javascript:x'>", "#lt;", "#quot;", "&lt;"],
  ...["/*", "*/", "`", "'", '"', "${", "}", "\n", " ", "a", "if", "字"],
];
const markup = fc.array(fc.constantFrom(...PIECES), { maxLength: 10 }).map((pieces) => pieces.join(""));
const textIn = (html: string) => DomUtils.textContent(parseDocument(html));

test.each([
  "flowchart TD\n subgraph Dock\n a[Tern] -.->|pays| b[(Gull)]\n end\n style a fill:#f9f",
  "graph LR\n Tern-->Gull",
  "sequenceDiagram\n Tern->>Gull: pays",
  "stateDiagram-v2\n [*] --> Tern\n Tern --> Gull",
  "classDiagram\n Tern <|-- Gull\n <<interface>> Tern",
  "erDiagram\n Tern ||--o{ Gull : pays",
  "timeline\n 2020 : Tern\n 2021 : Gull",
  "gantt\n dateFormat YYYY-MM-DD\n Tern :2020-01-01, 3d\n Gull :2020-01-04, 2d",
  'pie\n "Tern": 1\n "Gull": 2',
])("%j is drawn without a style", (text) => {
  const { svg } = drawDiagram(text) as { svg: string };
  expect(textIn(svg)).toMatch(/Tern.*Gull|Gull.*Tern/s);
  expect(svg).not.toMatch(/var\(--_|style=|="\s*"/);
});

test.each([
  ["mindmap\n a", "does not draw its kind"],
  ["flowchart TD\n a --> [", "has a mistake"],
  [`flowchart TD\n${Array.from({ length: 400 }, (_, at) => `n${at} --> n${at + 1}\n`).join("")}`, "too large"],
])("a diagram that cannot be drawn stays text, and says why %#", (text, why) => {
  expect(textIn(codeBlockHtml(text, "mermaid"))).toMatch(new RegExp(`^${text.slice(0, 7)}.*${why}`, "s"));
});

test("nothing in a diagram links, loads or runs, even in a page that a person edited", () => {
  const extras = fc.constantFrom(
    "",
    'click a "https://x.example"',
    'c@{ img: "https://x.example/a.png" }',
    '%%{init: {"securityLevel": "loose", "themeCSS": "*{}", "themeVariables": {"mainBkg": "url(https://x.example)"}}}%%',
  );
  const property = fc.property(markup, extras, (label, extra) => {
    const html = codeBlockHtml(`flowchart TD\n a["x${label}"] -->|"y${label}"| b\n${extra}`, "mermaid");
    expect(activeParts(html)).toEqual([]);
    const elements = elementsOf(html);
    expect(elements.filter(({ tag }) => /^(?:a|image|use|foreignobject)$/i.test(tag))).toEqual([]);
    expect(JSON.stringify(elements)).not.toContain("x.example");
  });
  fc.assert(property, RUNS);
});

test("highlighting keeps each line's text, and closes what it opens", () => {
  const property = fc.property(
    markup,
    fc.constantFrom("a.ts", "a.go", "a.py", "a.md", "a.constructor"),
    (code, source) => {
      const html = sourceLinesHtml(source, code.split("\n"));
      expect(html.map(textIn)).toEqual(code.split("\n"));
      for (const line of html) expect(line.split("<span").length).toBe(line.split("</span").length);
      expect(html.flatMap(activeParts)).toEqual([]);
    },
  );
  fc.assert(property, RUNS);
  expect(sourceLinesHtml("a.go", ["/* a", "b */"])[1]).toBe('<span class="hljs-comment">b */</span>');
  expect(codeBlockHtml(`if ${"a".repeat(2000)}`, "js")).not.toContain("<span");
});

test.each([
  [["-$5", "−2", "0", "0.5%", "≈ 7 days", "€900", "1,200", "USD 15,000", "$2.5 million"]],
  [["2023", "March 2023", "4 March 2023", "2023-03-05", "March 6, 2023, by post", "2023年4月1日", "31/12/2023"]],
])("%j are in order", (cells) => {
  const values = cells.map(sortValue);
  expect(values).not.toContain(undefined);
  expect(values).toEqual([...new Set(values)].sort((a, b) => a - b));
});

test.each(["not found", "", "1.10.2", "Paid on 4 March 2023", "CUST-0102"])("%j sorts as text", (cell) => {
  expect(sortValue(cell)).toBeUndefined();
});

test.each([
  ["- 2019: founded\n- **4 March 2021** sold\n  - to Tern", true],
  ["- 2019: founded\n- sold", false],
  ["- 2000 berths\n- 1950 cranes", false],
  ["- 2021-03-04: sold", false],
])("%j is a timeline: %s", (markdown, isTimeline) => {
  expect(renderMarkdown(markdown, NOWHERE).html.includes('class="timeline"')).toBe(isTimeline);
});

test("a page's text has a line for each row and item", () => {
  expect(markdownToText("One\nline.\n\n| A | B |\n| - | - |\n| c | d |\n\n- e\n  - f")).toBe(
    "One line.\nA | B\nc | d\ne\nf",
  );
});

test.each([
  [
    "How are the windows resized?",
    "The window is not resizable; see isResizable().",
    ["window", "resizable", "isResizable"],
  ],
  ["组件的插槽", "这个组件有插槽和插件。", ["组件", "插槽"]],
  ["cafe", "Two Cafés", ["Cafés"]],
])("%s marks its words in %s", (query, text, words) => {
  expect(new MatchedWords(query).marked(text).filter((_, at) => at % 2 === 1)).toEqual(words);
});

test("marking loses no text", () => {
  const anyText = fc.oneof(markup, fc.string({ unit: "grapheme" }));
  fc.assert(
    fc.property(
      anyText,
      anyText,
      (query, text) => new MatchedWords(query).marked(text + query).join("") === text + query,
    ),
    RUNS,
  );
});

test("a hit keeps its table's header and its citations, and says when matching rows had no room", () => {
  const rows = Array.from({ length: 12 }, (_, at) => `| Berth ${at} | ${at < 10 ? "let" : "vacant"}[^${at + 1}] |`);
  const markdown = ["# Berths", "", "| Berth | State |", "| --- | --- |", ...rows].join("\n");
  const excerptFor = (query: string) =>
    linesOfPage(
      { title: "Berths", markdown },
      markdown.replace(/\[\^\d+\]/g, ""),
      weigher(new MatchedWords(query), rows),
    );
  expect(excerptFor("Which berths are vacant?")).toEqual({
    markdown: ["| Berth | State |", "| --- | --- |", ...rows.slice(10)].join("\n"),
    best: "Berth 10 | vacant",
    hasMore: false,
  });
  expect(excerptFor("Which berths are let?").hasMore).toBe(true);
});
