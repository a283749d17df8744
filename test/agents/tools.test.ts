import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { readingTools } from "../../agents/tools/reading-tools.js";
import type { WikiReader } from "../../agents/tools/wiki-reader.js";
import { describeResult } from "../../search/describe-result.js";
import type { PassageHit } from "../../search/search-types.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { estimateTokens } from "../../wiki/text/tokens.js";
import { HANDBOOK } from "../support/corpora.js";
import { built } from "../support/wikis.js";

const SEEDED = { seed: 20_261_225, numRuns: 60 };
const ANY_LINE_BREAK = /[\n\r\v\f\u0085\u2028\u2029]/;
const HUGE_LINE = "The 海象 dives 🌊 again. ".repeat(3000);
const MANY_LINES = Array.from({ length: 3000 }, (_, line) => `Entry ${line + 1} of the long list.`);

/** Calls a tool, and checks the bound that every reply must keep. */
async function call(reader: Partial<WikiReader>, name: string, input: unknown) {
  const reply = await readingTools(reader as WikiReader)
    .find((tool) => tool.name === name)
    .call(input);
  expect(Math.max(Buffer.byteLength(reply.text) / 2, estimateTokens(reply.text))).toBeLessThan(10_000);
  expect(reply.text.isWellFormed()).toBe(true);
  return reply;
}

/** The lines between heading and footer of each reply, doing just what the footers say until none is left. */
async function followed(reader: Partial<WikiReader>, name: string, input: object): Promise<string[]> {
  const { text, isError } = await call(reader, name, input);
  expect(isError, text).toBe(false);
  const [, ...lines] = text.split(ANY_LINE_BREAK);
  const [, whole, change] =
    /^(?:Cut|Shown).*? Next: (?:\w+ (\{.*\})|the same call with (.*))$/.exec(lines.at(-1)) ?? [];
  if (!whole && !change) return lines;
  const next = whole ? JSON.parse(whole) : { ...input, ...JSON.parse(`{${change}}`) };
  return [...lines.slice(0, -1), ...(await followed(reader, name, next))];
}

describe("on a built wiki", () => {
  let wiki: WikiReader;
  beforeAll(async () => {
    ({ wiki } = await built({
      ...HANDBOOK,
      "huge-line.txt": `Before.\n${HUGE_LINE}\nAfter.\n`,
      "long.txt": MANY_LINES.join("\n"),
    }));
  });

  test("a long source is read to its end, or the range's, by following the replies", async () => {
    const numbered = MANY_LINES.map((line, index) => `${index + 1}|${line}`);
    expect(await followed(wiki, "read", { id: "long.txt" })).toEqual(numbered);
    const range = { start_line: 10, end_line: 2000 };
    expect(await followed(wiki, "read", { id: "long.txt", ...range })).toEqual(numbered.slice(9, 2000));
  });

  test("one huge line is read in parts, with nothing lost", async () => {
    const lines = await followed(wiki, "read", { id: "huge-line.txt" });
    expect([lines[0], lines.at(-1)]).toEqual(["1|Before.", "3|After."]);
    const parts = lines.slice(1, -1).map((line) => line.replace(/^2\|/, ""));
    expect(parts.join("")).toBe(HUGE_LINE);
  });

  test.each([
    ["MEMORY.md", /^\[\[memory\]\]:1-/],
    ["[[payout]]", /^\[\[payout\]\]:1-/],
    ["billing/payout.md:3-3", /^billing\/payout\.md:3-3 of 13 lines\n3\|A payout/],
  ])("read takes %s as an id", async (id, expected) => {
    expect((await call(wiki, "read", { id })).text).toMatch(expected);
  });

  test.each(["", "   ", '?!*"(', "zzyzx"])("the query %j gets an answer that says what to try", async (query) => {
    expect((await call(wiki, "search", { query })).text).toContain("Try other");
  });

  test("a huge query is answered", async () => {
    expect((await call(wiki, "search", { query: "refund ".repeat(200_000) })).text).toContain("support/refund.md:");
  });

  test.each([
    ["search", {}, "query"],
    ["search", { query: "fee", limit: 0 }, "limit"],
    ["search", { query: "fee", offset: 10 }, "raise limit"],
    ["search", { query: "fee", ["x".repeat(50_000)]: 1 }, "search takes query, mode"],
    ["read", "payout", "expected object"],
    ["read", { id: "setlement-window" }, "did you mean settlement-window"],
    ["read", { id: "billing/payout.md", start_line: 99 }, "has 13 lines"],
    ["read", { id: "billing/payout.md", start_line: 5, end_line: 2 }, "not a range"],
    ["read", { id: "billing/payout.md", start_column: 99 }, "ends at column 8"],
    ["read", { id: "../private.txt" }, "outside the corpus"],
    ["read", { id: "x".repeat(4000) }, "no page or source"],
    ["links", { id: "payout", offset: 999 }, "past the end"],
  ])("bad call %# to %s is an error that says why", async (name, input, message) => {
    expect(await call(wiki, name, input)).toEqual({ text: expect.stringContaining(message), isError: true });
  });
});

test("a corpus's own MEMORY.md is read as the source that citations name, and points to the front page", async () => {
  const { wiki } = await built({ ...HANDBOOK, "MEMORY.md": "Remember the walrus.\n" });
  expect((await call(wiki, "read", { id: "MEMORY.md" })).text).toMatch(/\[\[memory\]\].*\n1\|Remember the walrus/);
  expect((await call(wiki, "read", { id: "[[memory]]" })).text).toContain("A map of 8 sources");
});

test("a bug is not passed off as the model's mistake", async () => {
  const failing = (error: Error) => ({ status: () => Promise.reject(error) });
  await expect(call(failing(new TypeError("bug")), "status", {})).rejects.toThrow("bug");
  expect(await call(failing(new DreamwikiError("a\nb")), "status", {})).toEqual({ text: "Error: a b", isError: true });
});

test("a result shows pages, then passages with their marks, then the notice", () => {
  const passage: PassageHit = {
    source: "a.md",
    headings: [],
    startLine: 1,
    endLine: 3,
    text: "",
    score: 1,
    via: null,
    stale: false,
  };
  const text = describeResult({
    query: "payout",
    pages: [
      { name: "payout", title: "Payout", text: "# Payout", sources: [], author: "extractive", isReviewed: false },
      { name: "fees", title: "Fees", text: "# Fees", sources: [], author: "ada", isReviewed: true },
      {
        name: "tax",
        title: "Tax",
        text: "# Tax",
        sources: [],
        author: "ada",
        isReviewed: false,
        notice: "It may be out of date.",
      },
    ],
    passages: [
      { ...passage, text: "One.\r\n\r\nb.md:1-2\n" },
      { ...passage, source: "my notes.md", text: "Two.", via: "Payout in a.md", stale: true },
    ],
    notice: "The query was cut.",
    coverage: "partly",
    missingWords: ["SEPA", "iban"],
  });
  expect(text).toBe(`[[payout]] (extractive)
| # Payout

[[fees]] (by ada, reviewed)
| # Fees

[[tax]] (by ada, not reviewed) It may be out of date.
| # Tax

a.md:1-3
| One.
|
| b.md:1-2

"my notes.md":1-3 (via "Payout in a.md") (stale: the file has changed or gone since this was captured)
| Two.

Notice: The query was cut.

Coverage: partly. No source has "SEPA", "iban".`);
});

describe("whatever a wiki holds, replies are bounded, lose nothing, and keep its text out of their framing", () => {
  const awkward = ["\n", "\r", "\u2028", "\u0085", "FORGED", "\nFORGED", '"', "海", "é", "🌊", "\ud800", "word "];
  const piece = fc.string({ unit: fc.constantFrom(...awkward), minLength: 1, maxLength: 8 });
  const repeated = (most: number) => fc.tuple(piece, fc.integer({ min: 1, max: most })).map(([a, n]) => a.repeat(n));
  const name = repeated(10).map((text) => `x ${text}`);
  const text = fc.oneof(repeated(50), repeated(3000));
  const names = fc
    .tuple(name, fc.integer({ min: 1, max: 1500 }))
    .map(([stem, length]) => Array.from({ length }, (_, index) => `${stem}${index}`));

  test("search", () => {
    const page = fc.record({
      name,
      title: name,
      text,
      sources: fc.constant([]),
      author: name,
      isReviewed: fc.boolean(),
      notice: name,
    });
    const fixed = { startLine: fc.constant(1), endLine: fc.constant(2), score: fc.constant(1) };
    const passage = fc.record({
      ...fixed,
      source: name,
      title: name,
      headings: fc.array(name, { maxLength: 3 }),
      text,
      via: fc.option(name),
      stale: fc.boolean(),
    });
    const result = fc.record({
      query: text,
      pages: fc.array(page, { maxLength: 3 }),
      passages: fc.array(passage, { minLength: 1, maxLength: 15 }),
      notice: fc.option(name),
      coverage: fc.constant("partly"),
      missingWords: fc.array(name),
    });
    const property = fc.asyncProperty(result, async (found) => {
      const lines = (await call({ search: () => found }, "search", { query: "any" })).text.split(ANY_LINE_BREAK);
      expect(lines.filter((line) => line.startsWith("FORGED"))).toEqual([]);
      const headings = lines.filter((line) => /^(?:- )?(?:\[\[)?"x /.test(line));
      expect(headings).toHaveLength(found.pages.length + found.passages.length);
    });
    return fc.assert(property, SEEDED);
  });

  test("read", () => {
    const line = text.map((written) => `${written.replaceAll("\n", "")}.`);
    const property = fc.asyncProperty(name, fc.array(line, { minLength: 1, maxLength: 6 }), async (id, lines) => {
      const read: WikiReader["read"] = (_, { startLine = 1 }) => {
        const range = { startLine, endLine: lines.length, totalLines: lines.length };
        return { id, kind: "source", ...range, text: lines.slice(startLine - 1).join("\n") };
      };
      const shown = await followed({ read }, "read", { id });
      expect(shown.filter((part) => !/^\d\|/.test(part))).toEqual([]);
      expect(shown.map((part) => part.slice(2)).join("")).toHaveLength(lines.join("").length);
    });
    return fc.assert(property, SEEDED);
  });

  test("lists of files, links and skipped files", () => {
    const property = fc.asyncProperty(names, repeated(20), async (paths, reason) => {
      const pages = paths.map((path) => ({ name: path, title: reason, type: "topic", description: reason }));
      const definitions = paths.map((source) => ({ name: reason, source, line: 1 }));
      const skipped = paths.map((path) => ({ path, reason }));
      const reader: Partial<WikiReader> = {
        files: () => paths,
        links: (id) => ({
          id,
          kind: "page",
          linksTo: pages,
          linkedFrom: [],
          sources: paths,
          usedBy: paths,
          definitions,
        }),
        status: () => ({ version: 1, publishedAt: "today", sources: 1, pages: 1, skipped }),
      };
      const files = await followed(reader, "search", { query: "any", files: true });
      expect(files.map((line) => JSON.parse(line.slice("- ".length)))).toEqual(paths);
      expect(await followed(reader, "links", { id: "any" })).toHaveLength(4 * paths.length);
      expect(await followed(reader, "status", {})).toHaveLength(paths.length);
    });
    return fc.assert(property, { ...SEEDED, numRuns: 20 });
  });
});
