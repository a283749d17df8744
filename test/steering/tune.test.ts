import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readChecks } from "../../pipeline/evaluation/questions.js";
import { splitChecks } from "../../pipeline/tuning/checks.js";
import { submitting } from "../agents-at-work/scripted-model.js";
import { staged, withClaude } from "../agents-at-work/stage.js";
import { DATA_ROOM, LEASES } from "../support/data-room.js";
import { folderWith, visibleFiles } from "../support/files.js";

const fileOf = (lines: unknown[]) =>
  path.join(
    folderWith({ "checks.jsonl": lines.map((it) => (typeof it === "string" ? it : JSON.stringify(it))).join("\n") }),
    "checks.jsonl",
  );
const FACTS = LEASES.map(({ breakOption, source }) => ({ fact: breakOption, source }));
const START = ["--source-pages", "--instructions", "Quote subletting.", "--threads", "1"];

test("tuning raises held-back coverage, and leaves its best for review", async () => {
  const stage = await staged(undefined, DATA_ROOM);
  await stage.command(["build", stage.corpus, ...START]);
  const before = visibleFiles(stage.folder);
  const absent = Array.from({ length: 3 }, (_, n) => ({ fact: `Helicopters may land on roof ${n}.`, source: "elm" }));
  const report = (await stage.command(["tune", fileOf([...FACTS, ...absent]), "--json"])).json();

  const [first, best] = [report.rounds[0], report.rounds[report.best]];
  expect(Object.keys(first.misses).sort()).toEqual(["not asked for", "not found in the corpus"]);
  expect(first.heldBack.covered).toBe(0);
  expect(best.heldBack.covered + best.tuning.covered).toBe(FACTS.length);
  expect(best.instructions).not.toMatch(/Ltd|Helicopter/i);
  expect([visibleFiles(stage.folder), stage.wiki().status().awaitingReview]).toEqual([before, report.version]);

  await stage.command(["promote", String(report.version)]);
  expect(JSON.parse(fs.readFileSync(path.join(stage.folder, "dreamwiki.json"), "utf8")).instructions).toBe(
    best.instructions,
  );
  expect((await stage.command(["refresh", "--json"])).json()).toMatchObject({ version: report.version });
  expect(stage.wiki().check()).toEqual([]);
});

test("Claude reflects without seeing held-back checks, cannot paste an answer, and a worse round is not kept", async () => {
  const file = fileOf(FACTS);
  const { tuning, heldBack } = splitChecks(readChecks(file));
  const proposals = [`Quote: ${tuning[0].expected}`, "Quote parking.", "Quote signage."];
  const stage = await staged(() => submitting({ instructions: proposals.shift() }), DATA_ROOM);
  await stage.command(["build", stage.corpus, ...START]);
  const report = (await stage.command(["tune", file, "--rounds", "2", "--json", ...withClaude()])).json();

  expect(report.rounds.map(({ instructions }) => instructions)).toEqual([
    "Quote subletting.",
    "Quote parking.",
    "Quote signage.",
  ]);
  const [asked, repaired] = stage.turns("reflect");
  expect(asked.prompt).toContain(tuning[0].expected);
  for (const { expected } of heldBack) expect(asked.prompt).not.toContain(expected);
  expect(repaired.results[0].text).toContain("is taken from a check");
  expect(report).toMatchObject({ best: 0, isLive: true });
  expect(stage.wiki().status()).toMatchObject({ awaitingReview: null });
  expect(stage.page("subletting")).toBeDefined();
  stage.expectSound();
});

test.each([
  [[FACTS[0], "", "{oops"], "line 3 is not JSON"],
  [[FACTS[0], { source: "a.md" }], "line 2: fact"],
  [[{ question: "Who?" }], 'line 1: it needs "gold"'],
  [[{ fact: "…" }], "line 1: fact: it has no words"],
  [[], "holds no checks"],
])("a malformed checks file is refused: %j", (lines, message) => {
  expect(() => readChecks(fileOf(lines))).toThrow(message);
});

test("the split ignores order, and keeps copies on one side", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(..."abcdefghij"), { minLength: 2 }), (facts) => {
      const checks = facts.map((expected, line) => ({ line, expected, question: undefined, sources: [] }));
      const [{ tuning, heldBack }, reversed] = [splitChecks(checks), splitChecks(checks.toReversed())];
      expect(reversed.heldBack.toReversed()).toEqual(heldBack);
      expect(tuning.length + heldBack.length).toBe(checks.length);
      expect(tuning.filter(({ expected }) => heldBack.some((it) => it.expected === expected))).toEqual([]);
    }),
    { seed: 8 },
  );
});

test("a mistyped source and instructions that match nothing are both named, and no gain is claimed", async () => {
  const stage = await staged(undefined, DATA_ROOM);
  await stage.command(["build", stage.corpus, ...START]);
  const file = fileOf(FACTS.map(({ fact }) => ({ fact, source: "nowhere.md" })));
  const { stdout, stderr } = await stage.command(["tune", file, "--instructions", "Quote helicopters."]);
  expect(stdout).toMatch(/its source is not in the corpus[\s\S]*No rewrite did better/);
  expect(stderr).toContain('Nothing in the corpus matches "helicopters"');
});
