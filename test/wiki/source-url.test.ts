import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { searchTool } from "../../agents/tools/search-tool.js";
import { sourceUrl } from "../../wiki/folder/source-url.js";
import { templateFault } from "../../wiki/folder/url-template.js";
import { type AnchorStyle, anchorAt } from "../../wiki/text/anchors.js";
import { inProcess } from "../app/servers.js";
import { nightly } from "../support/nights.js";
import { opening } from "../support/wikis.js";

const SITE = "https://docs.test/v1/";

test.each([
  ["{page}/", "guide/set up.md", "guide/set%20up/"],
  ["{page}", "guide/v1.2.mdx", "guide/v1.2"],
  ["{page}.html", "guide/intro.rst", "guide/intro.html"],
  ["{page}/#{anchor}", "guide/index.md", "guide/"],
  ["{page}/", "guide/_index.md", "guide/"],
  ["{page}/", "README.md", ""],
  ["{page}.html", "guide/README.md", "guide/index.html"],
  ["{page}/", "guide/reindex.md", "guide/reindex/"],
  ["{page}/?tab=1", "files/report.pdf", "files/report.pdf?tab=1"],
  ["{page}.html#{anchor}", "index.js", "index.js"],
])("%s makes %s into %s", (template, source, rest) => {
  expect(sourceUrl({ "": SITE + template }, { source, startLine: 3 })).toBe(SITE + rest);
});

// The expected anchors are those that github-slugger, Python-Markdown and docutils gave.
const HEADINGS = ["Set-up & use", "2. Größe (in µs)", "foo_bar.baz()", "Set-up & use", "设置"];
test.each<[AnchorStyle, string[]]>([
  ["github", ["set-up--use", "2-größe-in-µs", "foo_barbaz", "set-up--use-1", "设置"]],
  ["mkdocs", ["set-up-use", "2-groe-in-s", "foo_barbaz", "set-up-use_1", "_1"]],
  ["sphinx", ["set-up-use", "grosze-in-s", "foo-bar-baz", "", ""]],
])("anchors in the style of %s", (style, anchors) => {
  const headings = HEADINGS.map((text, at) => ({ text, line: 10 * at + 10, depth: 2 }));
  expect(headings.map(({ line }) => anchorAt(headings, line + 9, style))).toEqual(anchors);
  expect(anchorAt(headings, 9, style)).toBe("");
});

test.each([
  ["docs.test/{path}", "must start with https://"],
  ["https://docs.test/", "must hold {path} or {page}"],
  ["https://docs.test/{path}#L{line}", "has {line}, which is none of {path}"],
  ["https://docs.test/{page}#{anchor:hugo}", "has {anchor:hugo}"],
  ["https://docs.test/{path}#{anchor", "a brace without its pair"],
  ["https://docs.test{path}", "a host and a /"],
  ["https:///{path}", "a host and a /"],
  ["https://docs.test/{page}/{anchor}", "# before {anchor}"],
  ["https://docs.test:port/{path}", "not a valid URL"],
])("the template %s is refused", (template, fault) => {
  expect(templateFault(template)).toContain(fault);
  expect(sourceUrl({ "": template }, { source: "a.md" })).toBeUndefined();
});

test("no name of a file leads off the site, or into the query or the fragment", () => {
  const part = fc.string({ unit: fc.constantFrom(..."a.#?%\\@: {}$&é\ud800") }).map((name) => `x${name}`);
  const template = fc.constantFrom("{path}", "{page}/#{anchor}", "{page}.html");
  const property = fc.property(fc.array(part, { minLength: 1 }), template, (parts, rest) => {
    const url = sourceUrl({ "": SITE + rest }, { source: `${parts.join("/")}.md`, startLine: 1 });
    expect(url).toMatch(/^https:\/\/docs\.test\/v1\/x[^?#]*$/);
  });
  fc.assert(property, { seed: 19, numRuns: 200 });
});

describe("in a wiki", async () => {
  const filler = (word: string) => `The ${word} is checked by whoever is on duty that week.\n`.repeat(12);
  const guide = [
    `---\ntitle: Pump manual\n---\nA pump is a machine that moves water.\n${filler("manual")}`,
    `## Starting\n\n### Options\n\n${filler("primer")}`,
    `## Stopping\n\n${filler("brake")}\n### Options\n\n${filler("flywheel")}`,
    `## Storage { #winter }\n\nKeep the gasket dry.\n\n### In the shed\n\n${filler("padlock")}`,
  ].join("\n");
  const code = `/**\n * # Examples\n *\n * Turns it.\n */\nexport function turnImpeller() {}\n`;
  const sourceUrls = { "": `${SITE}{page}/#{anchor}` };
  const { folder, night } = await nightly(
    { "pumps/index.md": guide, "pump.ts": code },
    { sourceUrls, sourcePages: true },
  );
  const wiki = opening(folder);

  test.each([
    ["manual duty", 4000, [], ""],
    ["flywheel", 4000, ["Stopping", "Options"], "#options-1"],
    ["gasket", 4000, ["Storage"], "#winter"],
    ["padlock whoever duty", 16, ["Storage", "In the shed"], "#in-the-shed"],
  ])("a hit for %s has its title, headings and link", (query, maxTokens, headings, anchor) => {
    const [hit] = wiki.search(query, { mode: "search", maxTokens }).passages;
    expect(hit).toMatchObject({ title: "Pump manual", headings, url: `${SITE}pumps/${anchor}` });
  });

  test("code has no headings, and keeps its ending", () => {
    expect(wiki.search("turnImpeller").passages[0]).toMatchObject({ headings: [], url: `${SITE}pump.ts` });
  });

  test("an agent is told them too", async () => {
    const { text } = await searchTool(wiki).call({ query: "flywheel", mode: "search" });
    expect(text).toContain(` (in "Pump manual > Stopping > Options") <${SITE}pumps/#options-1>\n| ### Options`);
  });

  test("the reader names the heading above the lines that it shows, and links to that", async () => {
    const request = inProcess(folder);
    const html = await (await request("/search?q=padlock&mode=search")).text();
    expect(html).toContain('<p class="headings">Pump manual &gt; Storage &gt; In the shed</p>');
    expect(html).toContain(`href="${SITE}pumps/#in-the-shed"`);
    expect(await (await request("/data/hits.json?q=padlock")).text()).toContain("Pump manual > Storage > In the shed");
  });

  test("citations and what is read have links too", () => {
    const urls = wiki.pages().flatMap(({ citations }) => citations.map(({ url }) => url));
    expect(urls).toContainEqual(expect.stringMatching(/\/pumps\/#\w/));
    expect(wiki.read("pumps/index.md", { section: "Stopping" }).url).toBe(`${SITE}pumps/#stopping`);
  });

  test("a bad template is refused with its line, and meanwhile a search says why it has no links", async () => {
    await expect(night({}, { sourceUrls: { "": `${SITE}{file}` } })).rejects.toThrow("has {file}");
    const file = path.join(folder, "dreamwiki.json");
    const settings = fs.readFileSync(file, "utf8").replace("{anchor}", "{heading}");
    fs.writeFileSync(file, settings);
    const line = settings.split("\n").findIndex((it) => it.includes("{heading}")) + 1;
    await expect(night()).rejects.toThrow(new RegExp(`has \\{heading\\}.*\\(line ${line}\\)`));
    const { passages, notice } = wiki.search("gasket");
    expect([passages[0].url, notice]).toEqual([undefined, expect.stringContaining("has {heading}")]);
    fs.writeFileSync(file, settings.replace('{heading}"', "{anchor}"));
    await expect(night()).rejects.toThrow(new RegExp(`not valid JSON.*\\(line ${line}\\)`));
  });
});
