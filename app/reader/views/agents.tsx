import { groupBy } from "../../../wiki/ordering.js";
import { counted } from "../../../wiki/page/phrasebook.js";
import { formatUsd } from "../../cli/terminal.js";
import { type Frame, pageHref } from "../addresses.js";
import { type AgentsWork, isWritten, type OutlineEntry } from "../agents-work.js";
import type { RunHistory } from "../run-history.js";
import { PERSON } from "../site-page.js";
import { Spending } from "./activity.js";
import { renderDocument } from "./layout.js";
import { Folded, Table, Time } from "./table.js";

const MAX_WAITING = 200;

/** Without `work`, there is no store yet. */
export function agentsView(frame: Frame, work: AgentsWork | undefined): string {
  const hasBegun =
    work && [work.outline, work.waiting, work.history.tasks, work.spend].some(({ length }) => length > 0);
  const main = (
    <article>
      <h1>Agents</h1>
      {hasBegun ? (
        <Work frame={frame} work={work} />
      ) : (
        <p class="muted">
          No agent has worked on this wiki. <code>dreamwiki dream --agent claude --budget 5</code> has Claude outline
          and write it, and <code>--agent external</code> leaves the tasks for an agent of your own.
        </p>
      )}
    </article>
  );
  return renderDocument(frame, { title: "Agents", view: "agents", main });
}

function Work({ frame, work }: { frame: Frame; work: AgentsWork }) {
  const { outline, waiting, history, spend } = work;
  const figures = {
    "Pages written": `${outline.filter(({ page }) => isWritten(page)).length} of ${outline.length}`,
    "Tasks done": history.taskCounts["task-done"],
    "Tasks waiting": waiting.length || (history.lastWork?.tasksLeft ?? 0),
    Spent: formatUsd(spend.reduce((sum, { usd }) => sum + usd, 0)),
  };
  return (
    <>
      <dl class="charts">
        {Object.entries(figures).map(([name, figure]) => (
          <div class="card">
            <dt class="muted">{name}</dt>
            <dd>
              <strong>{figure.toLocaleString("en-US")}</strong>
            </dd>
          </div>
        ))}
      </dl>
      <Attention frame={frame} outline={outline} />
      <Rounds rounds={history.rounds} />
      <h2>Tasks</h2>
      <Tasks {...work} />
      <h2>Spend</h2>
      <Spending spend={spend} />
      <h2>Outline</h2>
      <Outline frame={frame} outline={outline} />
    </>
  );
}

function Attention({ frame, outline }: { frame: Frame; outline: OutlineEntry[] }) {
  const setAside = outline.filter(({ whySetAside }) => whySetAside);
  const outdated = frame.site.pages.filter(({ notice }) => notice);
  return (
    <>
      {setAside.length > 0 && (
        <section id="set-aside">
          <h2>Set aside</h2>
          <p class="muted">What was written is kept, and comes back with its evidence.</p>
          <Table
            columns={["Page", "Why", "To read it"]}
            rows={setAside.map(({ brief, whySetAside }) => [
              brief.title,
              whySetAside,
              <code>dreamwiki task show {brief.name}</code>,
            ])}
          />
        </section>
      )}
      {outdated.length > 0 && (
        <section id="rechecks">
          <h2>Awaiting a recheck</h2>
          <Table
            columns={["Page", "Why"]}
            rows={outdated.map((page) => [<a href={pageHref(frame, page.name)}>{page.title}</a>, page.notice])}
          />
        </section>
      )}
    </>
  );
}

function Rounds({ rounds }: Pick<RunHistory, "rounds">) {
  const share = (answered: number, heldBack: number): string => `${Math.round((100 * answered) / heldBack)}%`;
  const rows = rounds.map(({ version, heldBack, answeredBefore, answered }, position) => [
    position + 1,
    version,
    share(answeredBefore, heldBack),
    <span class="share">
      <meter max={heldBack} value={answered} /> {share(answered, heldBack)}, {answered} of {heldBack}
    </span>,
  ]);
  return (
    <section id="rounds">
      <h2>Questions answered</h2>
      <p class="muted">
        {rounds.length > 0
          ? "By the pages alone, of the questions that were held back, so that no repair was made from them."
          : "No round has been scored. Once there are questions, each round of a dream tries the wiki on them."}
      </p>
      {rounds.length > 0 && <Table columns={["Round", "Version", "Before", "After"]} rows={rows} />}
    </section>
  );
}

function Tasks({ waiting, unpublished, history: { tasks, taskCounts, lastWork } }: AgentsWork) {
  const kinds = Array.from(
    groupBy(waiting, ({ kind }) => kind),
    ([kind, { length }]) => `${length} ${kind}`,
  );
  const finished = taskCounts["task-done"] + taskCounts["task-failed"];
  return (
    <div id="tasks">
      {waiting.length === 0 && lastWork !== undefined && lastWork.tasksLeft > 0 && (
        <p>
          Claude's last run left {counted(lastWork.tasksLeft, "task")}
          {lastWork.reason && `: ${lastWork.reason}`}. Another run with <code>--agent claude</code> goes on from there.
        </p>
      )}
      {unpublished > 0 && (
        <p>
          <code>dreamwiki refresh</code> will publish {counted(unpublished, "result")} handed in since the last run.
        </p>
      )}
      <Folded
        summary={`${waiting.length} waiting for outside agents: ${kinds.join(", ")}`}
        columns={["Task", "State"]}
        rows={waiting.slice(0, MAX_WAITING).map(({ label, isTaken }) => [label, isTaken ? "taken" : "open"])}
        total={waiting.length}
        rest='"dreamwiki task next" takes them in turn.'
      />
      <Folded
        summary={`${taskCounts["task-done"]} done, ${taskCounts["task-failed"]} failed`}
        columns={["Task", "Outcome", "By", "Time (UTC)"]}
        rows={tasks
          .toReversed()
          .map((it) => [
            it.task,
            it.type === "task-done" ? "done" : `failed: ${it.reason}`,
            it.actor,
            <Time iso={it.at} />,
          ])}
        total={finished}
        rest='"dreamwiki log" lists them all.'
      />
      {waiting.length + finished === 0 && <p class="muted">No task waits, and this copy of the wiki has done none.</p>}
    </div>
  );
}

function Outline({ frame, outline }: { frame: Frame; outline: OutlineEntry[] }) {
  if (outline.length === 0) return <p class="muted">No agent has asked for a page yet.</p>;
  const rows = outline.map((entry) => {
    const { brief, page } = entry;
    return [
      page ? <a href={pageHref(frame, page.name)}>{brief.title}</a> : brief.title,
      stateOf(entry),
      brief.commission?.purpose ?? brief.why,
      brief.askedBy,
    ];
  });
  return (
    <div id="outline">
      <Table columns={["Page", "State", "Purpose", "Asked for by"]} rows={rows} />
    </div>
  );
}

function stateOf({ page, whySetAside }: OutlineEntry): string {
  if (whySetAside !== undefined) return "Set aside";
  if (!isWritten(page)) return page ? "Extractive until it is written" : "Not written yet";
  if (page.author === PERSON) return "Edited by a person";
  return `Written by ${page.author}, ${page.notice ? "awaiting a recheck" : page.isReviewed ? "reviewed" : "not reviewed"}`;
}
