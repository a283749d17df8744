import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { scoreAnswers } from "../../app/eval/answer-scores.js";
import { HANDBOOK } from "../support/corpora.js";
import { folderWith, visibleFiles } from "../support/files.js";
import { apiError, model, OWN_WORDS, submitting, writing } from "./scripted-model.js";
import { staged, TOPICS, WHOLE_BUILD, WRITER, withClaude } from "./stage.js";

const QUESTION = "How high is the handling fee of a chargeback?";

function questionsFile() {
  const line = JSON.stringify({ question: QUESTION, gold: ["support/chargeback.md"], answer: "fifteen euros" });
  return path.join(folderWith({ "questions.jsonl": line }), "questions.jsonl");
}

test("ask shows evidence without a model, and with one gives a checked answer that is paid for once", async () => {
  const invented = writing("It is free.[@support/chargeback.md:50]");
  const stage = await staged(({ subject }) => (subject === "Is it free?" ? invented : undefined));
  await stage.command(["build", stage.corpus, "--threads", "1", "--source-url", "https://docs.test/{path}#L{start}"]);
  const { stdout } = await stage.command(["ask", QUESTION]);
  expect(stdout).toMatch(/not an answer[\s\S]*fifteen euros/);
  expect(stage.fake.requests).toEqual([]);

  const { answer, spentUsd } = (await stage.command(["ask", QUESTION, ...withClaude(), "--json"])).json();
  expect(answer[1]).toMatchObject({
    text: expect.stringContaining("fifteen euros"),
    citations: [{ source: "support/chargeback.md", startLine: 5, url: "https://docs.test/support/chargeback.md#L5" }],
  });
  expect(spentUsd).toBeCloseTo(stage.fake.billUsd(), 7);
  expect(JSON.stringify(stage.fake.requests[0].body.system)).toContain("[[billing");

  const { answers, tally } = await stage.ask([QUESTION, "Is it free?"]);
  expect([answers[0].claims.length, answers[1], tally.failed.length]).toEqual([2, undefined, 1]);
  expect(stage.turns("answer", QUESTION)).toHaveLength(3);
  expect((await stage.ask(["Is it free?"])).tally).toMatchObject({ done: 0, failed: [{}], spentUsd: 0 });
  stage.expectSound();
});

test("an interrupted ask keeps what it bought, and can be asked again at once", async () => {
  const stage = await staged(({ turn }) => void (turn === 0 && stage.signal("SIGINT")));
  await stage.buildWithoutModel();
  expect((await stage.command(["ask", QUESTION, ...withClaude()])).status).toBe(3);
  expect((await stage.ask([QUESTION])).answers[0].claims).toHaveLength(2);
  expect(stage.fake.requests).toHaveLength(3);
  stage.expectSound();
});

test("a killed ask does not keep its question from being asked again", async () => {
  const stage = await staged(async () => void (await stage.kill()));
  await stage.buildWithoutModel();
  expect((await stage.command(["ask", QUESTION, ...withClaude()])).signal).toBe("SIGKILL");
  expect((await stage.ask([QUESTION])).tally).toMatchObject({ done: 1, failed: [] });
});

test("a build that starts while a question is being answered does not take it away", async () => {
  const stage = await staged(async ({ turn }) => void (turn === 0 && (await stage.buildWithoutModel())));
  await stage.buildWithoutModel();
  expect((await stage.ask([QUESTION])).tally).toMatchObject({ done: 1, failed: [] });
});

test("eval --agent claude scores answers and tokens in each mode", async () => {
  const stage = await staged();
  await stage.buildWithoutModel();
  const { answers, spentUsd } = (await stage.command(["eval", questionsFile(), ...withClaude(), "--json"])).json();
  // The scripted answerer cites only sources, which it cannot read in wiki mode.
  const correct = Object.fromEntries(answers.map((score) => [score.mode, score.correct]));
  expect(correct).toEqual({ wiki: 0, search: 100, both: 100 });
  const [{ inputTokens, outputTokens }] = stage.wiki().status().spend;
  expect(answers.reduce((sum, { meanTokens }) => sum + meanTokens, 0)).toBe(inputTokens + outputTokens);
  expect(spentUsd).toBeCloseTo(stage.fake.billUsd(), 7);
});

test("eval --agent claude with no answer to score against is refused", async () => {
  const scoring = scoreAnswers({ wiki: "unused" }, { budgetUsd: 1 }, [{ question: QUESTION, gold: ["a.md"] }]);
  await expect(scoring).rejects.toThrow("nothing to score");
});

test("dream --rounds --eval publishes and scores each round, and every round has questions to pose", async () => {
  const stage = await staged(({ kind }) => (kind === "questions" ? submitting({ questions: [] }) : undefined));
  await stage.buildWithoutModel();
  const args = ["dream", "--rounds", "3", "--eval", questionsFile(), ...withClaude(), "--threads", "1", "--json"];
  const { status, json } = await stage.command(args);
  const { scores, agents } = json();
  expect([status, agents.remaining, scores.map(({ round }) => round)]).toEqual([0, [], [1, 2, 3]]);
  expect(stage.turns("questions")).toHaveLength(3);
  expect(scores[0]).toMatchObject({ version: 2, modes: [{}, {}, { recallAt5: 100 }] });
  expect(scores[0].spentUsd).toBeLessThan(scores[1].spentUsd);
  expect(scores[2].spentUsd).toBeCloseTo(stage.fake.billUsd(), 7);
  expect(visibleFiles(stage.folder)["topics/payout.md"]).toContain(OWN_WORDS);
  stage.expectSound();
});

test("--dry-run sends and publishes nothing, and prices the work that a real run then does", async () => {
  const stage = await staged(() => apiError(401, "authentication_error", "Not to be called"));
  const { status, json } = await stage.command(["build", stage.corpus, "--dry-run", "--threads", "1", "--json"]);
  const tasks = Object.fromEntries(json().work.map((it) => [it.kind, it.tasks]));
  expect([status, tasks, stage.fake.requests]).toEqual([0, { plan: 1, write: 5, front: 1, review: 5 }, []]);
  expect(json().usd).toBeGreaterThan(0);
  expect(fs.existsSync(stage.folder)).toBe(false);

  stage.fake.script = model();
  expect(await stage.build()).toMatchObject({ version: 1, agents: { done: WHOLE_BUILD.tasks } });
  expect(stage.pagesBy(WRITER)).toEqual(TOPICS);
});

test("nothing is spent without a budget, or on a model whose price is not known", async () => {
  const prices = { "local-model": { input: 3, output: 7, cacheRead: 3 } };
  const stage = await staged(undefined, HANDBOOK, { prices });
  const build = (...flags: string[]) => stage.command(["build", stage.corpus, "--threads", "1", ...flags]);
  const unbounded = await build("--agent", "claude");
  expect([unbounded.status, unbounded.stderr]).toEqual([2, expect.stringContaining("--budget")]);
  await expect(stage.build({ budgetUsd: Number.NaN })).rejects.toThrow("budget");
  await expect(stage.build({ model: "local-model" })).rejects.toThrow("--price");
  expect(stage.fake.requests).toEqual([]);

  expect((await build(...withClaude(), "--model", "local-model", "--price", "3,7")).status).toBe(0);
  expect(stage.pagesBy("local-model")).toEqual(TOPICS);
  stage.expectSound();
});
