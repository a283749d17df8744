// Usage: npm run bench:retrieval -- FOLDER. Prints the retrieval tables of docs/benchmarks.md.
import { evaluate, type ModeScore } from "../app/eval/evaluate.js";
import { openWiki } from "../app/index.js";
import { builtQaSets } from "./qa-sets.js";

const recallRows: string[] = [];
const contextRows: string[] = [];
const row = (cells: unknown[]): string => `| ${cells.join(" | ")} |`;
const shown = (share: number | null | undefined): string => share?.toFixed(1) ?? "-";

for await (const { name, isTitled, wiki: folder, tuning, heldOut } of builtQaSets(process.argv[2])) {
  const wiki = openWiki(folder);
  const [all = [], ...halves] = [[...tuning, ...heldOut], tuning, heldOut].map((questions) =>
    evaluate(wiki, questions, { maxTokens: 3000 }),
  );
  await wiki.close();

  const label = isTitled ? name : `${name}, untitled`;
  const recalls = (scores: ModeScore[]): string[] =>
    scores.filter(({ mode }) => mode !== "wiki").map(({ recallAt5 }) => shown(recallAt5));
  recallRows.push(row([label, ...[all, ...halves].flatMap(recalls)]));
  if (isTitled)
    contextRows.push(
      row([name, ...all.map(({ answerInContext, meanTokens }) => `${shown(answerInContext)} (${meanTokens})`)]),
    );
}

const table = (columns: string[], rows: string[]): string =>
  [row(columns), row(columns.map(() => "---")), ...rows].join("\n");
const recallColumns = ["All", "Tuning half", "Held-out half"].flatMap((part) => [`${part}: search`, "both"]);
console.log(table(["Recall@5", ...recallColumns], recallRows), "\n");
console.log(table(["Answer in 3,000 tokens (mean tokens)", "wiki", "search", "both"], contextRows));
