import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import YAML from "yaml";
import { inertMarkdown } from "../../app/export/inert-markdown.js";
import { liveAddresses, liveSourceAddress } from "../../app/reader/addresses.js";
import { neighbourhood, wholeGraph } from "../../app/reader/graph.js";
import { splitPage } from "../../app/reader/page-text.js";
import { markdownToText, renderMarkdown } from "../../app/reader/render-markdown.js";
import { NO_ACTIVITY } from "../../app/reader/runs.js";
import { Site } from "../../app/reader/site.js";
import { type SitePage, sitePage } from "../../app/reader/site-page.js";
import { exportedRanges } from "../../app/reader/source-lines.js";
import { activityParts } from "../../app/reader/views/activity.js";
import { pageView } from "../../app/reader/views/page.js";
import { sourceUrl } from "../../wiki/folder/source-url.js";
import { frontMatter } from "../../wiki/page/front-matter.js";
import type { Page } from "../../wiki/page/page.js";
import { renderPage } from "../../wiki/page/render-page.js";
import { escapeLineStart, escapeText, oneLine } from "../../wiki/text/markdown-text.js";
import { activeParts, elementsOf } from "./fixture.js";

const RUNS = { seed: 9, numRuns: 300 };
const PIECES = [
  ...["<script>", "</script>", "<img src=x onerror=y>", "<div>", "<!--", "<javascript:x>", "[a](javascript:x)"],
  ...["![a](https://x.example)", "[a]: javascript:x", "[a]", "](JaVaScRiPt&#58;x)", "[[a|", "[[a]]", "[^1]", "]]"],
  ...[
    "[",
    "]",
    "!",
    "`",
    "```",
    "\\",
    '"',
    "'",
    "*",
    "# ",
    "> ",
    "- ",
    "\n",
    "\n\n",
    " ",
    "    ",
    "a",
    "字",
    "%",
    "?",
    "/",
  ],
];
const markup = fc.array(fc.constantFrom(...PIECES), { maxLength: 14, size: "max" }).map((pieces) => pieces.join(""));
const anyText = fc.oneof(markup, fc.string({ unit: "binary" }));

const BLANK: Page = {
  ...{ name: "a", type: "topic", title: "A", description: "", aliases: [] },
  ...{ author: "extractive", language: "en", blocks: [] },
};
const pageWith = (fields: Partial<SitePage>) => ({ ...sitePage({ ...BLANK, markdown: "", links: [] }), ...fields });
const siteOf = (pages: SitePage[], title = "Wiki") => new Site({ title, language: "en", pages, sourceUrls: {} });
const viewOf = (site: Site) => pageView({ site, addresses: liveAddresses(site), root: "/" }, site.pages[0]);

test("nothing in a page, its title or its author becomes markup", () => {
  const property = fc.property(markup, markup, (markdown, text) => {
    const words = { title: text, description: text, author: text, aliases: [text], links: ["a", "b"] };
    const page = pageWith({ ...words, markdown: `${markdown}\n\n[^1]: ${text}` });
    expect(activeParts(viewOf(siteOf([page, pageWith({ ...words, name: "b" })], text)))).toEqual([]);
  });
  fc.assert(property, RUNS);
});

test("a written page names its author, and says whether it was reviewed", () => {
  const page = pageWith({ author: "claude-test" });
  expect(viewOf(siteOf([page]))).toContain("Written by claude-test, and not reviewed");
  expect(viewOf(siteOf([{ ...page, isReviewed: true }]))).toContain("Written by claude-test, and reviewed");
});

test("escaped text is shown as it was", () => {
  const property = fc.property(markup, (text) => {
    expect(markdownToText(escapeLineStart(escapeText(text)))).toBe(oneLine(text).trim());
  });
  fc.assert(property, RUNS);
});

test("headings have ids of their own", () => {
  const nowhere = { page: () => undefined, footnote: () => undefined, source: () => undefined };
  const { html } = renderMarkdown("## Main\n## main\n## 主要\n## ?\n## !", nowhere);
  expect(elementsOf(html).map(({ attributes }) => attributes.id)).toEqual(["h-main", "h-main_1", "h-主要", "h", "h_4"]);
});

test("exported Markdown is harmless in a renderer that allows everything", () => {
  const trusting = new MarkdownIt({ html: true });
  trusting.validateLink = () => true;
  const property = fc.property(markup, (markdown) => {
    expect(activeParts(trusting.render(inertMarkdown(markdown)))).toEqual([]);
  });
  fc.assert(property, RUNS);
  const harmless = "**A** `<b>` [c](https://x.example) \\<d>";
  expect(inertMarkdown(harmless)).toBe(harmless);
});

test("a footnote leads back to its citation, in each language and on a source's own page", () => {
  const line = fc.integer({ min: 1, max: 1e6 });
  const ids = anyText.map((text) => `${text}.md`);
  const languages = fc.constantFrom("en" as const, "zh" as const);
  const property = fc.property(
    ids,
    line,
    fc.nat(3),
    languages,
    fc.boolean(),
    (id, startLine, more, language, isOwn) => {
      const place = { source: id, startLine, endLine: startLine + more };
      const citations = [{ ...place, quote: "Quoted." }];
      const source = isOwn ? id : undefined;
      const markdown = renderPage({
        ...BLANK,
        language,
        source,
        blocks: [{ kind: "text", claims: [{ text: "So.", evidence: citations }] }],
      });
      expect(splitPage({ markdown, citations, source })).toMatchObject({
        body: "So.[^1]",
        footnotes: [{ label: "1", place, quotes: ["Quoted."] }],
      });
    },
  );
  fc.assert(property, RUNS);
});

test("a footnote's look-alike in a block of code stays there", () => {
  const markdown = "```\n[^1]: `a.md` line 1\n```";
  expect(splitPage({ markdown, citations: [] })).toEqual({ body: markdown, footnotes: [] });
});

test("front matter reads back as it was written", () => {
  const property = fc.property(anyText, (text) => {
    const fields = { title: text, sources: [{ resource: text }] };
    expect(YAML.parse(frontMatter(fields).slice("---\n".length, -"---\n".length))).toEqual(fields);
  });
  fc.assert(property, RUNS);
});

test("a source's id survives its address", () => {
  const ids = fc.array(fc.oneof(anyText, fc.constant("..")), { minLength: 2 }).map((parts) => parts.join("/"));
  const property = fc.property(ids, (source) => {
    const { pathname } = new URL(liveSourceAddress({ source, startLine: 1 }), "http://localhost/");
    expect(decodeURIComponent(pathname)).toBe(`/source/${source}`);
  });
  fc.assert(property, RUNS);
});

const TEMPLATE = "https://x.example/{path}#L{start}-L{end}";
test.each([
  [{ "": TEMPLATE }, "a b/c#1.md", "https://x.example/a%20b/c%231.md#L3-L5"],
  [{ "": TEMPLATE }, "$&{end}.md", "https://x.example/%24%26%7Bend%7D.md#L3-L5"],
  [{ "": TEMPLATE }, "constructor/a.md", "https://x.example/constructor/a.md#L3-L5"],
  [{ "": TEMPLATE }, "tickets.jsonl#4/2", "https://x.example/tickets.jsonl"],
  [{ "": TEMPLATE }, "report.pdf", "https://x.example/report.pdf"],
  [{ docs: TEMPLATE }, "docs/a.md", "https://x.example/a.md#L3-L5"],
  [{ docs: TEMPLATE }, "code/a.md", undefined],
  [{ "": "javascript:{path}" }, "a.md", undefined],
])("with %j, %s is at %s", (templates, source, url) => {
  expect(sourceUrl(templates, { source, startLine: 3, endLine: 5 })).toBe(url);
});

test("an export holds each cited line, and holds it once", () => {
  const range = fc.tuple(fc.integer({ min: 1, max: 3990 }), fc.nat(10));
  const property = fc.property(fc.array(range), (pairs) => {
    const cited = pairs.map(([startLine, more]) => ({ startLine, endLine: startLine + more }));
    const held = exportedRanges(4000, cited);
    for (const { startLine, endLine } of cited)
      expect(held.filter((it) => it.startLine <= startLine && endLine <= it.endLine)).toHaveLength(1);
    expect(held.every((it, position) => it.startLine > (held[position - 1]?.endLine ?? 0))).toBe(true);
  });
  fc.assert(property, RUNS);
});

test("an area that holds nearly everything is coloured by its inner areas, and a neighbourhood stays small", () => {
  const area = (name: string, parent?: string) => pageWith({ name, title: name, type: "area", parent });
  const topics = Array.from({ length: 40 }, (_, n) =>
    pageWith({ name: `t${n}`, parent: n < 25 ? "left" : "right", links: ["t0"] }),
  );
  const site = siteOf([area("all"), area("left", "all"), area("right", "all"), ...topics]);
  expect(wholeGraph(site, liveAddresses(site)).regions).toEqual(["left", "right", "all"]);
  expect(neighbourhood(site, liveAddresses(site), topics[0])?.nodes).toHaveLength(17);
});

test("spend is shown by role and model, with its total", () => {
  const writer = {
    role: "writer",
    model: "<b>",
    calls: 2,
    inputTokens: 12_000,
    outputTokens: 9,
    usd: 1.5,
    unconfirmedUsd: 0,
  };
  const { spend } = activityParts({ ...NO_ACTIVITY, spend: [writer, { ...writer, role: "planner" }] });
  expect(spend).toContain("$3.00 over all runs");
  expect(spend).toContain("<td>writer</td><td>&lt;b&gt;</td><td>2</td><td>12,000</td>");
});

test.each([
  ["[[payout]] is late", "Payout"],
  ["Each [[payout]] is late", "payout"],
  ["Each [[payout|transfer]] is late", "transfer"],
  ["See [[array-string]]", "Array&lt;string&gt;"],
  ["See [[array-string|Array string]]", "Array&lt;string&gt;"],
])("%s links as %s", (markdown, label) => {
  const targets = [
    pageWith({ name: "payout", title: "Payout" }),
    pageWith({ name: "array-string", title: "Array<string>" }),
  ];
  const [, prose] = viewOf(siteOf([pageWith({ markdown }), ...targets])).split('class="prose"');
  expect(/<a [^>]*>(.*?)<\/a>/.exec(prose)?.[1]).toBe(label);
});
