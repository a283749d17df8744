import { FAILURE } from "../../agents/results/outcomes.js";
import { kindNamed, resultTypeNamed, TASK_KINDS } from "../../agents/tasks/kinds.js";
import type { TaskKind } from "../../agents/tasks/task-kind.js";
import type { WikiView } from "../../agents/wiki-view.js";
import type { Task } from "../../wiki/store/task-table.js";
import type { AgentsReport } from "../build-report.js";
import type { ClaudeAgents } from "../models/claude-agents.js";
import { forOneRound, mustWait, openTasks } from "./open-tasks.js";

interface RoundOptions {
  /** One round, which also takes the kinds of task that never end. Otherwise rounds go on while there is work. */
  isDream: boolean;
  /** Updates the pages from what has been handed in, and gives the view that follows. */
  updatePages(): Promise<WikiView>;
}

/** Has Claude do the open work, kind by kind, so that each finds the pages that those before it made. */
export async function workRounds(
  start: WikiView,
  agents: ClaudeAgents,
  { isDream, updatePages }: RoundOptions,
): Promise<WikiView> {
  let wiki = start;
  const settled = (): number => agents.tally().done + agents.tally().failed.length;
  const open = (kind: TaskKind): Task[] =>
    openTasks(kind, wiki, agents.modelFor(kind).name).filter(({ id }) => !agents.hasGivenUp(id));
  for (let before = -1; settled() > before && !(isDream && before >= 0); ) {
    before = settled();
    for (const kind of TASK_KINDS.filter(({ isEndless }) => isDream || !isEndless)) {
      if (agents.tally().stop) return wiki;
      const tasks = forOneRound(kind, open(kind), agents.roundScale);
      const awaited =
        tasks.length > 0
          ? (kind.waitsFor ?? []).flatMap((name) => open(kindNamed(name))).filter(({ isSpare }) => !isSpare)
          : [];
      if (tasks.length === 0 || mustWait(kind, awaited)) continue;
      const { done } = agents.tally();
      await agents.serve(wiki, tasks);
      if (agents.tally().done > done) wiki = await updatePages();
    }
  }
  return wiki;
}

/** What Claude has done and left. The log is told too. */
export function reportOn(agents: ClaudeAgents, wiki: WikiView): AgentsReport {
  const { spentUsd: _, ...tally } = agents.tally();
  const kinds = TASK_KINDS.filter(({ isEndless }) => !isEndless);
  const remaining = kinds.flatMap((kind) =>
    openTasks(kind, wiki, agents.modelFor(kind).name).filter(({ id }) => !agents.hasFailed(id)),
  );
  // If every task ever tried has failed for good, no work is open, and the run would pass for a success.
  const hasSucceeded = wiki.results.all.some(({ type }) => type !== FAILURE.name && !resultTypeNamed(type)?.isPrivate);
  const earlier = hasSucceeded || tally.failed.length > 0 || tally.stop ? [] : wiki.results.of(FAILURE);
  const failed = [
    ...tally.failed,
    ...earlier.map(({ value: { label, reason } }) => ({ task: label, reason, canResume: false })),
  ];
  agents.logTasksLeft(remaining.length);
  return { ...tally, failed, remaining: remaining.map(({ label }) => label), queued: 0 };
}
