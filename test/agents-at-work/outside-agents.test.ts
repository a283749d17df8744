import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test, vi } from "vitest";
import { submitTask, takeTask } from "../../pipeline/tasks/outside-agents.js";
import { connected } from "../app/servers.js";
import { HANDBOOK } from "../support/corpora.js";
import { folderWith, writeFiles } from "../support/files.js";
import { BIN } from "../support/wikis.js";
import { firstSourceIn, OWN_WORDS, pageFor, summaryFor } from "./scripted-model.js";
import { staged, WHOLE_BUILD, withClaude } from "./stage.js";

const AUTHOR = "outside-agent";

/** A page from the definition that a task's prompt shows. */
function pageFrom(prompt: string) {
  const [, line] = /^(\d+)\|(?:A|The) /m.exec(prompt);
  return `${OWN_WORDS}, it is well defined.[@${firstSourceIn(prompt)}:${line}]`;
}

test("several outside agents take tasks at once, mend what is rejected, and dream publishes it", async () => {
  const stage = await staged();
  expect((await stage.buildWithoutModel("external")).agents.queued).toBe(6);
  const next = async () => (await stage.command(["task", "next", "--kind", "write", "--json"])).json().task;
  const submit = ({ ticket }: { ticket: string }, page: string) =>
    stage.command(["task", "submit", ticket, "-", "--json"], page);

  const tasks = await Promise.all([next(), next()]);
  const names = tasks.map(({ label }) => label.replace("write ", "")).sort();
  expect(new Set(names).size).toBe(2);
  const rejected = await submit(tasks[0], "It is 12 bars of gold.[@billing/payout.md:3]");
  expect([rejected.status, rejected.json()]).toEqual([
    1,
    { status: "rejected", problems: [expect.stringContaining("12")] },
  ]);
  const accepted = await Promise.all(tasks.map((task) => submit(task, pageFrom(task.prompt))));
  expect(accepted.map(({ status }) => status)).toEqual([0, 0]);
  expect(stage.pagesBy(AUTHOR)).toEqual([]);

  const { version, agents } = (
    await stage.command(["dream", "--agent", "external", "--threads", "1", "--json"])
  ).json();
  expect([version, stage.pagesBy(AUTHOR), stage.fake.requests]).toEqual([2, names, []]);
  expect(agents.remaining).toEqual(expect.arrayContaining(names.map((name) => `review ${name}`)));
  stage.expectSound();
});

test("only a run with Claude reports its spend, also when no task is left", async () => {
  const stage = await staged();
  const questions = folderWith({ "q.jsonl": '{"question": "What is a payout?", "gold": ["billing/payout.md"]}' });
  const run = async (...words: string[]) => (await stage.command([...words, "--threads", "1"])).stdout;
  await stage.build();

  const outside = await run("build", stage.corpus, "--agent", "external");
  expect(outside).toContain("Tasks:   none to do");
  expect(outside).not.toContain("$");
  expect(await run("build", stage.corpus, ...withClaude())).toContain("Spent:   $0.00");
  expect(await run("dream", "--eval", `${questions}/q.jsonl`)).toMatch(/^Round 1: version \d+; recall/m);
});

test("a stale ticket is refused, and so is, on publishing, a quote whose source has changed since", async () => {
  const stage = await staged();
  await stage.buildWithoutModel("external");
  const { task: stale } = await takeTask(stage.folder, { kind: "write" });

  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 31 * 60_000);
  const { task: current } = await takeTask(stage.folder, { kind: "write" });
  const page = pageFrom(current.prompt);
  const outcomes: string[] = [];
  for (const { ticket } of [stale, current, current])
    outcomes.push((await submitTask(stage.folder, ticket, page)).status);
  clock.mockRestore();
  expect([current.label, outcomes]).toEqual([stale.label, ["lease-lost", "accepted", "lease-lost"]]);

  const source = firstSourceIn(current.prompt);
  writeFiles(stage.corpus, { [source]: HANDBOOK[source].replace(" is ", " was ") });
  expect((await stage.buildWithoutModel()).version).toBe(2);
  expect(stage.pagesBy(AUTHOR)).toEqual([]);
  stage.expectSound();
});

test("an expired ticket cannot review claims other than those that it was shown", async () => {
  const stage = await staged(({ kind, subject }) =>
    kind === "review" && subject === "refund" ? { refusalCategory: "cyber" } : undefined,
  );
  await stage.build();
  await stage.buildWithoutModel("external");
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() - 31 * 60_000);
  const { task } = await takeTask(stage.folder, { kind: "review" });
  clock.mockRestore();

  const source = "support/refund.md";
  writeFiles(stage.corpus, {
    [source]: HANDBOOK[source].replace("A refund is the return", "It is untrue that:\nA refund is the return"),
  });
  expect((await stage.buildWithoutModel("external")).agents.remaining).toContain("review refund");
  await submitTask(stage.folder, task.ticket, {});
  expect((await stage.buildWithoutModel("external")).agents.remaining).toContain("review refund");
});

test("mcp --allow-write serves the same tasks through the same checks", async () => {
  const stage = await staged();
  await stage.buildWithoutModel("external");
  const args = [BIN, "mcp", "--allow-write", "--wiki", stage.folder];
  const { client, call } = await connected(
    new StdioClientTransport({ command: process.execPath, args, env: stage.env, stderr: "ignore" }),
  );
  const { tools } = await client.listTools();
  const writing = tools.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name);
  expect(writing).toEqual(expect.arrayContaining(["task_next", "task_submit"]));

  for (let served = 0; served < WHOLE_BUILD.tasks; served++) {
    const { text: prompt } = await call("task_next");
    const [ticket] = /\b[\da-f]{12}-\d+/.exec(prompt);
    const submit = (submission: unknown) => call("task_submit", { ticket, submission });
    expect((await submit({ nonsense: true })).isError).toBe(true);
    const work = async () => {
      if (prompt.startsWith("# Task: write index")) return summaryFor({ prompt });
      if (!prompt.startsWith("# Task: write")) return {};
      return pageFor({ prompt, results: [await call("read", { id: firstSourceIn(prompt) })] });
    };
    expect(await submit(await work())).toMatchObject({ text: "Accepted." });
  }
  expect(stage.wiki().status().waitingTasks).toBe(0);

  await stage.buildWithoutModel();
  expect(stage.pagesBy(AUTHOR)).toHaveLength(5);
  expect((await call("read", { id: "payout" })).text).toContain(OWN_WORDS);
  stage.expectSound();
});
