import { afterAll, expect, test, vi } from "vitest";
import { readingTools } from "../../agents/tools/reading-tools.js";
import { ServedWiki } from "../../app/served-wiki.js";
import { PassageIndex } from "../../search/index/passage-index.js";
import { assertAffordablePhrases, QUERY_LIMITS } from "../../search/query-limits.js";
import { contentHash } from "../../wiki/content-hash.js";
import { inProcess } from "../app/servers.js";
import { HANDBOOK } from "../support/corpora.js";
import { freshPath } from "../support/files.js";
import { built, dreamwiki } from "../support/wikis.js";

const words = (count: number) => Array.from({ length: count }, (_, n) => `word${n}`);
const LONG_PHRASE = `"${"the ".repeat(900)}"`;

const { wiki, folder } = await built({
  ...HANDBOOK,
  [`${"a".repeat(120)}.txt`]: words(100).join(" "),
  "tides.txt": `${words(20_000).join(" turns with the tide.\n\n")}. A walrus waits.\n`,
  "zoo.txt": "A walrus sleeps.",
});
const served = new ServedWiki(folder);
afterAll(() => served.close());

function callTool(name: string, input: object) {
  return readingTools(served.reader)
    .find((tool) => tool.name === name)
    .call(input);
}

test.each<[string, () => unknown]>([
  ["900 terms and the limit is 100", () => wiki.search(LONG_PHRASE)],
  ["900 terms and the limit is 100", () => wiki.search(LONG_PHRASE, { mode: "wiki" })],
  ["900 terms and the limit is 100", () => wiki.files(LONG_PHRASE)],
  ["9 phrases and the limit is 8", () => wiki.search(`"${words(9).join('" "')}"`)],
  ["4000 characters and 64 terms", () => wiki.files(words(65).join(" "))],
  ["at most 10000", () => wiki.search("payout", { limit: 10_001 })],
  ["at most 100 lines", () => wiki.grep("payout", { context: 101 })],
  ["up to 1000 characters", () => wiki.list("{a,b}".repeat(2000))],
  ["up to 8192 characters", () => wiki.read("|".repeat(9000))],
  ["up to 8192 characters", () => wiki.links("|".repeat(9000))],
  ["up to 8192 characters", () => wiki.read("zoo.txt", { section: "a > ".repeat(3000) })],
  ["up to 8192 characters", () => wiki.search("payout", { under: `${"/".repeat(9000)}x` })],
])("the library refuses with: %s", (message, ask) => {
  expect(ask).toThrow(message);
});

test("the command, HTTP and the tools refuse alike", async () => {
  const message = expect.stringContaining("the limit is 100");
  expect(dreamwiki("search", LONG_PHRASE, "--wiki", folder)).toMatchObject({ status: 1, stderr: message });
  const reply = await inProcess(folder)(`/api/search?q=${encodeURIComponent(LONG_PHRASE)}`);
  expect([reply.status, await reply.json()]).toEqual([400, { error: message }]);
  expect(await callTool("search", { query: LONG_PHRASE })).toEqual({ isError: true, text: message });
});

test("a phrase at the limit is found, a repeated one counts once, and a question may quote any length", () => {
  expect(wiki.search(`"${words(100).join(" ")}"`).passages).toHaveLength(1);
  expect(wiki.search('"walrus sleeps" '.repeat(200)).passages).toMatchObject([{ source: "zoo.txt" }]);
  expect(wiki.search(`Who says ${LONG_PHRASE} of the walrus?`).passages).not.toEqual([]);
});

test("a phrase is refused for its common words only when it has no rare one", () => {
  const frequencyOf = (term: string) => (term === "walrus" ? 10 : 2_000_000);
  expect(() => assertAffordablePhrases([Array(6).fill("the")], frequencyOf)).toThrow("only very common words");
  expect(() => assertAffordablePhrases([[...Array(60).fill("the"), "walrus"]], frequencyOf)).not.toThrow();
});

test("a glob that runs away is ended, in a list, a grep and a read", async () => {
  const { milliseconds } = QUERY_LIMITS;
  const glob = `${"*a".repeat(12)}*b`;
  QUERY_LIMITS.milliseconds = 50;
  try {
    expect(() => wiki.list(glob)).toThrow("use fewer wildcards");
    expect(() => wiki.grep("word", { under: glob })).toThrow("use fewer wildcards");
    expect((await callTool("read", { ids: Array(200).fill(glob) })).text).toContain("use fewer wildcards");
  } finally {
    QUERY_LIMITS.milliseconds = milliseconds;
  }
});

test("a query goes through only so many matches, and the next starts afresh", () => {
  const index = new PassageIndex(freshPath());
  index.add([{ hash: contentHash("tides"), rows: Array(50).fill(["", "", "tide "]) }], 1);
  const count = () => [...index.all({ groups: [[["tide"]]] })].length;
  expect(() => index.answering(() => count() + count(), 99)).toThrow("too many passages");
  expect([index.answering(count, 50), count() + count() + count()]).toEqual([50, 150]);
  index.close();
});

test("a list of files does not go through a common word's matches when a rare word has narrowed it", () => {
  const all = vi.spyOn(PassageIndex.prototype, "all");
  expect(wiki.files("tide walrus")).toEqual(["tides.txt"]);
  expect(all.mock.calls).toEqual([[{ groups: [[["walrus"]]] }]]);
  all.mockRestore();
});
