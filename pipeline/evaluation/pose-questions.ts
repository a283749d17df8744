import { QUESTIONS, questionKey, questionsIn, type WikiQuestion } from "../../agents/results/questions.js";
import { Results } from "../../agents/results/result-type.js";
import { maskText } from "../../corpus-adapters/masking/mask.js";
import { appendAsked } from "../../wiki/asked/asked-log.js";
import { valueHash } from "../../wiki/content-hash.js";
import type { Settings } from "../../wiki/folder/settings.js";
import { uniqueBy } from "../../wiki/ordering.js";
import { BY_USER } from "../../wiki/plan/brief.js";
import type { Store } from "../../wiki/store/store.js";
import { soughtAnswer } from "./question-result.js";
import type { Question } from "./questions.js";

/**
 * Gives the user's questions to the dreams. They become a result, which the lock shares. Those that come from use are
 * other people's, and go back to where such questions expire.
 */
export function poseQuestions(store: Store, { purgedTexts }: Settings, questions: Question[]): void {
  const known = new Set(questionsIn(new Results(store.results.all()), store.wikiFolder).map(questionKey));
  // No page should be written for a question that the corpus is meant not to cover.
  const fresh = uniqueBy(questions, questionKey).filter(
    (it) => it.coverage !== "not covered" && !known.has(questionKey(it)),
  );
  const own: WikiQuestion[] = [];
  for (const given of fresh) {
    const { question, aliases, gold, coverage, lastasked } = given;
    const posed = { question, answer: [soughtAnswer(given) ?? []].flat(), aliases: aliases ?? [], sources: gold ?? [] };
    if (!lastasked) {
      if (posed.answer.length + posed.sources.length > 0 || coverage === "covered") own.push(posed);
      continue;
    }
    // The file may be older than a purge.
    const text = JSON.stringify(posed);
    if (maskText(text, { readsSecrets: false, purgedTexts }) === text)
      appendAsked(store.wikiFolder, "posed", { type: "posed", at: pastDay(lastasked), ...posed });
  }
  if (own.length === 0) return;
  const value = { questions: own, sampled: [] };
  store.log.append(BY_USER, { type: "task-done", task: "pose questions", result: valueHash(value) }, () =>
    store.results.add({ type: QUESTIONS.name, task: "", author: BY_USER, replaces: [], value }),
  );
}

/** A spreadsheet may have respelt the day, which then counts as today. */
function pastDay(written: string): string {
  const today = new Date().toISOString().slice(0, 10);
  return /^\d{4}-\d\d-\d\d$/.test(written) && written < today ? written : today;
}
