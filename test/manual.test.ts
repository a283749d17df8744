import fs from "node:fs";
import path from "node:path";
import GithubSlugger from "github-slugger";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { visit } from "unist-util-visit";
import { expect, test } from "vitest";
import { HANDBOOK } from "./support/corpora.js";
import { built, dreamwiki, PROJECT } from "./support/wikis.js";

const MANUAL = fs.readdirSync(path.join(PROJECT, "docs")).filter((name) => name.endsWith(".md"));
const PAGES = ["README.md", "CHANGELOG.md", ...MANUAL.map((name) => `docs/${name}`)];

/** A page's links into the project, and its headings' anchors as GitHub makes them. */
function outline(page: string) {
  const tree = unified()
    .use(remarkParse)
    .use(remarkGfm)
    .parse(fs.readFileSync(path.join(PROJECT, page), "utf8"));
  const slugger = new GithubSlugger();
  const links: string[] = [];
  const anchors: string[] = [];
  visit(tree, (node) => {
    if ("url" in node && !/^[a-z]+:/.test(node.url)) links.push(node.url);
    if (node.type !== "heading") return;
    const words: string[] = [];
    visit(node, (part) => void ("value" in part && words.push(part.value)));
    anchors.push(slugger.slug(words.join("")));
  });
  return { links, anchors };
}

const outlines = new Map(PAGES.map((page) => [page, outline(page)]));

test.each(PAGES)("every link and anchor in %s leads somewhere", (page) => {
  const dead = outlines.get(page).links.filter((link) => {
    const [file, anchor] = link.split("#");
    const target = file ? path.posix.join(page, "..", file) : page;
    return anchor ? !outlines.get(target)?.anchors.includes(anchor) : !fs.existsSync(path.join(PROJECT, target));
  });
  expect(dead).toEqual([]);
});

test("the README links to every page of the manual", () => {
  const linked = outlines.get("README.md").links.map((link) => path.basename(link.split("#")[0]));
  expect(linked).toEqual(expect.arrayContaining(MANUAL));
});

const { folder } = await built(HANDBOOK);

test.each([
  "refresh",
  "status",
  "read payout",
  "grep payout",
  "list",
  "links payout",
  "ask payout",
  "check",
  "promote 1",
  "prune",
])("the help of %s names each field that it prints as JSON", (words) => {
  const [command, ...rest] = words.split(" ");
  const printed = JSON.parse(dreamwiki(command, ...rest, "--wiki", folder, "--json").stdout);
  const [, fields] = dreamwiki(command, "--help").stdout.split("--json prints");
  expect(fields.match(/\w+/g)).toEqual(expect.arrayContaining(Object.keys(printed)));
});
