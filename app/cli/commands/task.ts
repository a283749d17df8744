import path from "node:path";
import type { Command } from "commander";
import type { Assigned, TaskChoice } from "../../../pipeline/tasks/outside-agents.js";
import { counted } from "../../../wiki/page/phrasebook.js";
import { describeRoundScore } from "../agent-summary.js";
import { suggestedCommand } from "../build-summary.js";
import type { CommonOptions } from "../options.js";
import { addCommand, wholeNumber } from "../options.js";
import { EXIT, print, printJson, warn } from "../terminal.js";

const AUTHOR_HELP = 'who wrote it, as pages will say: a model, or "person" (default: outside-agent)';

interface RunFlags extends CommonOptions {
  jobs: number;
  maxTasks: number;
  minutes: number;
  author?: string;
  promote: boolean;
}

export function addTaskCommand(program: Command): void {
  const task = program.command("task").description("take and finish tasks as an outside agent, after --agent external");
  addCommand(task, "next", "lease the next task, and print all that it takes to do it")
    .option("--kind <kind>", "only a task of this kind, such as plan, write, rows or review")
    .option("--page <name>", "the task of writing this page, whether or not it is in the queue")
    .action(async ({ wiki, json, kind, page }: CommonOptions & TaskChoice, command: Command) => {
      const { describeTask, noTaskLeft, takeTask, TASK_KINDS } = await loadTaskCode();
      const kinds = TASK_KINDS.map(({ name }) => name);
      if (kind !== undefined && !kinds.includes(kind))
        command.error(`error: --kind must be one of ${kinds.join(", ")}`);
      const { task: assigned, queued } = await takeTask(path.resolve(wiki), { kind, page });
      if (json) printJson({ task: assigned ?? null, queued });
      else
        print(
          assigned
            ? describeTask(assigned, `${howToExplore(wiki)}\n${howToSubmit(assigned, wiki)}`)
            : noTaskLeft(queued),
        );
    });

  addCommand(task, "submit", 'check and hand in a task; "dream" then publishes it')
    .argument("<ticket>")
    .argument("<file>", "the page as Markdown, any other submission as JSON, or - for standard input")
    .option("--author <name>", AUTHOR_HELP)
    .action(async (ticket: string, file: string, { wiki, json, author }: CommonOptions & { author?: string }) => {
      const [{ describeOutcome, submitTask }, { readInput }] = await Promise.all([
        loadTaskCode(),
        import("../../../pipeline/options/read-input.js"),
      ]);
      const outcome = await submitTask(
        path.resolve(wiki),
        ticket,
        readInput(file),
        author ?? process.env.DREAMWIKI_AUTHOR,
      );
      if (json) printJson(outcome);
      else print(describeOutcome(outcome));
      if (outcome.status !== "accepted") process.exitCode = EXIT.failed;
    });

  addCommand(task, "show", "print a page as it was last handed in, published or not, ready to be edited and submitted")
    .argument("<page>")
    .action(async (page: string, { wiki, json }: CommonOptions) => {
      const markdown = await (await loadTaskCode()).showPage(wiki, page, true);
      if (json) printJson({ markdown });
      else print(markdown.trimEnd());
    });

  addCommand(task, "run", "have a program of yours do the tasks, several at a time, and publish its work")
    .argument("<command...>", "after --, a program that reads a task on standard input, such as: claude -p")
    .option("--jobs <n>", "how many at a time", wholeNumber(1, 64), 3)
    .option("--max-tasks <n>", "the most tasks to start", wholeNumber(1), 50)
    .option("--minutes <n>", "how long the program may take over one", wholeNumber(1), 30)
    .option("--author <name>", AUTHOR_HELP)
    .option("--no-promote", "leave the new version for review; readers keep the live one")
    .action(drainQueue);
}

async function drainQueue([program = "", ...words]: string[], flags: RunFlags): Promise<void> {
  const { wiki, json, jobs, maxTasks, minutes, author, promote } = flags;
  const [{ describeTask, withNewestVersion }, { runTasks }, { dreamRounds }, { interruptible }] = await Promise.all([
    loadTaskCode(),
    import("../../task-runner.js"),
    import("../../../pipeline/dream-rounds.js"),
    import("../interruptible.js"),
  ]);
  const wikiFolder = path.resolve(wiki);
  if (author) process.env.DREAMWIKI_AUTHOR = author;
  const report = await interruptible(async ({ signal }) => {
    const isEmpty = await withNewestVersion(wikiFolder, ({ store }) => !store.tasks.queue()?.length);
    if (isEmpty) await dreamRounds({ wiki, agent: "external", promote, signal });
    const ran = await runTasks({
      ...{ wikiFolder, command: [program, ...words], jobs, maxTasks, timeoutMs: minutes * 60_000, author, signal },
      describe: (task) =>
        describeTask(
          task,
          `${howToExplore(wikiFolder)}\n${howToSubmit(task, wikiFolder)}\nIf you cannot run commands, reply with the submission and nothing else.`,
        ),
      onTask: (label, failure) => warn(failure === undefined ? `Done: ${label}` : `Could not ${label}: ${failure}`),
    });
    signal?.throwIfAborted();
    const { version, isLive, rounds } = await dreamRounds({ wiki, promote, signal });
    return { ...ran, version, isLive, rounds };
  });
  if (!report) return;
  const { done, failed, remaining, version, isLive, rounds } = report;
  if (json) printJson(report);
  else
    print(
      [
        `${counted(done, "task")} done, ${failed.length} failed, ${remaining} to do. Version ${version} ${isLive ? "is live" : "awaits review"}.`,
        ...rounds.map(describeRoundScore),
      ].join("\n"),
    );
  if (done === 0 && failed.length > 0) process.exitCode = EXIT.failed;
  else if (remaining > failed.length) process.exitCode = EXIT.stoppedEarly;
}

function howToExplore(wiki: string): string {
  const commands = {
    "list [FOLDER or 'GLOB']": "what is there, with sizes",
    "grep 'PATTERN' [--under PATH] [--count] [--context N]": "every matching line, with its number",
    "read -n PATH[:A-B] [MORE, or 'GLOB']": "sources with line numbers",
    "search 'QUESTION'": "the best passages",
    "links PATH or NAME": "what defines, imports or links to it",
    "task show PAGE": "a page as it was handed in",
  };
  return [
    "Explore with these:",
    ...Object.entries(commands).map(([words, gives]) => `${suggestedCommand(words, wiki)}   # ${gives}`),
  ].join("\n");
}

function howToSubmit({ ticket }: Assigned, wiki: string): string {
  return `Then submit a file, or - for standard input. If it is rejected, mend it and submit it again:\n${suggestedCommand(`task submit ${ticket} FILE`, wiki)}`;
}

type TaskCode = typeof import("../../task-tools.js") &
  typeof import("../../../agents/tasks/kinds.js") &
  typeof import("../../../pipeline/tasks/outside-agents.js") &
  typeof import("../../../pipeline/tasks/submit.js");

/** Loaded on demand so that the other commands start quickly. */
async function loadTaskCode(): Promise<TaskCode> {
  return {
    ...(await import("../../task-tools.js")),
    ...(await import("../../../agents/tasks/kinds.js")),
    ...(await import("../../../pipeline/tasks/outside-agents.js")),
    ...(await import("../../../pipeline/tasks/submit.js")),
  };
}
