import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { exportFolder } from "../../app/export/export-folder.js";
import { note, refresh } from "../../app/index.js";
import { view } from "../../app/memory-tool/view.js";
import { handIn } from "../core/writer.js";
import { HANDBOOK } from "../support/corpora.js";
import { freshPath, visibleFiles } from "../support/files.js";
import { copyOf, nightly, reading } from "../support/nights.js";
import { dreamwiki } from "../support/wikis.js";

const FINDING = "Every payout is gone within two working days, says the handbook.";
const TRACES = /dirigible|says the handbook/;

const { folder: pristine, night } = await nightly(HANDBOOK, { agent: "external" });
const confirmed = await note({ wiki: pristine, text: "A payout takes two working days." });
await night({}, { agent: "external" });
await handIn(pristine, { kind: "note" }, { verdict: "confirmed", finding: `${FINDING}[@billing/payout.md:7]` });
const unverified = await note({ wiki: pristine, text: "Always rerun the payout dirigible." });
await note({ wiki: pristine, text: "A payout to Zebra Bank needs a manual check." });
await night();

async function retractBoth(wiki: string) {
  await note({ wiki, text: "", retracts: confirmed.id });
  await note({ wiki, text: "Rerun nothing.", replaces: unverified.id });
}

function pagesWithTraces(folder: string): string[] {
  const files = Object.entries(visibleFiles(folder)).filter(
    ([file]) => file.endsWith(".md") && !file.startsWith("notes"),
  );
  return files.flatMap(([file, text]) => (TRACES.test(text) ? [file] : [])).sort();
}

test("a withdrawn note, confirmed or not, is in no export of any format", async () => {
  const wiki = copyOf(pristine);
  const printed = (format: string) => dreamwiki("export", "--format", format, "--wiki", wiki).stdout;
  const rowsBefore = printed("csv").split("\n").length;
  await retractBoth(wiki);
  expect(printed("csv").split("\n")).toHaveLength(rowsBefore - 1);
  const exports = [printed("jsonl")];
  for (const format of ["html", "okf", "llms-txt"] as const) {
    const { out } = await exportFolder({ wiki, format, out: freshPath() });
    exports.push(Object.values(visibleFiles(out)).join("\n"));
  }
  for (const text of exports) expect([TRACES.exec(text)?.[0], text.includes("Zebra Bank")]).toEqual([undefined, true]);
});

test("it leaves the files and what agents read at once, and no copy takes that for an edit", async () => {
  const wiki = copyOf(pristine);
  expect(pagesWithTraces(wiki)).toEqual(["MEMORY.md", "all-notes.md", "topics/payout.md"]);
  await retractBoth(wiki);
  expect(pagesWithTraces(wiki)).toEqual([]);
  await reading(wiki, (it) => {
    const files = visibleFiles(wiki);
    expect(it.pages().find(({ name }) => name === "payout")).toMatchObject({
      author: "extractive",
      markdown: files["topics/payout.md"],
    });
    expect(it.read("memory").text).toBe(files["MEMORY.md"]);
    expect(JSON.stringify(it.search("rerun the payout dirigible").pages)).not.toContain("dirigible");
    expect(it.check()).toEqual([]);
  });
  expect(await view(wiki, "/memories/MEMORY.md")).not.toMatch(TRACES);

  const clone = copyOf(wiki);
  fs.rmSync(path.join(clone, ".dreamwiki"), { recursive: true });
  for (const folder of [wiki, clone]) {
    expect((await refresh({ wiki: folder, threads: 1 })).editedFiles).toEqual([]);
    expect(visibleFiles(folder)["MEMORY.md"]).toContain("Rerun nothing");
    expect(visibleFiles(folder)["all-notes.md"]).not.toContain(confirmed.id);
  }
});

test("neither grep nor a search excerpt shows it, or its finding, and both keep the note that stands", async () => {
  const wiki = copyOf(pristine);
  await reading(wiki, async (it) => {
    const shown = () =>
      [
        it.grep("payout", { pages: true }).lines,
        ...(["both", "wiki"] as const).map((mode) =>
          it.search("payout notes Zebra Bank", { mode, limit: 10 }).pages.filter(({ name }) => name === "payout"),
        ),
      ].map((found) => JSON.stringify(found));
    for (const text of shown()) expect(text).toContain("says the handbook");
    await retractBoth(wiki);
    for (const text of shown())
      expect([TRACES.exec(text)?.[0], text.includes("Zebra Bank")]).toEqual([undefined, true]);
    expect(it.search("dirigible", { mode: "wiki" }).pages).toEqual([]);
  });
});

test("a file that a person has edited is left alone, and exported without the note", async () => {
  const wiki = copyOf(pristine);
  fs.appendFileSync(path.join(wiki, "MEMORY.md"), "\nAsk Treasury first.\n");
  await retractBoth(wiki);
  expect(pagesWithTraces(wiki)).toEqual(["MEMORY.md"]);
  const { markdown } = await reading(wiki, (it) => it.pages().find(({ name }) => name === "memory"));
  expect([TRACES.test(markdown), markdown.includes("Ask Treasury first.")]).toEqual([false, true]);
});
