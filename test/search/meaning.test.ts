import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { Worker } from "node:worker_threads";
import fc from "fast-check";
import { afterAll, beforeEach, describe, expect, test, vi } from "vitest";
import { build, refresh } from "../../app/index.js";
import { estimateBuild, estimateRefresh } from "../../pipeline/dry-run.js";
import { purge } from "../../pipeline/upkeep/purge.js";
import { piecesOf } from "../../search/meaning/pieces.js";
import { estimateTokens } from "../../wiki/text/tokens.js";
import { handIn } from "../core/writer.js";
import { folderWith, freshPath, writeFiles } from "../support/files.js";
import { SHIPYARD } from "../support/shipyard.js";
import { built, dreamwiki } from "../support/wikis.js";

const endpoint = new Worker(new URL("../support/embeddings-endpoint.mjs", import.meta.url));
const [port] = await once(endpoint, "message");
afterAll(() => endpoint.terminate());
vi.stubEnv("DREAMWIKI_EMBEDDINGS_URL", `http://127.0.0.1:${port}/v1/embeddings`);
vi.stubEnv("DREAMWIKI_EMBEDDINGS_KEY", "dummy");

/** Sets how the endpoint answers from now on, and gives the requests since the last call. */
async function script(next = {}) {
  const response = await fetch(`http://127.0.0.1:${port}/script`, { method: "POST", body: JSON.stringify(next) });
  return response.json();
}
const sentTexts = async (next = {}) => (await script(next)).flatMap(({ input }) => input);
beforeEach(() => script());

const FILES = {
  ...SHIPYARD,
  "leaving.txt": "Either party may terminate the employment on thirty days of notice.\n",
  "pay.txt": "Wages are paid on the last Friday of each month.\n",
};
const embeddings = "endpoint:tiny";
const manyFiles = Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`log/${at}.txt`, `Rivet ${at} held.\n`]));
function edit(folder: string, more: object) {
  const settings = JSON.parse(fs.readFileSync(path.join(folder, "dreamwiki.json"), "utf8"));
  writeFiles(folder, { "dreamwiki.json": JSON.stringify({ ...settings, ...more }) });
}

const shared = await built(FILES, { embeddings });

test("a passage is found by what it means, though it shares no word with the query", async () => {
  const { coverage, passages } = shared.wiki.search("quitting", { explain: true });
  expect(passages[0]).toMatchObject({ source: "leaving.txt", via: "its meaning" });
  expect(passages[0].signals.meaning).toBeGreaterThan(0);
  expect(coverage).toBe("partly");
  expect(await script()).toEqual([{ model: "tiny", input: ["quitting"], authorization: "Bearer dummy" }]);
});

test("a written page is shown by what it means", async () => {
  const { wiki, folder, rebuild } = await built(
    { "rest.md": "# Rest\n\nRest is the time that each welder takes away in August.\n", "pay.txt": FILES["pay.txt"] },
    { agent: "external", embeddings },
  );
  await handIn(
    folder,
    { page: "rest" },
    "Rest is time away.[@rest.md:3]\n\n## Vacation\n\nWelders take it in August.[@rest.md:3]\n",
  );
  await rebuild();
  expect(wiki.search("holiday").pages).toMatchObject([{ name: "rest", text: expect.stringContaining("in August") }]);
  expect(wiki.search("salary").pages).toEqual([]);
});

test("plain search and exact phrases send nothing, and filters hold", async () => {
  expect(shared.wiki.search("quitting", { mode: "search" }).passages).toEqual([]);
  expect(shared.wiki.search('"quitting time"').passages).toEqual([]);
  expect(await script()).toEqual([]);
  for (const { source } of shared.wiki.search("quitting", { under: "minutes" }).passages)
    expect(source).toMatch(/^minutes/);
});

test.each([
  [{ status: 500 }],
  [{ reply: "<html>" }],
  [{ dimensions: 7 }],
  [{ reply: JSON.stringify({ data: [{ index: 0, embedding: Array(31).fill(0) }] }) }],
])("search goes on by words, and says so, if the endpoint gives %j", async (fault) => {
  await script(fault);
  const { passages, notice } = shared.wiki.search("wages");
  expect(passages[0].source).toBe("pay.txt");
  expect(notice).toContain("Meaning was not used");
});

test("nothing is sent unless it is asked for, nor by a dry run, which states the cost", async () => {
  const { wiki, corpus, folder } = await built(FILES);
  wiki.search("quitting");
  const { embedding } = await estimateBuild({ corpus, wiki: folder, threads: 1, embeddings });
  expect(await script()).toEqual([]);
  expect(embedding.passages).toBeGreaterThanOrEqual(Object.keys(FILES).length);
  expect(embedding.tokens).toBeGreaterThan(100);
});

test("a model that only the settings name, as in a clone, is not used until it is asked for", async () => {
  const clone = freshPath();
  fs.cpSync(shared.folder, clone, { recursive: true, filter: (file) => path.basename(file) !== ".dreamwiki" });
  const options = { wiki: clone, threads: 1 };
  expect((await refresh(options)).warnings.join()).toMatch(/"endpoint:tiny".*refresh --embeddings/);
  expect((await estimateRefresh(options)).embedding).toBeUndefined();
  expect(dreamwiki("search", "wages", "--wiki", clone).stdout).toContain("refresh --embeddings");
  expect(await script()).toEqual([]);

  expect((await refresh({ ...options, embeddings: true })).warnings).toEqual([]);
  expect(await sentTexts()).toContain(FILES["pay.txt"].trim());
  edit(clone, { embeddings: { model: "someone/else" } });
  expect((await refresh(options)).warnings.join()).toContain("has not been asked for");
  expect(fs.existsSync(path.join(clone, ".dreamwiki", "models"))).toBe(false);
});

test("no credential reaches the endpoint, from a source or from a query", async () => {
  const password = "hunter2Zx9q";
  const text = `Connect to postgres://bob:${password}@db.example/x`;
  const { wiki } = await built({ "db.txt": `${text}\n` }, { embeddings });
  wiki.search(`why does it fail? ${text}`);
  const sent = (await sentTexts()).join("\n");
  expect(sent).toContain("why does it fail?");
  expect(sent).not.toContain(password);
});

test("an interrupt does not wait for an endpoint that is silent", async () => {
  await script({ hangs: true });
  const interrupt = new AbortController();
  const options = { corpus: folderWith(FILES), wiki: freshPath(), threads: 1, embeddings };
  const outcome = build({ ...options, signal: interrupt.signal }).catch((error) => error);
  await vi.waitUntil(async () => (await script({ hangs: true })).length > 0, { timeout: 30_000 });
  interrupt.abort();
  expect(await outcome).toBeInstanceOf(Error);
  await script();
  expect((await refresh({ wiki: options.wiki, threads: 1 })).warnings).toEqual([]);
  expect(await sentTexts()).toContain(FILES["pay.txt"].trim());
});

test("a model without a name, or a folder without a model, is told as that", async () => {
  await expect(built(FILES, { embeddings: "endpoint:" })).rejects.toThrow("endpoint:NAME");
  const { report } = await built(FILES, { embeddings: freshPath() });
  expect(report.warnings.join()).toContain("is not a model's folder");
});

test("only new text is embedded, and a removed source is not found", async () => {
  const { wiki, corpus, rebuild } = await built(FILES, { embeddings });
  await script();
  fs.renameSync(path.join(corpus, "pay.txt"), path.join(corpus, "moved.txt"));
  fs.rmSync(path.join(corpus, "leaving.txt"));
  writeFiles(corpus, { "rest.txt": "Vacation is booked a month ahead.\n" });
  await rebuild();
  const sent = await sentTexts();
  expect(sent).toContain("Vacation is booked a month ahead.");
  expect(sent).not.toContain(FILES["pay.txt"].trim());
  expect(wiki.search("salary").passages[0].source).toBe("moved.txt");
  expect(wiki.search("quitting").passages.map(({ source }) => source)).not.toContain("leaving.txt");
  await script();
  await rebuild();
  expect(await script()).toEqual([]);
});

test("a run that fails or runs out of time publishes all the same, and the next goes on from there", async () => {
  await script({ status: 401, after: 4 });
  const { folder, report, rebuild } = await built({ ...FILES, ...manyFiles }, { embeddings });
  expect(report.warnings.join()).toMatch(/lacks \d+ passages.*answered 401/);
  const [first] = await script();
  edit(folder, { embeddings: { model: embeddings, minutes: 1e-9 } });
  expect((await rebuild()).warnings.join()).toContain("embeddings.minutes");
  const second = await sentTexts();
  expect((await rebuild()).warnings).toEqual([]);
  const all = [...first.input, ...second, ...(await sentTexts())];
  expect(new Set(all).size).toBe(all.length);
  expect(all).toContain("Rivet 99 held.");
});

test("another model starts anew, but only once it has answered; without the setting none is used", async () => {
  const { wiki, folder, rebuild } = await built(FILES, { embeddings });
  await script({ status: 404 });
  await rebuild({ embeddings: "endpoint:typo" });
  await script();
  await rebuild({ embeddings });
  expect(await script({ dimensions: 9 })).toEqual([]);

  edit(folder, { embeddings: { model: "endpoint:other", queryPrefix: "q: ", passagePrefix: "p: " } });
  await rebuild({ embeddings: true });
  expect(wiki.search("salary").passages[0].source).toBe("pay.txt");
  expect(await sentTexts()).toEqual(expect.arrayContaining([`p: ${FILES["pay.txt"].trim()}`, "q: salary"]));

  await rebuild({ embeddings: false });
  expect(wiki.search("salary").passages).toEqual([]);
  expect(await script()).toEqual([]);
});

test.each([
  ["purging a path", (wiki: string) => purge({ wiki, path: "plan.txt" })],
  ["purging a text", (wiki: string) => purge({ wiki, text: "zeppelin" })],
  ["excluding a path", (wiki: string) => refresh({ wiki, threads: 1, exclude: ["plan.txt"] })],
])("%s leaves no vector of it on disk", async (_, erase) => {
  const { wiki, folder } = await built({ ...FILES, "plan.txt": "The zeppelin is confidential.\n" }, { embeddings });
  const onDisk = () =>
    Buffer.concat(
      fs
        .readdirSync(path.join(folder, ".dreamwiki"))
        .filter((name) => /^vectors.*(?:sqlite|wal)$/.test(name))
        .map((name) => fs.readFileSync(path.join(folder, ".dreamwiki", name))),
    );
  const vectorStart = Buffer.from([0, 0, 127, 0, 127]);
  expect(onDisk().includes(vectorStart)).toBe(true);
  await erase(folder);
  expect(onDisk().includes(vectorStart)).toBe(false);
  expect(wiki.search("salary").passages[0].source).toBe("pay.txt");
  expect(wiki.check()).toEqual([]);
});

test("damaged vectors do not stop a search, and are repaired by a repair and a refresh", async () => {
  const [corpus, folder] = [folderWith(FILES), freshPath()];
  const run = (...words: string[]) => dreamwiki(...words, "--wiki", folder);
  expect(run("build", corpus, "--threads", "1", "--embeddings", embeddings).stderr).toMatch(
    /Embedding: 0 of [\d,]+ tokens/,
  );
  const file = fs.readdirSync(path.join(folder, ".dreamwiki")).find((name) => /^vectors.*sqlite$/.test(name));
  fs.writeFileSync(path.join(folder, ".dreamwiki", file), "x".repeat(5000));
  expect(run("search", "wages").stdout).toMatch(/pay\.txt[\s\S]*Meaning was not used.*check --repair/);
  run("check", "--repair");
  run("refresh", "--threads", "1");
  expect(run("search", "salary").stdout).toMatch(/^pay\.txt/);
});

test("the pieces of a passage hold all its words in order, and each is short", () => {
  const text = fc.array(
    fc.oneof(fc.lorem(), fc.constantFrom(" ", ". ", "\n", "。", "船坞".repeat(99), "x".repeat(900), "😀")),
    { maxLength: 300, size: "max" },
  );
  fc.assert(
    fc.property(text, (parts) => {
      const pieces = piecesOf({ title: undefined, headings: [], text: parts.join(""), startLine: 1, endLine: 1 });
      expect(pieces.join("").replace(/\s/g, "")).toBe(parts.join("").replace(/\s/g, ""));
      for (const piece of pieces) expect(estimateTokens(piece)).toBeLessThan(450);
    }),
    { seed: 18, numRuns: 100 },
  );
});

const hasLocalModels = (() => {
  try {
    return Boolean(createRequire(import.meta.url).resolve("@huggingface/transformers"));
  } catch {
    return process.env.DREAMWIKI_REQUIRE_ALL_TESTS === "1";
  }
})();

describe.skipIf(!hasLocalModels)("with the default model, from the hub", () => {
  test("a question in other words finds its answer, from the hub's copy or a folder, and a query downloads nothing", async () => {
    const { wiki, folder, report, rebuild } = await built(FILES, { embeddings: true });
    expect(report.warnings).toEqual([]);
    const first = () => wiki.search("When do I get my salary?");
    expect(first().passages[0].source).toBe("pay.txt");

    const models = path.join(folder, ".dreamwiki", "models");
    const own = path.join(freshPath(), "model");
    fs.cpSync(path.join(models, "Xenova", "all-MiniLM-L6-v2"), own, { recursive: true });
    fs.rmSync(models, { recursive: true });
    expect(dreamwiki("search", "wages", "--wiki", folder).stdout).toContain("Meaning was not used");
    expect(fs.existsSync(models)).toBe(false);

    expect((await rebuild({ embeddings: own })).warnings).toEqual([]);
    expect(first()).toMatchObject({ notice: null, passages: { 0: { source: "pay.txt" } } });
  }, 300_000);
});
