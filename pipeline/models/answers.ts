import { Results } from "../../agents/results/result-type.js";
import type { Asked } from "../../agents/tasks/answer.js";
import { ANSWER, answerTask } from "../../agents/tasks/answer.js";
import { taskId } from "../../agents/tasks/task-kind.js";
import { WikiView } from "../../agents/wiki-view.js";
import { valueHash } from "../../wiki/content-hash.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { readSettings } from "../../wiki/folder/settings.js";
import { uniqueBy } from "../../wiki/ordering.js";
import type { Claim } from "../../wiki/page/page.js";
import type { Task } from "../../wiki/store/task-table.js";
import type { RunOptions } from "../options/run-options.js";
import { folderOf, resolveWorkers } from "../options/run-options.js";
import { recordedSettings } from "../run/open-run.js";
import { closeStorage, openStorage } from "../run/open-storage.js";
import type { Workers } from "../run/workers.js";
import { ClaudeAgents } from "./claude-agents.js";
import type { ClaudeOptions } from "./claude-options.js";
import { resolveClaude } from "./claude-options.js";
import type { Tally } from "./job.js";

/** `claims` is empty when the model found no answer in the corpus. */
export interface Answer {
  claims: Claim[];
  tokens: number;
}

export interface AnswerOptions extends Omit<RunOptions, "agent"> {
  /** By default, the live one. */
  version?: number;
}

/**
 * Has the answerer take each question, on one version and within a budget of its own. It takes no run lock.
 * Answers and lasting failures are kept, so asking the same of the same version and model is free.
 * An answer that could not be had is missing.
 */
export async function answerQuestions(
  options: AnswerOptions,
  claude: ClaudeOptions,
  questions: Asked[],
  workers: Workers = resolveWorkers(options),
): Promise<{ answers: (Answer | undefined)[]; tally: Tally }> {
  const wikiFolder = folderOf(options);
  const resolved = resolveClaude(claude, readSettings(wikiFolder));
  const storage = openStorage(wikiFolder);
  const { store } = storage;
  try {
    const version = options.version ?? store.versions.live()?.version;
    if (!version) throw new DreamwikiError(`the first build of ${wikiFolder} has not finished`);
    const model = resolved.models.answerer.name;
    const tasks = questions.map(({ question, mode }): Task<Asked> => {
      const id = taskId("answer", question, mode, version, model);
      return { id, kind: answerTask.name, label: `answer ${id}`, input: { question, mode } };
    });
    // The same command finds the same budget, so an interrupted one resumes under its cap.
    const agents = new ClaudeAgents(
      store,
      workers,
      `questions-${valueHash([questions, model, claude.budgetUsd])}`,
      resolved,
    );
    await agents.serve(
      new WikiView(storage, version, recordedSettings(wikiFolder)),
      uniqueBy(tasks, ({ id }) => id),
    );
    agents.finish();
    const claims = new Map(new Results(store.results.all()).of(ANSWER).map(({ task, value }) => [task, value.claims]));
    const answers = tasks.map(({ id }) =>
      claims.has(id) ? { claims: claims.get(id) ?? [], tokens: store.tasks.tokens.get(id) ?? 0 } : undefined,
    );
    return { answers, tally: agents.tally() };
  } finally {
    await workers.executor.close();
    await closeStorage(storage);
  }
}
