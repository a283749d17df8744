import { personaFor, toolsFor } from "../../agents/claude/persona.js";
import { frontPageTask, frontTask } from "../../agents/tasks/front.js";
import { kindNamed, TASK_KINDS } from "../../agents/tasks/kinds.js";
import { reviewTask } from "../../agents/tasks/review.js";
import { rowsTask } from "../../agents/tasks/rows.js";
import { writeTask } from "../../agents/tasks/write.js";
import type { WikiView } from "../../agents/wiki-view.js";
import { INDEX_PAGE } from "../../wiki/page/page.js";
import type { Task } from "../../wiki/store/task-table.js";
import type { EmbeddingCost } from "../embed/backlog.js";
import { openTasks } from "../tasks/open-tasks.js";
import type { ResolvedClaude } from "./claude-options.js";
import { usualCost } from "./job.js";

export interface Estimate {
  work: { kind: string; model: string; tasks: number; inputTokens: number; outputTokens: number; usd: number }[];
  inputTokens: number;
  usd: number;
  corpusTokens: number;
  /** What is still to be embedded, if the wiki searches by meaning. */
  embedding?: EmbeddingCost;
}

/** For the corpus and for prompts alike, so that their ratio does not depend on it. Current models cut text this fine. */
const BYTES_PER_TOKEN = 2.5;
const PROMPTS_SAMPLED = 100;

/** What all the open work would cost, from its real prompts, and with no credit taken for caching. */
export function estimateWork(wiki: WikiView, { models, batchApi }: ResolvedClaude): Estimate {
  const open = new Map(
    TASK_KINDS.filter(({ isEndless }) => !isEndless).map((kind) => [
      kind,
      openTasks(kind, wiki, models[kind.role].name),
    ]),
  );
  const unwritten = [writeTask, rowsTask].flatMap((kind) => open.get(kind) ?? []);
  // Each page and each batch of rows that is still to be written will be reviewed too, with a prompt about as long as its writer's.
  open.get(reviewTask)?.push(...unwritten);
  // The front page's task opens only once there is a written page to sum up.
  if (unwritten.length > 0 && !wiki.written.texts.has(INDEX_PAGE))
    open.set(frontTask, [{ ...frontPageTask(wiki), kind: frontTask.name }]);

  const work = [...open]
    .filter(([, tasks]) => tasks.length > 0)
    .map(([kind, tasks]) => {
      const model = models[kind.role];
      const firstRequestBytes = (task: Task): number =>
        Buffer.byteLength(
          JSON.stringify(personaFor(task, model, toolsFor(task, wiki), wiki)) +
            kindNamed(task.kind).prompt(task.input, wiki),
        );
      const sample = tasks.filter((_, index) => index % Math.ceil(tasks.length / PROMPTS_SAMPLED) === 0);
      const { input, output, usd } = usualCost(
        kind,
        sample.reduce((sum, task) => sum + firstRequestBytes(task), 0) / sample.length / BYTES_PER_TOKEN,
        model,
        batchApi,
      );
      const totals = { inputTokens: Math.round(tasks.length * input), outputTokens: tasks.length * output };
      return {
        kind: kind.name,
        model: model.name,
        tasks: tasks.length,
        ...totals,
        usd: tasks.length * usd,
      };
    });
  return {
    work,
    inputTokens: work.reduce((sum, { inputTokens }) => sum + inputTokens, 0),
    usd: work.reduce((sum, { usd }) => sum + usd, 0),
    corpusTokens: Math.round(wiki.plan.textBytes / BYTES_PER_TOKEN),
  };
}
