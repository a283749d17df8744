import { expect, test } from "vitest";
import { visibleFiles } from "../support/files.js";
import { apiError, type Deviation, honestly, model } from "./scripted-model.js";
import { meeting, staged, TOPICS, WRITER, withClaude } from "./stage.js";

/** Every reply costs nearly its worst case: about seven cents on the writer's model. */
const wordily: Deviation = (turn) => ({ ...honestly(turn), outputTokens: turn.request.max_tokens });

test("a kill between storing responses and committing their pages costs nothing more (row 25)", async () => {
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
  expect([stage.fake.billedCalls(), visibleFiles(stage.folder)["topics/payout.md"]]).toEqual([6, undefined]);

  const report = await stage.build({ concurrency: 1 });
  expect(stage.fake.billedCalls()).toBe(uninterrupted.fake.billedCalls());
  expect(report.spentUsd).toBeCloseTo(uninterrupted.fake.billUsd(), 7);
  expect(report.agents.unconfirmedUsd).toBeGreaterThan(0);
  const markdown = ({ wiki }: typeof stage) =>
    wiki()
      .pages()
      .map((page) => page.markdown);
  expect(markdown(stage)).toEqual(markdown(uninterrupted));
  stage.expectSound();
});

test("the cap holds across threads and a kill, and the run after it has its own budget (row 27)", async () => {
  const twoWriters = meeting(2);
  const stage = await staged(async (turn) => {
    if (turn.kind === "write") await twoWriters().then(stage.kill);
    return wordily(turn);
  });
  const args = ["build", stage.corpus, ...withClaude(0.8), "--threads", "2", "--json"];
  expect((await stage.command(args)).signal).toBe("SIGKILL");
  expect(stage.fake.peakConcurrency()).toBeGreaterThan(1);

  stage.fake.script = model(wordily);
  const resumed = await stage.command(args);
  const { spentUsd, agents, version } = resumed.json();
  expect([resumed.status, version, agents.stop.cause]).toEqual([3, 1, "budget"]);
  const bill = stage.fake.billUsd();
  expect(bill).toBeLessThanOrEqual(0.8);
  expect(bill).toBeGreaterThan(spentUsd + 0.1);
  expect(bill).toBeLessThanOrEqual(spentUsd + agents.unconfirmedUsd);

  const written = stage.pagesBy(WRITER);
  const left = TOPICS.filter((name) => !written.includes(name)).map((name) => `write ${name}`);
  expect(Math.min(written.length, left.length)).toBeGreaterThan(0);
  expect(agents.remaining).toEqual(expect.arrayContaining(left));
  expect(stage.wiki().check()).toEqual([]);

  const next = await stage.build({ budgetUsd: 0.8 });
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

test("batches cost half, and one that was submitted before a kill is collected, not bought again", async () => {
  const stage = await staged(async ({ kind }) => {
    if (kind === "write") stage.fake.holdBatches = true;
    return undefined;
  });
  const killed = stage.command(["build", stage.corpus, ...withClaude(), "--batch-api", "--threads", "1"]);
  // A client asks after a batch only once it has put it on record.
  await expect.poll(() => stage.fake.batches[1]?.polls, { timeout: 60_000 }).toBeGreaterThan(0);
  await stage.kill();
  expect((await killed).signal).toBe("SIGKILL");

  stage.fake.script = model();
  stage.fake.holdBatches = false;
  const report = await stage.build({ batchApi: true });
  expect(stage.fake.batches.map(({ size }) => size)).toEqual([3, 5, 5, 5]);
  expect(stage.fake.requests.every(({ viaBatch }) => viaBatch)).toBe(true);
  expect(report.agents).toMatchObject({ failed: [], remaining: [], unconfirmedUsd: 0 });
  expect(report.spentUsd).toBeCloseTo(stage.fake.billUsd(), 7);
  expect(stage.pagesBy(WRITER)).toEqual(TOPICS);
  stage.expectSound();

  // Even with all of its input written to the cache, the list price would be twice this.
  const { usd, inputTokens, outputTokens } = stage.wiki().status().spend.at(-1);
  expect(usd).toBeLessThanOrEqual((1.25 * 2 * inputTokens + 10 * outputTokens) / 1e6 / 2);
});

test("batches keep within the cap, and a request that errored is unpaid and taken up by the next run", async () => {
  const stage = await staged((turn) =>
    turn.subject === "billing" ? apiError(500, "api_error", "Internal error") : wordily(turn),
  );
  const { agents } = await stage.build({ batchApi: true, budgetUsd: 0.3 });
  expect(agents).toMatchObject({ stop: { cause: "budget" }, failed: [{ task: "plan billing", canResume: true }] });
  expect(stage.fake.billUsd()).toBeLessThanOrEqual(0.3);
  expect(stage.pagesBy(WRITER).length).toBeGreaterThan(0);

  stage.fake.script = model();
  expect((await stage.build()).agents).toMatchObject({ stop: null, failed: [], remaining: [] });
  expect(stage.turns("write")).toHaveLength(10);
  stage.expectSound();
});
