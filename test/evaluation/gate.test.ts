import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { dreamRounds } from "../../pipeline/dream-rounds.js";
import { promote } from "../../pipeline/upkeep/promote.js";
import { HANDBOOK } from "../support/corpora.js";
import { folderWith, freshPath } from "../support/files.js";
import { edited, nightly, quickBuild, reading } from "../support/nights.js";
import { dreamwiki } from "../support/wikis.js";

const PAYOUT = "billing/payout.md";
const FEE = { question: "What fee does a chargeback carry?", gold: "support/chargeback", answer: "fifteen euros" };
const CARRIED_OVER = { question: "Which small balances are carried over?", gold: PAYOUT, answer: "under ten euros" };
const PARKING = { question: "Where do visitors park?", gold: "office/parking.md", answer: "behind the bakery" };
const PARKING_FILE = { [PARKING.gold]: "# Parking\n\nVisitors park behind the bakery.\n" };
const HARMLESS = { "office/plants.md": "# Plants\n\nThe ferns are watered on Mondays.\n" };
const REWORDED = edited(PAYOUT, "under ten euros", "of little worth");

function fileOf(...questions: object[]) {
  return path.join(folderWith({ "q.jsonl": questions.map((it) => JSON.stringify(it)).join("\n") }), "q.jsonl");
}
const gate = fileOf(FEE, CARRIED_OVER);
const liveVersion = (folder: string) => reading(folder, (wiki) => wiki.status().version);

test("a worse version stays back on every later night, until the corpus is mended", async () => {
  const { folder, night } = await nightly();
  expect(await night(HARMLESS, { gate })).toMatchObject({ version: 2, isLive: true, gate: { score: 100, lost: [] } });
  expect(await night({}, { gate })).not.toHaveProperty("gate");

  const lost = [{ line: 2, question: CARRIED_OVER.question, reasons: ["the answer is no longer in the results"] }];
  const stopped = { version: 3, against: 2, score: 75, scoreBefore: 100, isWorse: true, lost, gained: [] };
  expect(await night(REWORDED, { gate })).toMatchObject({ isLive: false, gate: stopped });
  expect(await night({}, { gate })).toMatchObject({ version: 3, isLive: false, gate: stopped });
  for (const changes of [{}, PARKING_FILE]) {
    const { isLive, warnings } = await night(changes);
    expect([isLive, warnings.join()]).toEqual([false, expect.stringContaining("the gate stopped it")]);
  }
  expect((await dreamRounds({ wiki: folder, threads: 1 })).isLive).toBe(false);
  expect(await reading(folder, (wiki) => wiki.status())).toMatchObject({ version: 2, isHeldByGate: true });
  expect(fs.readFileSync(path.join(folder, "topics/payout.md"), "utf8")).not.toContain("little worth");

  const mended = await night({ [PAYOUT]: HANDBOOK[PAYOUT] }, { gate });
  expect(mended).toMatchObject({ isLive: true, gate: { against: 2, isWorse: false } });
  await reading(folder, (wiki) => {
    expect([wiki.status().version, wiki.check()]).toEqual([mended.version, []]);
    const verdicts = [...wiki.log()].flatMap((event) => (event.type === "gate-checked" ? event.isWorse : []));
    expect(verdicts).toEqual([false, true, true, false]);
  });
});

test("a deleted gold source stops a version until its question goes or a person promotes it", async () => {
  const { folder, night } = await nightly();
  const { gate: stopped, warnings } = await night({ [PAYOUT]: null }, { gate });
  expect(stopped.lost[0].reasons[0]).toBe(`${PAYOUT} is no longer in the corpus`);
  expect(warnings.join()).toContain("q.jsonl line 2");
  expect(await night({}, { gate: fileOf(FEE) })).toMatchObject({ version: 2, isLive: true });
  expect(fs.existsSync(path.join(folder, "topics/payout.md"))).toBe(false);

  expect((await night({ "support/chargeback.md": null }, { gate })).isLive).toBe(false);
  await promote({ wiki: folder, version: 3 });
  const next = await night(HARMLESS, { gate });
  expect(next.isLive).toBe(true);
  expect(next.warnings.join()).toMatch(/no version can be worse.*lacks 2 gold sources/);
});

test("a move is no loss, and a gain makes up for a loss, which is still named", async () => {
  const { night } = await nightly({ ...HANDBOOK, ...HARMLESS });
  const ferns = { question: "When are the ferns watered?", gold: "office/plants" };
  const moved = { "office/plants.md": null, "garden/plants.md": HARMLESS["office/plants.md"] };
  expect((await night(moved, { gate: fileOf(ferns) })).gate).toMatchObject({ score: 100, scoreBefore: 100 });
  expect(await night({ ...REWORDED, ...PARKING_FILE }, { gate: fileOf(CARRIED_OVER, PARKING) })).toMatchObject({
    isLive: true,
    gate: { lost: [{ line: 1 }], gained: [{ line: 2, reasons: ["office/parking.md is new", expect.any(String)] }] },
  });
});

test("a gate never promotes what waits for a person", async () => {
  const { folder, night } = await nightly();
  expect(await night(HARMLESS, { gate, promote: false })).toMatchObject({ isLive: false, gate: { isWorse: false } });
  for (const changes of [{}, PARKING_FILE]) expect((await night(changes, { gate })).isLive).toBe(false);
  expect(await liveVersion(folder)).toBe(1);
});

test("a first build passes, and says that nothing was compared", async () => {
  const { report } = await nightly(HANDBOOK, { gate });
  expect([report.isLive, report.warnings.join()]).toEqual([true, expect.stringContaining("nothing to hold version 1")]);
});

test.each([
  [fileOf(FEE, { question: "Why?" }), "q.jsonl line 2"],
  [fileOf({ question: "Is it free?", answer: "Yes" }), "cannot be a gate"],
  ["nowhere.jsonl", "does not exist"],
])("a bad file is refused before any work", async (file, message) => {
  const wiki = freshPath();
  await expect(quickBuild({ corpus: folderWith(HANDBOOK), wiki, gate: file })).rejects.toThrow(message);
  expect(fs.existsSync(wiki)).toBe(false);
});

describe("the commands", async () => {
  const { folder, change } = await nightly();
  change(REWORDED);
  const run = (...args: string[]) => dreamwiki(...args, "--wiki", folder);

  test("a stopped refresh exits with 1 and names what it lost", () => {
    const { status, stdout, stderr } = run("refresh", "--gate", gate, "--threads", "1");
    expect([status, stderr]).toEqual([1, expect.stringContaining("The gate stopped version 2")]);
    expect(stdout).toMatch(/lost +line 2: Which small balances.*\n +the answer is no longer/);
  });

  test("eval shows each question of any version, and exits with 1 under the threshold", () => {
    const { status, stdout } = run("eval", gate, "--at", "2", "--min-score", "80%");
    expect(status).toBe(1);
    expect(stdout).toMatch(/pass +line 1: What fee.*\n +part +line 2: .*\n +the answer is not in the results/);
    expect(run("eval", gate, "--min-score", "0.8").status).toBe(2);
  });

  test("eval compares two versions as the gate does", () => {
    const { status, stdout } = run("eval", gate, "--at", "2", "--against", "1", "--json");
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      version: 2,
      score: 75,
      results: [
        { score: 1, gold: [{ rank: 1 }] },
        { score: 0.5, hasAnswer: false },
      ],
      comparison: { scoreBefore: 100, isWorse: true, lost: [{ line: 2 }] },
    });
  });
});
