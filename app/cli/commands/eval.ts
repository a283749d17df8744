import { type Command, InvalidArgumentError } from "commander";
import { type Comparison, compareVersions } from "../../../pipeline/evaluation/compare.js";
import {
  EVAL_TOKENS,
  type EvalOptions,
  type QuestionResult,
  totalScore,
  unknownSources,
} from "../../../pipeline/evaluation/question-result.js";
import type { Question } from "../../../pipeline/evaluation/questions.js";
import type { ClaudeOptions } from "../../../pipeline/models/claude-options.js";
import { counted } from "../../../wiki/page/phrasebook.js";
import { sourceChanges } from "../../../wiki/store/version-diff.js";
import { describeComparison, describeQuestion, formatScore } from "../../eval/describe-questions.js";
import { MODES, type ModeScore, modeScore, tryQuestions } from "../../eval/evaluate.js";
import { scoreTable } from "../../eval/score-table.js";
import type { OpenWiki } from "../../wiki.js";
import { type AgentFlags, addAgentFlags, claudeOptionsFrom } from "../agent-flags.js";
import { reportTrouble } from "../agent-summary.js";
import { addReadingCommand, type CommonOptions, wholeNumber, withWiki } from "../options.js";
import { EXIT, formatUsd, print, printJson, warn } from "../terminal.js";

interface Options extends CommonOptions, EvalOptions, AgentFlags {
  against?: number;
  minScore?: number;
}

interface EvalReport {
  version: number;
  questions: number;
  maxTokens: number;
  unknownSources: string[];
  modes: ModeScore[];
  /** This and `results` are of the mode that readers get by default. */
  score: number | null;
  results: QuestionResult[];
  comparison?: Comparison;
}

export function addEvalCommand(program: Command): void {
  const command = addReadingCommand(program, "eval", "score a version on your own questions")
    .argument("<file>", 'JSON Lines of {"question": "…", "gold": ["path"], "answer": "…"}, or CSV with those columns')
    .option("--against <version>", "compare with this version, and exit with 1 if it did better", wholeNumber(1))
    .option("--min-score <percent>", "exit with 1 if the score is under this", percentage)
    .option("--limit <n>", "the most passages for each question (default: 10)", wholeNumber(1))
    .option("--max-tokens <n>", "the context in which the answer is sought", wholeNumber(1), EVAL_TOKENS);
  addAgentFlags(command, ["extractive", "claude"]).action(async (file: string, options: Options) => {
    const claude = claudeOptionsFrom(options, command);
    // Loaded here so that the other commands start quickly.
    const { readQuestions } = await import("../../../pipeline/evaluation/questions.js");
    const questions = readQuestions(file);
    // A refresh that ends meanwhile must not change the version half way.
    const at = await withWiki(options, (wiki) => wiki.contents().snapshot.version);
    const report = await withWiki({ ...options, at }, (wiki) => scoreVersion(wiki, questions, options));
    const [unknown] = report.unknownSources;
    if (unknown !== undefined)
      warn(
        `The wiki lacks ${counted(report.unknownSources.length, "gold source")}, such as ${unknown}. Give paths from the corpus's root.`,
      );
    if (!options.json) print(describe(report));
    const answered = claude && (await askEveryMode({ ...options, at }, claude, questions));
    if (options.json) printJson({ ...report, ...answered });
    reportShortfalls(report, options.minScore);
  });
}

async function scoreVersion(wiki: OpenWiki, questions: Question[], options: Options): Promise<EvalReport> {
  const {
    store,
    snapshot: { version },
  } = wiki.contents();
  const { against, limit, maxTokens } = options;
  const comparison =
    against === undefined
      ? undefined
      : await withWiki({ ...options, at: against }, (other) => {
          const changes = sourceChanges(store, against, version);
          const versions = { before: { version: against, wiki: other }, after: { version, wiki }, changes };
          return compareVersions(versions, questions, { limit, maxTokens });
        });
  const resultsIn = (mode: ModeScore["mode"]): QuestionResult[] =>
    tryQuestions(wiki, questions, mode, { limit, maxTokens });
  const results = resultsIn("both");
  return {
    version,
    questions: questions.length,
    maxTokens,
    unknownSources: unknownSources(wiki.sources(), questions),
    modes: MODES.map((mode) => modeScore(mode, mode === "both" ? results : resultsIn(mode))),
    score: totalScore(results),
    results,
    comparison,
  };
}

function describe({ version, questions, maxTokens, modes, score, results, comparison }: EvalReport): string {
  const withGold = results.filter(({ gold }) => gold.length > 0).length;
  const withAnswer = results.filter(({ hasAnswer }) => hasAnswer !== null).length;
  const isTableOnFewer = results.some(({ gold, hasAnswer }) => gold.length === 0 && hasAnswer === null);
  const basis = isTableOnFewer
    ? `; the table is of ${withGold} with gold sources and ${withAnswer} with an answer`
    : "";
  return [
    results.map(describeQuestion).join("\n"),
    `${counted(questions, "question")}, ${counted(maxTokens, "token")} of context${basis}\n${scoreTable(modes)}`,
    comparison ? describeComparison(comparison) : `Version ${version} scores ${formatScore(score)}.`,
  ].join("\n\n");
}

function reportShortfalls({ version, score, comparison }: EvalReport, minScore: number | undefined): void {
  const isUnder = minScore !== undefined && (score ?? 0) < minScore;
  if (isUnder) warn(`Version ${version} scores ${formatScore(score)}, which is under ${minScore}%.`);
  if (isUnder || comparison?.isWorse) process.exitCode = EXIT.failed;
}

/** 0.8 is more likely meant as a share, and as a percentage it would let everything through. */
function percentage(typed: string): number {
  const percent = /^\d+(?:\.\d+)?%?$/.test(typed) ? Number.parseFloat(typed) : Number.NaN;
  if (percent <= 100 && (percent === 0 || percent > 1 || typed.endsWith("%"))) return percent;
  throw new InvalidArgumentError("Expected a percentage such as 80%.");
}

async function askEveryMode(
  { wiki, json, at }: Options,
  claude: ClaudeOptions,
  questions: Question[],
): Promise<object | undefined> {
  const [{ scoreAnswers }, { interruptible }] = await Promise.all([
    import("../../eval/answer-scores.js"),
    import("../interruptible.js"),
  ]);
  const scored = await interruptible((controls) => scoreAnswers({ wiki, version: at, ...controls }, claude, questions));
  if (!scored) return undefined;
  const { answers, tally } = scored;
  const lines = answers.map(
    ({ mode, correct, meanTokens }) =>
      `  ${mode.padEnd(6)} ${correct ?? "-"}% correct, ${meanTokens ?? "-"} tokens each`,
  );
  if (!json)
    print(
      [
        `\nClaude's answers to ${counted(answers[0]?.questions ?? 0, "question")}, for ${formatUsd(tally.spentUsd)}:`,
        ...lines,
      ].join("\n"),
    );
  reportTrouble(tally);
  return { answers, spentUsd: tally.spentUsd };
}
