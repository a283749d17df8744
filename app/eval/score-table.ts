import type { ModeScore } from "./evaluate.js";

const COLUMNS = ["Mode", "Recall@2", "Recall@5", "All in 5", "Answer in context", "Mean tokens"];

/** A Markdown table that is aligned for a terminal too. */
export function scoreTable(scores: ModeScore[]): string {
  const rows = scores.map(({ mode, recallAt2, recallAt5, allAt5, answerInContext, meanTokens }) => [
    mode,
    ...[recallAt2, recallAt5, allAt5, answerInContext].map((share) => share?.toFixed(1) ?? "-"),
    String(meanTokens),
  ]);
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, column) => (column === 0 ? cell.padEnd(6) : cell.padStart(COLUMNS[column]?.length ?? 0))).join(" | ")} |`;
  return [COLUMNS, COLUMNS.map(({ length }) => "-".repeat(length)), ...rows].map(line).join("\n");
}
