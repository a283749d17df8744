import fs from "node:fs";
import path from "node:path";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterEach, describe, expect, test, vi } from "vitest";
import { isHeldBack } from "../../agents/results/questions.js";
import { startExpiring } from "../../app/asked/keep-questions.js";
import { askedQuestions } from "../../app/asked/summary.js";
import { asked } from "../../app/index.js";
import { MASK } from "../../corpus-adapters/masking/mask.js";
import { dreamRounds } from "../../pipeline/dream-rounds.js";
import { tryQuestion } from "../../pipeline/evaluation/question-result.js";
import { readQuestions } from "../../pipeline/evaluation/questions.js";
import { purge } from "../../pipeline/upkeep/purge.js";
import { fullDays, MAX_BYTES_PER_DAY } from "../../wiki/asked/asked-log.js";
import { connected, inProcess } from "../app/servers.js";
import { take } from "../core/writer.js";
import { HANDBOOK } from "../support/corpora.js";
import { GITHUB_TOKEN } from "../support/credentials.js";
import { folderWith } from "../support/files.js";
import { copyOf, filesHolding, nightly, reading } from "../support/nights.js";
import { BIN, dreamwiki } from "../support/wikis.js";

const FEE = "What fee does a chargeback carry?";
const TIMING = "When does a payout leave?";
const OFF_TOPIC = "Which zeppelins fly to Kathmandu?";
const DAY_MS = 86_400_000;

const { folder: pristine, corpus } = await nightly(HANDBOOK, { keepQuestionsDays: 7 });
afterEach(() => vi.useRealTimers());

function server() {
  const folder = copyOf(pristine);
  const request = inProcess(folder);
  const settingsFile = path.join(folder, "dreamwiki.json");
  const settings = fs.readFileSync(settingsFile, "utf8");
  return {
    folder,
    request,
    search: (q: string, more = "") => request(`/api/search?q=${encodeURIComponent(q)}${more}`),
    feedback: (body: object) =>
      request("/api/feedback", {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(body),
      }),
    setDays: (days: string) => fs.writeFileSync(settingsFile, settings.replace('"keepQuestionsDays": 7', days)),
    questions: () => askedQuestions(folder).map(({ question }) => question),
  };
}

test("by default nothing is kept, and there is no feedback to give", async () => {
  const { folder, search, feedback, request, setDays } = server();
  setDays('"sourcePages": false');
  expect((await search(OFF_TOPIC)).status).toBe(200);
  expect((await feedback({ question: OFF_TOPIC, helpful: false })).status).toBe(404);
  expect(filesHolding(folder, "zeppelins")).toEqual([]);

  const fetch = (_: unknown, init?: RequestInit) =>
    request("/mcp", { ...init, headers: Object.fromEntries(new Headers(init?.headers)) });
  const { client, call } = await connected(
    new StreamableHTTPClientTransport(new URL("http://localhost/mcp"), { fetch }),
  );
  const names = async () => (await client.listTools()).tools.map(({ name }) => name);
  expect(await names()).not.toContain("feedback");
  setDays('"keepQuestionsDays": 1');
  expect(await names()).toContain("feedback");
  await call("search", { query: OFF_TOPIC });
  await call("feedback", { question: OFF_TOPIC, helpful: false });
  expect(askedQuestions(folder)).toMatchObject([{ question: OFF_TOPIC, times: 1, unhelpful: 1 }]);
});

describe("what was asked", async () => {
  const { folder, search, feedback } = server();
  for (const question of [FEE, "what fee does a  chargeback carry", TIMING, OFF_TOPIC, "?"]) await search(question);
  await search(FEE, "&under=ledger");
  await feedback({ question: TIMING, helpful: false, sources: ["billing/payout.md:7"], answer: "two working days" });
  const out = path.join(folderWith(), "asked.jsonl");

  test("is listed with the missed first, and written as a file for eval", async () => {
    const { stdout } = dreamwiki("asked", "--out", out, "--wiki", folder);
    expect(stdout).toMatch(
      /3 questions in the last 7 days, asked 5 times; 2 missed.\n +1× +missed +covered +When.*\n.*1 not\n.*billing\/payout.md\n +1× +missed +not covered +Which.*\n.*zeppelins.*\n +3× +covered +What fee/i,
    );
    expect(asked({ wiki: folder, missed: true, limit: 1 })).toMatchObject({
      missed: 2,
      questions: [{ question: TIMING }],
    });
    const questions = readQuestions(out);
    expect(questions).toMatchObject([
      { question: TIMING, gold: ["billing/payout.md"], answer: "two working days" },
      { question: OFF_TOPIC, coverage: "covered" },
      { question: FEE, coverage: "covered" },
    ]);
    const scores = await reading(folder, (wiki) =>
      questions.map((it) => tryQuestion(wiki, it, { maxTokens: 3000 }).score),
    );
    expect(scores).toEqual([1, 0, 1]);
  });

  test("is not written over a file, nor into the corpus", () => {
    expect(dreamwiki("asked", "--out", out, "--wiki", folder).stderr).toContain("pass --force");
    expect(dreamwiki("asked", "--out", path.join(corpus, "q.jsonl"), "--wiki", folder).stderr).toContain("outside");
  });

  test("reaches a dream's task, and no file that is committed", async () => {
    const questions = readQuestions(out);
    const [missed, offTopic] = ["moor", "land", "refuel", "winter", "turn"]
      .map((verb) => `Where do zeppelins ${verb}?`)
      .filter((question) => !isHeldBack({ question, answer: [], sources: [] }));
    const given = [
      ...questions,
      { ...questions[1], question: missed },
      { ...questions[1], question: offTopic, coverage: "not covered" },
    ];
    await dreamRounds({ wiki: folder, threads: 1, agent: "external", questions: given });
    const { prompt } = await take(folder, { kind: "mend" });
    expect(prompt).toContain(missed);
    expect(prompt).not.toContain(offTopic);
    for (const file of filesHolding(folder, "zeppelins")) expect(file).toMatch(/^\.dreamwiki.asked/);
  });
});

test("an agent on standard input gives feedback without --allow-write", async () => {
  const { folder } = server();
  const transport = new StdioClientTransport({ command: process.execPath, args: [BIN, "mcp", "--wiki", folder] });
  const { call } = await connected(transport);
  await call("search", { query: FEE });
  expect(await call("feedback", { question: FEE, helpful: true, sources: ["nowhere.md"] })).toMatchObject({
    isError: true,
  });
  await call("feedback", { question: FEE, helpful: true });
  expect(askedQuestions(folder)).toMatchObject([{ times: 1, helpful: 1, isMissed: false }]);
});

test("a secret is masked before it is written, even where the question is cut", async () => {
  const { folder, search, feedback, questions } = server();
  await search(`Why is ${GITHUB_TOKEN} refused?`);
  await search(`${"payout ".repeat(68)}${GITHUB_TOKEN}`);
  await feedback({ question: FEE, helpful: false, answer: GITHUB_TOKEN, comment: `I sent ${GITHUB_TOKEN}` });
  expect(questions()).toContain(`Why is ${MASK} refused?`);
  expect(filesHolding(folder, GITHUB_TOKEN.slice(4, 14).toLowerCase())).toEqual([]);
});

test("a purge takes the questions that a source answered, and those that hold a text", async () => {
  const { folder, search, feedback, questions } = server();
  for (const question of ["fifteen euros", "treasurer", "Is Ada Quillfeather a merchant?", OFF_TOPIC])
    await search(question);
  await feedback({ question: "Fifteen euros?", helpful: true });
  await feedback({ question: OFF_TOPIC, helpful: false, comment: "ADA QUILLFEATHER wanted it" });
  expect((await purge({ wiki: folder, path: "support/chargeback.md" })).remaining).toEqual([]);
  expect(filesHolding(folder, "fifteen")).toEqual([]);
  expect((await purge({ wiki: folder, text: "Ada Quillfeather" })).remaining).toEqual([]);
  expect(questions()).toEqual(["treasurer"]);

  await search("Who is ada quillfeather?");
  expect([questions().length, filesHolding(folder, "quillfeather")]).toEqual([2, []]);
});

test("questions go when their time is up or the setting is off, but not for a slip in the settings", async () => {
  const { folder, search, setDays, questions } = server();
  vi.useFakeTimers({ toFake: ["Date", "setInterval", "clearInterval"], now: new Date("2030-03-01T00:00:00Z") });
  await search(OFF_TOPIC);
  vi.setSystemTime(Date.now() + 7 * DAY_MS - 1000);
  await search(FEE);
  const stop = startExpiring([folder]);
  const aMinuteOn = () => vi.advanceTimersByTime(60_000) && questions();
  expect(questions()).toEqual([OFF_TOPIC, FEE]);
  expect(aMinuteOn()).toEqual([FEE]);
  setDays('"keepQuestionDays": 7');
  expect([(await search(TIMING)).status, aMinuteOn()]).toEqual([200, [FEE]]);
  setDays('"keepQuestionsDays": 0');
  expect(aMinuteOn()).toEqual([]);
  stop();
});

test("a line that was cut short costs only itself, and a full day no search", async () => {
  const { folder, search, feedback, questions } = server();
  await search(FEE);
  const [file] = filesHolding(folder, FEE.toLowerCase()).map((name) => path.join(folder, name));
  fs.appendFileSync(file, '\n{"type":"sea');
  await search(TIMING);
  fs.appendFileSync(file, " ".repeat(MAX_BYTES_PER_DAY));
  const statuses = [(await search(OFF_TOPIC)).status, (await feedback({ question: FEE, helpful: true })).status];
  expect([statuses, questions(), fullDays(folder).length]).toEqual([[200, 400], [FEE, TIMING], 1]);
});
