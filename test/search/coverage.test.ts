import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { note } from "../../app/index.js";
import { describeResult } from "../../search/describe-result.js";
import { SHIPYARD } from "../support/shipyard.js";
import { built, dreamwiki } from "../support/wikis.js";

const { wiki, folder, corpus, rebuild } = await built({
  ...SHIPYARD,
  "handbook.txt": "The slipway takes boats of up to forty tonnes. Its winch is greased every week.\n",
  "2021-03-04.txt": "The crane was oiled.\n",
  "old.txt": "The zeppelin hangar was sold.\n",
  "zh.txt": "船坞每周清洗一次，由值班工人负责。\n",
});
const OFF_TOPIC = "Which week does Kubernetes take to rotate its service certificates?";
const verdict = (query: string, options = {}) => {
  const { coverage, missingWords } = wiki.search(query, options);
  return { coverage, missingWords };
};

test.each([
  ["slipway", "covered", []],
  ["greased winch slipway", "covered", []],
  ["How many tonnes can the slipway take?", "covered", ["many"]],
  ["Does the slipway take boats from Rotterdam?", "partly", ["Rotterdam"]],
  [OFF_TOPIC, "not covered", ["Kubernetes", "rotate", "service", "certificates"]],
  ["Was the crane oiled in March 2021?", "covered", []],
  ["zeppelin tonnes", "partly", []],
  ["xylophone", "not covered", ["xylophone"]],
  ["?!", "not covered", []],
  ["船坞每周清洗吗？", "covered", []],
])("%s is %s, in every mode", (query, coverage, missingWords) => {
  for (const mode of ["both", "search", "wiki"]) expect(verdict(query, { mode })).toEqual({ coverage, missingWords });
});

test("the words of a text without spaces are named one by one", () => {
  expect(verdict("股票价格如何预测？")).toEqual({ coverage: "not covered", missingWords: ["股票", "价格", "预测"] });
});

test("characters that a question shares with a source by chance do not cover it", () => {
  expect(verdict("周末的工资由谁清算？").coverage).toBe("not covered");
});

test("a word is missing if only what the filters leave out has it", () => {
  expect(verdict("winch", { under: "minutes" })).toEqual({ coverage: "not covered", missingWords: ["winch"] });
});

test("the missing words are always words of the query", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme", maxLength: 40 }), (text) => {
      for (const word of wiki.search(`winch ${text}`).missingWords) expect(text).toContain(word);
    }),
    { seed: 19, numRuns: 60 },
  );
});

test("the text for agents ends with the verdict", () => {
  expect(describeResult(wiki.search("xylophone winch"))).toMatch(
    /\n\nCoverage: [a-z ]+\. No source has "xylophone"\.$/,
  );
});

test("ask declines what is not covered before it calls a model, unless told to go on", () => {
  const ask = (...flags: string[]) => dreamwiki("ask", OFF_TOPIC, "--wiki", folder, ...flags);
  const declined = ask("--agent", "claude", "--budget", "1", "--json");
  expect(declined.status).toBe(0);
  expect(JSON.parse(declined.stdout)).toMatchObject({ coverage: "not covered", answer: null, spentUsd: 0 });
  expect(ask().stdout).toMatch(/^The corpus does not seem to cover this\./);
  expect(ask("--anyway").stdout).toContain("handbook.txt");
});

test("a word goes missing with the last source that had it, and a note then covers it in part", async () => {
  expect(verdict("zeppelin").coverage).toBe("covered");
  fs.rmSync(path.join(corpus, "old.txt"));
  await rebuild();
  expect(verdict("zeppelin")).toEqual({ coverage: "not covered", missingWords: ["zeppelin"] });
  await note({ wiki: folder, text: "The zeppelin is kept at Cardington." });
  expect(verdict("zeppelin").coverage).toBe("partly");
});
