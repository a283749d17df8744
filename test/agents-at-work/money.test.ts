import { expect, test } from "vitest";
import { submitTask, takeTask } from "../../pipeline/tasks/outside-agents.js";
import { visibleFiles } from "../support/files.js";
import { apiError, honestly, model, wordily } from "./scripted-model.js";
import { meeting, sharedThread, staged, TOPICS, WRITER, withClaude } from "./stage.js";

test("a kill between storing responses and committing their pages costs nothing more", async () => {
  const uninterrupted = await staged();
  await uninterrupted.build({ concurrency: 1 });

  const stage = await staged(async ({ kind }) => {
    // One writer has finished, and the second is in the middle of its conversation.
    if (kind !== "write" || stage.turns("write").length !== 4) return undefined;
    await stage.kill();
    return apiError(500, "api_error", "Never read");
  });
  const args = ["build", stage.corpus, ...withClaude(), "--concurrency", "1", "--threads", "1"];
  expect((await stage.command(args)).signal).toBe("SIGKILL");
  expect([stage.fake.billedCalls(), visibleFiles(stage.folder)["topics/payout.md"]]).toEqual([4, undefined]);

  const report = await stage.build({ concurrency: 1 });
  expect(stage.fake.billedCalls()).toBe(uninterrupted.fake.billedCalls());
  expect(report.spentUsd).toBeCloseTo(stage.fake.billUsd(), 7);
  expect(report.agents.unconfirmedUsd).toBeGreaterThan(0);
  const markdown = ({ wiki }: typeof stage) =>
    wiki()
      .pages()
      .map((page) => page.markdown);
  expect(markdown(stage)).toEqual(markdown(uninterrupted));
  stage.expectSound();
});

test("a response is stored with its cost, before anything is done about it", async () => {
  const stage = await staged();
  const callTool = () => Promise.reject(new Error("crashed"));
  const crashing = { ...sharedThread, run: (task, host) => sharedThread.run(task, host && { ...host, callTool }) };
  await expect(stage.build({ concurrency: 1 }, {}, crashing)).rejects.toThrow("crashed");
  expect(stage.fake.billedCalls()).toBe(1);
  await stage.build();
  expect(stage.turns("plan")).toHaveLength(1);
  stage.expectSound();
});

test("the cap holds across threads and a kill, and the run after it has its own budget", async () => {
  const twoWriters = meeting(2);
  const stage = await staged(async (turn) => {
    if (turn.kind === "write") await twoWriters().then(stage.kill);
    return wordily(turn);
  });
  const args = ["build", stage.corpus, ...withClaude(2), "--threads", "2", "--json"];
  expect((await stage.command(args)).signal).toBe("SIGKILL");
  expect(stage.fake.peakConcurrency()).toBeGreaterThan(1);

  stage.fake.script = model(wordily);
  const resumed = await stage.command(args);
  const { spentUsd, agents, version } = resumed.json();
  expect([resumed.status, version, agents.stop.cause]).toEqual([3, 1, "budget"]);
  const bill = stage.fake.billUsd();
  expect(bill).toBeLessThanOrEqual(2);
  expect(bill).toBeGreaterThan(spentUsd + 0.1);
  expect(bill).toBeLessThanOrEqual(spentUsd + agents.unconfirmedUsd);

  const written = stage.pagesBy(WRITER);
  const left = TOPICS.filter((name) => !written.includes(name)).map((name) => `write ${name}`);
  expect(Math.min(written.length, left.length)).toBeGreaterThan(0);
  expect(agents.remaining).toEqual(expect.arrayContaining(left));
  expect(stage.wiki().check()).toEqual([]);

  const next = await stage.build({ budgetUsd: 3 });
  expect(next.agents).toMatchObject({ stop: null, remaining: [], unconfirmedUsd: 0 });
  expect(next.spentUsd).toBeCloseTo(stage.fake.billUsd() - bill, 7);
  expect(stage.pagesBy(WRITER)).toEqual(TOPICS);
});

test("a budget too small for one call sends nothing, and still gives a wiki", async () => {
  const stage = await staged();
  const { status, stdout } = await stage.command(["build", stage.corpus, ...withClaude(0.01), "--threads", "1"]);
  expect([status, stage.fake.requests, stage.pagesBy("extractive")]).toEqual([3, [], TOPICS]);
  expect(stdout).toContain("write payout");
});

test.for([{}, { input_tokens: 0, output_tokens: 0 }])(
  "the cap holds behind a gateway that reports its usage as %j",
  async (reportedUsage) => {
    const stage = await staged((turn) => ({ ...honestly(turn), outputTokens: 6000, reportedUsage }));
    const { agents, spentUsd } = await stage.build({ budgetUsd: 1 });
    expect(agents).toMatchObject({ stop: { cause: "budget" }, failed: [] });
    expect(agents.done).toBeGreaterThan(0);
    expect(stage.fake.billUsd()).toBeLessThanOrEqual(spentUsd);
    expect(spentUsd).toBeLessThanOrEqual(1);
  },
);

test("questions that are interrupted resume under the same cap", async () => {
  const interrupt = new AbortController();
  const stage = await staged((turn) => {
    if (turn.turn === 1) interrupt.abort();
    return wordily(turn);
  });
  await stage.buildWithoutModel();
  const ask = (signal?: AbortSignal) => stage.ask(["What is a payout?"], { budgetUsd: 0.19 }, signal);
  await expect(ask(interrupt.signal)).rejects.toThrow("aborted");
  expect((await ask()).tally.stop.cause).toBe("budget");
  expect(stage.fake.billUsd()).toBeLessThanOrEqual(0.19);
  expect((await ask()).tally).toMatchObject({ done: 1, stop: null });
});

test("a task that an outside agent finishes while it waits its turn is not bought", async () => {
  const stage = await staged(async ({ kind }) => {
    if (kind !== "write") return undefined;
    stage.fake.script = model();
    for (;;) {
      const { task } = await takeTask(stage.folder, { kind });
      if (!task) return undefined;
      await submitTask(stage.folder, task.ticket, "Money moves.[@billing/payout.md:3]");
    }
  });
  await stage.buildWithoutModel("external");
  expect((await stage.build({ concurrency: 1 })).agents).toMatchObject({ failed: [], remaining: [] });
  expect([stage.turns("write").length, stage.pagesBy(WRITER).length]).toEqual([2, 1]);
  expect(stage.pagesBy("outside-agent")).toHaveLength(4);
});
