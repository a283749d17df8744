import type { Command } from "commander";
import type { BuildReport } from "../../../pipeline/build-report.js";
import type { DreamReport } from "../../../pipeline/dream-rounds.js";
import { EVAL_TOKENS } from "../../../pipeline/evaluation/question-result.js";
import type { Question } from "../../../pipeline/evaluation/questions.js";
import { evaluate, type ModeScore } from "../../eval/evaluate.js";
import { type AgentFlags, addRunFlags } from "../agent-flags.js";
import { describeRoundScore } from "../agent-summary.js";
import { addCommand, type CommonOptions, wholeNumber, withWiki } from "../options.js";
import { formatUsd, print } from "../terminal.js";

interface Options extends CommonOptions, AgentFlags {
  rounds: number;
  eval?: string;
  questions?: string;
}

interface RetrievalScore {
  round: number;
  version: number;
  spentUsd: number;
  modes: ModeScore[];
}

export function addDreamCommand(program: Command): void {
  const command = addCommand(
    program,
    "dream",
    "improve the wiki, most valuable work first, and publish what agents have handed in",
  )
    .option("--rounds <n>", "the most rounds; each publishes a version", wholeNumber(1), 1)
    .option("--questions <file>", "try the wiki on these questions too, and mend it from two thirds of them")
    .option("--eval <file>", "score retrieval on these questions after each round; nothing is mended from them");
  addRunFlags(command).action(async (options: Options) => {
    // Loaded here so that the other commands start quickly.
    const [{ dreamRounds }, { estimateDream }, { runAndReport }, { readQuestions }] = await Promise.all([
      import("../../../pipeline/dream-rounds.js"),
      import("../../../pipeline/dry-run.js"),
      import("../run-and-report.js"),
      import("../../../pipeline/evaluation/questions.js"),
    ]);
    const questions = options.eval === undefined ? undefined : readQuestions(options.eval);
    const scores: RetrievalScore[] = [];
    const onRound = async (report: DreamReport, round: number): Promise<void> => {
      const score = report.rounds.find((it) => it.round === round);
      if (score && !options.json) print(describeRoundScore(score));
      if (questions) await scoreRound(options, questions, report, round, scores);
    };
    const toMend = options.questions === undefined ? [] : readQuestions(options.questions);
    await runAndReport(options, command, async (runOptions) => {
      if (options.dryRun) return estimateDream(runOptions);
      return {
        ...(await dreamRounds({ ...runOptions, rounds: options.rounds, questions: toMend, onRound })),
        ...(questions && { scores }),
      };
    });
  });
}

function scoreRound(
  options: Options,
  questions: Question[],
  { version, spentUsd }: BuildReport,
  round: number,
  scores: RetrievalScore[],
): Promise<void> {
  return withWiki({ ...options, at: version }, (wiki) => {
    const modes = evaluate(wiki, questions, { maxTokens: EVAL_TOKENS });
    scores.push({ round, version, spentUsd, modes });
    const shown = modes.map(
      ({ mode, recallAt5, answerInContext }) => `${mode} ${recallAt5 ?? "-"}/${answerInContext ?? "-"}`,
    );
    const spent = options.agent === "claude" ? `, ${formatUsd(spentUsd)} spent` : "";
    if (!options.json)
      print(`Round ${round}: version ${version}${spent}; recall@5/answer in context: ${shown.join(", ")}`);
  });
}
