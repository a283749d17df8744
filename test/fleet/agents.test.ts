import os from "node:os";
import path from "node:path";
import { expect } from "vitest";
import { TASK_KINDS } from "../../agents/tasks/kinds.js";
import { build, type ClaudeOptions, note } from "../../app/index.js";
import { dreamRounds } from "../../pipeline/dream-rounds.js";
import { readChecks } from "../../pipeline/evaluation/questions.js";
import { answerQuestions } from "../../pipeline/models/answers.js";
import { resolveWorkers } from "../../pipeline/options/run-options.js";
import { tune } from "../../pipeline/tuning/tune.js";
import {
  apiError,
  calling,
  type Deviation,
  honestly,
  submitting,
  summaryFor,
  writing,
} from "../agents-at-work/scripted-model.js";
import { meeting, staged, TOPICS, WHOLE_BUILD, WRITER } from "../agents-at-work/stage.js";
import { folderWith, writeFiles } from "../support/files.js";
import { startRedis, testWithRedis as test } from "../support/redis.js";
import { LEASE_MS, launch } from "./fleet.js";

const COORDINATORS_KEY = "a-key-that-the-api-refuses";

/** Only the workers have a key that works. */
async function stagedOnFleet(deviation: Deviation) {
  const [stage, redis] = await Promise.all([staged(deviation), startRedis()]);
  const env = { ANTHROPIC_BASE_URL: stage.fake.baseURL, ANTHROPIC_API_KEY: stage.fake.apiKey };
  return {
    ...stage,
    redis,
    worker: (ANTHROPIC_API_KEY = env.ANTHROPIC_API_KEY) =>
      launch(["worker", "--redis", redis.url, "--threads", "1"], { env: { ...env, ANTHROPIC_API_KEY } }),
    build: (options: Partial<ClaudeOptions>) =>
      stage.build(
        { ...options, connection: { apiKey: COORDINATORS_KEY } },
        {},
        resolveWorkers({ wiki: stage.folder, redis: { url: redis.url, leaseMs: LEASE_MS } }).executor,
      ),
  };
}

const OUTLINE = {
  add: [
    { title: "Reversals", table: { rows: { sources: ["support/"] }, columns: ["Meaning", "Fee"] } },
    { title: "How money moves", brief: "From a payment to the bank.", overview: true },
  ],
  // Two pages of one title, which nobody writes, ask for a merge.
  rename: [{ page: "fern", title: "Chargeback" }],
};
const ROWS = `| # | Meaning | Fee |
| --- | --- | --- |
| 1 | Forced by the bank[@support/chargeback.md:3] | 15 euros[@support/chargeback.md:5] |
| 2 | Money back to the card[@support/refund.md:3] | not found |`;

const everyKind: Deviation = (turn) => {
  const { kind, subject } = turn;
  if (kind === "plan") return submitting(OUTLINE);
  if (kind === "rows") return writing(ROWS);
  if (kind === "overview")
    return writing(`Merchants are paid by transfer.[@billing/payout.md:3]\n\n${summaryFor(turn)}`);
  if (kind === "write" && subject !== "payout") return writing("---\nskip: The quotes say it all.\n---");
  if (kind === "note") return submitting({ verdict: "unsupported" });
  if (kind === "lessons") return submitting({ lessons: [] });
  if (kind === "questions") return submitting({ questions: [] });
  return kind === "reflect" ? submitting({ instructions: "Quote fees." }) : undefined;
};

test("a worker does every kind of task, and the rows that it fills make a table", async () => {
  const stage = await stagedOnFleet(everyKind);
  const depots = Array.from({ length: 8 }, (_, at) => ({
    depot: `depot${at}`,
    keeper: `keeper${at}`,
    file: `log/${at}.txt`,
  }));
  writeFiles(stage.corpus, {
    ...Object.fromEntries(depots.map(({ file, depot, keeper }) => [file, `ask ${keeper}, who keeps ${depot}\n`])),
    "garden/fern.md":
      "# Fern\n\nA fern is a shade plant with fronds and spores.\n\nEvery fern likes damp soil under tall trees.\n",
    "garden/spring.md": "# Spring\n\nGardeners divide each [fern](fern.md) when its shoots uncurl.\n",
    "sessions/monday.jsonl": ["user", "assistant", "user"]
      .map((role) => JSON.stringify({ role, content: "Never edit a migration once it has shipped." }))
      .join("\n"),
  });
  await note({ wiki: stage.folder, text: "A payout is never sent on a Sunday." });
  stage.worker();
  const claude = { budgetUsd: 5, connection: { apiKey: COORDINATORS_KEY, baseURL: stage.fake.baseURL } };
  const run = { wiki: stage.folder, redis: stage.redis.url, agent: { claude } };

  // Lessons are drawn only where the roots have names.
  const roots = ["billing", "support", "log", "garden", "sessions"].map((name) => [
    name,
    path.join(stage.corpus, name),
  ]);
  const built = await build({ ...run, corpus: Object.fromEntries(roots) });
  expect(stage.page("reversals").markdown).toMatch(/chargeback.*15 euros.*\n.*refund.*Not found/);
  // Agents pose questions only while none is left to mend.
  const posed = await dreamRounds(run);
  const questions = depots.map(({ file, depot, keeper }) => ({
    question: `Who keeps ${depot}?`,
    answer: keeper,
    gold: [file],
  }));
  const dreamt = await dreamRounds({ ...run, questions });
  const facts = depots.map(({ file, depot, keeper }) =>
    JSON.stringify({ fact: `ask ${keeper}, who keeps ${depot}`, source: file }),
  );
  const checks = readChecks(path.join(folderWith({ "checks.jsonl": facts.join("\n") }), "checks.jsonl"));
  const tuned = await tune({ ...run, checks, rounds: 1 });
  const { answers } = await answerQuestions(run, claude, [{ question: "What is a chargeback?", mode: "both" }]);

  for (const { agents } of [built, posed, dreamt, tuned]) expect(agents).toMatchObject({ failed: [], stop: null });
  expect(answers[0].claims).not.toEqual([]);
  expect(new Set(stage.turns().map(({ kind }) => kind))).toEqual(new Set(TASK_KINDS.map(({ name }) => name)));
  stage.expectSound();
});

test("the budget holds across two workers, also when one is killed with calls in flight", async () => {
  // A thread holds four agents, so five at once are on both workers.
  const allWriters = meeting(TOPICS.length);
  const stage = await stagedOnFleet(async (turn) => {
    if (turn.kind !== "write") return undefined;
    await allWriters();
    workers[0].signal("SIGKILL");
    await workers[0].ended;
    // These writers would go on spending far past the cap.
    return { ...calling("search", { query: turn.subject }), outputTokens: turn.request.max_tokens };
  });
  const commands = await stage.redis.traffic();
  const workers = [stage.worker(), stage.worker()];
  const { agents, spentUsd } = await stage.build({ budgetUsd: 3 });

  const bill = stage.fake.billUsd();
  expect([agents.stop.cause, stage.fake.peakConcurrency()]).toEqual(["budget", TOPICS.length]);
  expect(bill).toBeLessThanOrEqual(3);
  expect(bill).toBeGreaterThan(2.4);
  // What the killed worker bought was never reported, and stays set aside.
  expect(bill).toBeGreaterThan(spentUsd);
  expect(bill).toBeLessThanOrEqual(spentUsd + agents.unconfirmedUsd);
  expect([stage.wiki().check(), stage.fake.rejections]).toEqual([[], []]);

  expect(commands.some((command) => command.includes("retryDelayMs"))).toBe(true);
  const secrets = [COORDINATORS_KEY, stage.fake.apiKey, stage.fake.baseURL];
  expect(secrets.filter((secret) => commands.some((command) => command.includes(secret)))).toEqual([]);
});

test("agents go on from their stored conversations when Redis restarts empty", async () => {
  let hasRestarted = false;
  const stage = await stagedOnFleet(async (turn) => {
    if (hasRestarted || turn.kind !== "write" || turn.turn === 0) return honestly(turn);
    hasRestarted = true;
    await stage.redis.kill();
    await stage.redis.start();
    return apiError(500, "api_error", "Never billed");
  });
  stage.worker();
  const { agents } = await stage.build({ concurrency: 1 });
  expect(agents).toMatchObject({ done: WHOLE_BUILD.tasks, failed: [], remaining: [], stop: null });
  expect([hasRestarted, stage.pagesBy(WRITER), stage.fake.billedCalls()]).toEqual([true, TOPICS, WHOLE_BUILD.calls]);
  stage.expectSound();
});

test("an agent's task that kills three workers is set aside, and the others are done", async () => {
  const stage = await stagedOnFleet(async ({ kind, subject }) => {
    if (kind !== "write" || subject !== "refund") return undefined;
    worker.signal("SIGKILL");
    await worker.ended;
    worker = stage.worker();
    return apiError(500, "api_error", "Never billed");
  });
  let worker = stage.worker();
  const { agents } = await stage.build({ concurrency: 1 });
  expect(agents.failed).toEqual([
    { task: "write refund", reason: expect.stringContaining("killed 3 workers"), canResume: true },
  ]);
  expect(stage.pagesBy(WRITER)).toEqual(TOPICS.filter((name) => name !== "refund"));
  stage.expectSound();
});

test.for([
  ["refused", "a-revoked-key", "the API answered 401"],
  ["missing", "", "no usable API key was found"],
])("a worker whose key is %s is named", async ([, key, cause]) => {
  const stage = await stagedOnFleet(honestly);
  stage.worker(key);
  const { agents } = await stage.build({});
  expect(agents.stop?.message.replace(/:\d+,/, ":PID,")).toContain(`on the worker ${os.hostname()}:PID, ${cause}`);
  expect([stage.fake.billUsd(), agents.unconfirmedUsd]).toEqual([0, 0]);
});
