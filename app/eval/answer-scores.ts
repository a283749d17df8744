import { holds, mean, percent } from "../../pipeline/evaluation/question-result.js";
import type { Question } from "../../pipeline/evaluation/questions.js";
import { type Answer, type AnswerOptions, answerQuestions } from "../../pipeline/models/answers.js";
import type { ClaudeOptions } from "../../pipeline/models/claude-options.js";
import type { Tally } from "../../pipeline/models/job.js";
import type { SearchMode } from "../../search/search-types.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { plainText } from "../../wiki/page/inline.js";
import { MODES } from "./evaluate.js";

export interface AnswerScore {
  mode: SearchMode;
  /** How many questions were scored. It is the same for every mode, so that a budget that ran out skews nothing. */
  questions: number;
  /** The percentage of answers that hold the expected one. */
  correct: number | null;
  meanTokens: number | null;
}

/** Has Claude answer every question that has an expected answer, once in each mode. */
export async function scoreAnswers(
  options: AnswerOptions,
  claude: ClaudeOptions,
  all: Question[],
): Promise<{ answers: AnswerScore[]; tally: Tally }> {
  const questions = all.filter(({ answer }) => answer);
  if (questions.length === 0)
    throw new DreamwikiError('no question has an "answer", so there is nothing to score Claude against');
  const asked = questions.flatMap(({ question }) => MODES.map((mode) => ({ question, mode })));
  const { answers, tally } = await answerQuestions(options, claude, asked);
  const rows = questions.map((question, index) => ({
    question,
    byMode: answers.slice(index * MODES.length, (index + 1) * MODES.length),
  }));
  // After a stop, a missing answer was never tried. Otherwise it is a failure, and counts as wrong.
  const scored = tally.stop ? rows.filter(({ byMode }) => byMode.every(Boolean)) : rows;
  const scores = MODES.map((mode, column) => {
    const tokens = scored.flatMap(({ byMode }) => byMode[column]?.tokens ?? []);
    const correct = percent(scored.map(({ question, byMode }) => Number(isCorrect(question, byMode[column]))));
    return { mode, questions: scored.length, correct, meanTokens: tokens.length > 0 ? Math.round(mean(tokens)) : null };
  });
  return { answers: scores, tally };
}

function isCorrect({ answer: expected, aliases }: Question, answer: Answer | undefined): boolean {
  const text = (answer?.claims ?? []).map((claim) => plainText(claim.text)).join(" ");
  const [yesOrNo] = /^(?:yes|no)(?=\.?$)/i.exec(expected ?? "") ?? [];
  if (yesOrNo) return new RegExp(`^${yesOrNo}\\b`, "i").test(text);
  return [expected ?? "", ...(aliases ?? [])].some((form) => holds(text, form));
}
