import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { build } from "../../app/index.js";
import { splitIntoShards } from "../../pipeline/ingestion/shards.js";
import { dispatch } from "../../pipeline/run/workers.js";
import { submitTask, takeTask } from "../../pipeline/tasks/outside-agents.js";
import { HANDBOOK, lookAlikes } from "../support/corpora.js";
import { folderWith, freshPath, visibleFiles, writeFiles } from "../support/files.js";
import { built, indexFile, opening, PROJECT, topicNames } from "../support/wikis.js";

const SEVERAL_SHARDS = { ...HANDBOOK, ...lookAlikes(400) };

test("shards hold every file once, in order, and in about equal shares", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(3_000_000), { maxLength: 300, size: "max" }), (sizes) => {
      const files = sizes.map((size) => ({ size }));
      const shards = splitIntoShards(files);
      expect(shards.flat()).toEqual(files);
      const costs = shards.map((shard) => shard.reduce((sum, { size }) => sum + size + 4000, 0));
      const share = Math.min(16e6, Math.max(250e3, costs.reduce((a, b) => a + b, 0) / 16));
      for (const cost of costs) expect(cost).toBeLessThanOrEqual(share + Math.max(...sizes) + 4000);
    }),
    { seed: 19 },
  );
});

test("dispatch keeps no more in flight than the executor can use, and stops at a failure", async () => {
  const seen = { inFlight: 0, most: 0, started: 0 };
  const work = dispatch({ executor: { capacity: 3 } }, [...Array(50).keys()], async (item) => {
    seen.started++;
    seen.most = Math.max(seen.most, ++seen.inFlight);
    await new Promise(setImmediate);
    seen.inFlight--;
    if (item === 10) throw new Error("broken");
  });
  await expect(work).rejects.toThrow("broken");
  expect(seen).toMatchObject({ most: 3, inFlight: 0 });
  expect(seen.started).toBeLessThan(15);
});

describe("against an undisturbed build on one thread", async () => {
  const { corpus, folder } = await built(SEVERAL_SHARDS);
  const expected = visibleFiles(folder);

  test("three threads give the same bytes", async () => {
    const wiki = freshPath();
    await build({ corpus, wiki, threads: 3 });
    expect(visibleFiles(wiki)).toEqual(expected);
  });

  test.each([
    ["ingest", 3],
    ["write", 3],
    ["dream", 1],
    ["publish", 1],
  ])("a build killed in %s resumes to the same bytes and redoes nothing", async (stage, nth) => {
    const wiki = freshPath();
    const script = `
      import { build } from "./dist/app/index.js";
      let reports = 0;
      const onProgress = ({ stage }) => stage === "${stage}" && ++reports === ${nth} && process.kill(process.pid, "SIGKILL");
      await build({ corpus: process.argv[1], wiki: process.argv[2], threads: 2, onProgress });`;
    const { signal } = spawnSync(process.execPath, ["--input-type=module", "-e", script, corpus, wiki], {
      cwd: PROJECT,
    });
    expect(signal).toBe("SIGKILL");
    expect(() => opening(wiki).status()).toThrow("has not finished");

    await build({ corpus, wiki, threads: 2 });
    expect(visibleFiles(wiki)).toEqual(expected);
    const events = [...opening(wiki).log()];
    const filesRead = events.reduce((sum, event) => sum + (event.type === "shard-ingested" ? event.files : 0), 0);
    const pagesWritten = events.flatMap((event) => (event.type === "page-written" ? [event.page] : []));
    expect(filesRead).toBe(Object.keys(SEVERAL_SHARDS).length);
    expect(pagesWritten).toEqual([...new Set(pagesWritten)]);
    expect(opening(wiki).check()).toEqual([]);
  });

  test("an aborted build stops, and the next one finishes it", async () => {
    const wiki = freshPath();
    const controller = new AbortController();
    const onProgress = ({ done }) => done > 0 && controller.abort();
    await expect(build({ corpus, wiki, threads: 1, signal: controller.signal, onProgress })).rejects.toThrow("aborted");
    expect([...opening(wiki).log()].at(-1)).toMatchObject({ type: "run-finished", outcome: "interrupted" });
    await build({ corpus, wiki });
    expect(visibleFiles(wiki)).toEqual(expected);
  });
});

test("57 facts that concurrent writers learn about one page all reach its owner, and none is put on it unchecked", async () => {
  const depots = Array.from({ length: 19 }, (_, depot) => {
    const facts = [1, 2, 3].map((fact) => `fact ${3 * depot + fact} was counted`).join("\n\n");
    return [
      `depot-${depot}.md`,
      `# Depot ${depot}\n\nDepot ${depot} is a warehouse that is run by the same rules as Depot ${(depot + 1) % 19}.\n\n${facts}\n`,
    ];
  });
  const register = "# Stock register\n\nThe stock register is the list of all that is kept, starting with Depot 0.\n";
  const { folder, rebuild, wiki } = await built(
    { ...Object.fromEntries(depots), "register.md": register },
    { agent: "external" },
  );

  const taken = [];
  for (const depot of depots.keys()) taken.push((await takeTask(folder, { page: `depot-${depot}` })).task);
  for (const [depot, task] of [...taken.entries()].reverse()) {
    const suggest = [1, 2, 3].map((fact) => ({ page: "stock-register", text: `fact ${3 * depot + fact} was counted` }));
    const markdown = `---\nsuggest: ${JSON.stringify(suggest)}\n---\nIt is a warehouse.[@depot-${depot}.md:3]\n`;
    expect(await submitTask(folder, task?.ticket ?? "", markdown)).toMatchObject({ status: "accepted" });
  }

  await rebuild();
  expect(wiki.read("stock-register").text).not.toContain("was counted");
  const { task } = await takeTask(folder, { page: "stock-register" });
  expect(new Set(task?.prompt.match(/fact \d+ was counted/g)).size).toBe(57);
  expect(wiki.check()).toEqual([]);
});

describe("building again", () => {
  test("with nothing changed, or only touched, makes no version and writes no page", async () => {
    const { corpus, rebuild } = await built(HANDBOOK);
    fs.utimesSync(path.join(corpus, "billing/payout.md"), 1, 1);
    expect(await rebuild()).toMatchObject({ version: 1, sources: { unchanged: 7, changed: 0 }, pages: { written: 0 } });
  });

  test("follows edits, additions and deletions, and an open wiki sees the new version", async () => {
    const { corpus, folder, rebuild, wiki } = await built(HANDBOOK);
    const before = visibleFiles(folder);
    writeFiles(corpus, {
      "billing/payout.md": HANDBOOK["billing/payout.md"].replace("ten euros", "five euros"),
      "new.txt": "Hello.",
    });
    fs.rmSync(path.join(corpus, "support/chargeback.md"));

    expect(await rebuild()).toMatchObject({ version: 2, sources: { added: 1, changed: 1, removed: 1, unchanged: 5 } });
    const after = visibleFiles(folder);
    expect(after["topics/payout.md"]).toContain("five euros");
    expect(JSON.stringify([after, wiki.search("ten euros chargeback").passages])).not.toMatch(/ten euros|chargeback/i);
    expect(Object.keys(before)).toContain("topics/chargeback.md");
    expect(wiki.check()).toEqual([]);
  });

  test("leaves a page that was edited by hand, and other people's files, as they are", async () => {
    const { corpus, folder, rebuild } = await built(HANDBOOK);
    const ours = { "topics/payout.md": "My own words.", "topics/mine.md": "Mine." };
    writeFiles(folder, ours);
    writeFiles(corpus, { "billing/payout.md": HANDBOOK["billing/payout.md"].replace("ten", "five") });
    expect((await rebuild()).editedFiles).toEqual(["topics/payout.md"]);
    expect(visibleFiles(folder)).toMatchObject(ours);
  });

  test("restores a deleted page and a deleted index", async () => {
    const corpus = folderWith(HANDBOOK);
    const wiki = freshPath();
    await build({ corpus, wiki });
    const before = visibleFiles(wiki);
    for (const file of [path.join(wiki, "topics/payout.md"), indexFile(wiki, "source"), indexFile(wiki, "page")])
      fs.rmSync(file);
    await build({ corpus, wiki });
    expect(visibleFiles(wiki)).toEqual(before);
    expect(opening(wiki).search("settlement window")).toMatchObject({ pages: { 0: {} }, passages: { 0: {} } });
  });

  test("never reads the wiki's own folder", async () => {
    const corpus = folderWith(HANDBOOK);
    const options = { corpus, wiki: path.join(corpus, "wiki") };
    await build(options);
    expect(await build(options)).toMatchObject({ version: 1, sources: { added: 0, unchanged: 7 } });
  });
});

describe("size", () => {
  const long = (part: number) =>
    Array.from(
      { length: 12 },
      (_, n) =>
        `## Aspect ${n}\n\nGadget ${part} needs ${Array.from({ length: 30 }, (_, w) => `w${"abcdefghijkl"[n]}${"xyz"[w % 3].repeat(1 + (w % 7))}`).join(" ")}.\n`,
    ).join("\n");
  const gadgets = Object.fromEntries(
    Array.from({ length: 300 }, (_, n) => [
      `g/${n}.md`,
      `# Gadget ${n}\n\nGadget ${n} is a device that is always sold along with Gadget ${(n + 1) % 300}.\n\n${long(n)}`,
    ]),
  );

  test("a wiki stays under its limit and says what was cut", async () => {
    const { folder, report, wiki } = await built(gadgets, { maxSizePercent: 1 });
    const markdown = Object.entries(visibleFiles(folder)).filter(([file]) => file.endsWith(".md"));
    expect(Buffer.byteLength(markdown.map(([, text]) => text).join(""))).toBeLessThanOrEqual(64_000);
    expect(report.size.isCutForSpace).toBe(true);
    expect(wiki.check()).toEqual([]);
  });

  test("a wiki that is cut and still too large says both in one warning", async () => {
    const rows = Object.fromEntries(Object.entries(gadgets).slice(0, 120));
    const columns = Array.from({ length: 12 }, (_, n) => `Aspect ${n}`);
    const { folder, rebuild } = await built(rows, { maxSizePercent: 1 });
    const settings = JSON.parse(visibleFiles(folder)["dreamwiki.json"]);
    const tables = [{ title: "All gadgets", rows: { sources: ["g"] }, columns }];
    writeFiles(folder, { "dreamwiki.json": JSON.stringify({ ...settings, tables }) });
    expect((await rebuild()).warnings.filter((warning) => /size/.test(warning))).toEqual([
      expect.stringContaining("over its size limit, though some extractive pages were shortened"),
    ]);
  });

  test("MEMORY.md stays in bounds however many pages there are, and all stay within reach", async () => {
    const { wiki, report } = await built(gadgets, { maxPages: 330, maxSizePercent: 400 });
    const { text, totalLines } = wiki.read("memory");
    expect(topicNames(wiki).length).toBeGreaterThan(250);
    expect(report.pages.total).toBeLessThanOrEqual(330);
    expect(totalLines).toBeLessThanOrEqual(200);
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(25_000);
    expect(wiki.check()).toEqual([]);
  });
});
