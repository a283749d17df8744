import type { Command } from "commander";
import type { BuildReport } from "../../../pipeline/build-report.js";
import { evaluate, type ModeScore } from "../../eval/evaluate.js";
import type { Question } from "../../eval/questions.js";
import { type AgentFlags, addRunFlags } from "../agent-flags.js";
import { addCommand, type CommonOptions, wholeNumber, withWiki } from "../options.js";
import { formatUsd, print } from "../terminal.js";

interface Options extends CommonOptions, AgentFlags {
  rounds: number;
  eval?: string;
}

interface RoundScore {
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
    .option("--eval <file>", "score the wiki on these questions after each round");
  addRunFlags(command).action(async (options: Options) => {
    // Loaded here so that the other commands start quickly.
    const [{ dreamRounds, estimateDream }, { runAndReport }, { readQuestions }] = await Promise.all([
      import("../../../pipeline/dream-rounds.js"),
      import("../run-and-report.js"),
      import("../../eval/questions.js"),
    ]);
    const questions = options.eval === undefined ? undefined : readQuestions(options.eval);
    const scores: RoundScore[] = [];
    const onRound =
      questions && ((report: BuildReport, round: number) => scoreRound(options, questions, report, round, scores));
    await runAndReport(options, command, async (runOptions) => {
      if (options.dryRun) return estimateDream(runOptions);
      return {
        ...(await dreamRounds({ ...runOptions, rounds: options.rounds, onRound })),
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
  scores: RoundScore[],
): Promise<void> {
  return withWiki(options, (wiki) => {
    const modes = evaluate(wiki, questions, { maxTokens: 3000 });
    scores.push({ round, version, spentUsd, modes });
    const shown = modes.map(
      ({ mode, recallAt5, answerInContext }) => `${mode} ${recallAt5 ?? "-"}/${answerInContext ?? "-"}`,
    );
    if (!options.json)
      print(
        `Round ${round}: version ${version}, ${formatUsd(spentUsd)} spent; recall@5/answer in context: ${shown.join(", ")}`,
      );
  });
}
