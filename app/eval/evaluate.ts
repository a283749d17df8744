import {
  type EvalOptions,
  FIRST_SOURCES,
  isAmong,
  mean,
  percent,
  type QuestionResult,
  type Searchable,
  tryQuestion,
} from "../../pipeline/evaluation/question-result.js";
import type { Question } from "../../pipeline/evaluation/questions.js";
import type { SearchMode } from "../../search/search-types.js";

/** Shares are percentages, and `null` where no question can measure them. */
export interface ModeScore {
  mode: SearchMode;
  /** The share of a question's gold sources that are among the first 2 or 5 returned. */
  recallAt2: number | null;
  recallAt5: number | null;
  /** The share of questions with every gold source among the first 5. */
  allAt5: number | null;
  /** The share of answers that stand in the text returned. Yes and no are not counted. */
  answerInContext: number | null;
  meanTokens: number;
}

export const MODES: SearchMode[] = ["wiki", "search", "both"];

/** Asks every question in every mode. */
export function evaluate(wiki: Searchable, questions: Question[], options: EvalOptions): ModeScore[] {
  return MODES.map((mode) => modeScore(mode, tryQuestions(wiki, questions, mode, options)));
}

export function tryQuestions(
  wiki: Searchable,
  questions: Question[],
  mode: SearchMode,
  options: EvalOptions,
): QuestionResult[] {
  return questions.map((question) => tryQuestion(wiki, question, { ...options, mode }));
}

export function modeScore(mode: SearchMode, results: QuestionResult[]): ModeScore {
  const recallAt = (first: number): number[] =>
    results.flatMap(({ gold }) => (gold.length > 0 ? mean(gold.map(({ rank }) => Number(isAmong(first, rank)))) : []));
  return {
    mode,
    recallAt2: percent(recallAt(2)),
    recallAt5: percent(recallAt(FIRST_SOURCES)),
    allAt5: percent(recallAt(FIRST_SOURCES).map(Math.floor)),
    answerInContext: percent(results.flatMap(({ hasAnswer }) => (hasAnswer === null ? [] : Number(hasAnswer)))),
    meanTokens: Math.round(mean(results.map(({ tokens }) => tokens))),
  };
}
