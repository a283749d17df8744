import type { ChangedQuestion, Comparison } from "../../pipeline/evaluation/compare.js";
import { FIRST_SOURCES, isAmong, type QuestionResult } from "../../pipeline/evaluation/question-result.js";
import { singleLine } from "../../search/describe-result.js";
import { shortened } from "../../wiki/text/markdown-text.js";

const MAX_QUESTION_LENGTH = 200;

/** A line for the question and, unless it passed, one for each thing that was not found. */
export function describeQuestion(result: QuestionResult): string {
  const { score, gold, hasAnswer, coverage, hasCoverage, returned } = result;
  const missed = gold.filter(({ rank }) => !isAmong(FIRST_SOURCES, rank));
  const label = score === null ? "-" : score === 1 ? "pass" : score === 0 ? "miss" : "part";
  return entry(label, result, [
    ...missed.map(({ source, rank }) => `${source} ${rank === null ? "was not returned" : `is at rank ${rank}`}`),
    ...(hasAnswer === false ? ["the answer is not in the results"] : []),
    ...(hasCoverage === false ? [`the verdict is ${coverage}`] : []),
    ...(score !== 1 ? [`returned: ${returned.join(", ") || "nothing"}`] : []),
  ]);
}

export function describeComparison({
  version,
  against,
  score,
  scoreBefore,
  isWorse,
  lost,
  gained,
}: Comparison): string {
  return [
    `Version ${version} is ${isWorse ? "worse" : "no worse"} than version ${against}: it scores ${formatScore(score)} against ${formatScore(scoreBefore)}, with ${lost.length} lost and ${gained.length} gained.`,
    ...lost.map((question) => entry("lost", question, question.reasons)),
    ...gained.map((question) => entry("gained", question, question.reasons)),
  ].join("\n");
}

export function formatScore(score: number | null): string {
  return score === null ? "-" : `${score.toFixed(1)}%`;
}

function entry(label: string, { line, question }: Omit<ChangedQuestion, "reasons">, details: string[]): string {
  const heading = `  ${label.padEnd(6)} line ${line}: ${shortened(question, MAX_QUESTION_LENGTH)}`;
  return [heading, ...details.map((detail) => `           ${detail}`)].map(singleLine).join("\n");
}
