import type { Command } from "commander";
import type { Score, TuneReport, TuneRound } from "../../../pipeline/tuning/tune.js";
import { type AgentFlags, addAgentFlags, claudeOptionsFrom } from "../agent-flags.js";
import { addCommand, type CommonOptions, wholeNumber } from "../options.js";
import { formatUsd, print, printJson, warn } from "../terminal.js";

interface Options extends CommonOptions, AgentFlags {
  rounds: number;
  instructions?: string;
}

const MAX_LINES_NAMED = 8;

export function addTuneCommand(program: Command): void {
  const command = addCommand(
    program,
    "tune",
    "improve the instructions against facts or questions that the wiki should cover",
  )
    .argument("<file>", 'JSON Lines of {"fact", "source"} or {"question", "answer", "gold"}')
    .option("--rounds <n>", "the most times to rewrite the instructions", wholeNumber(0), 3)
    .option("--instructions <text>", "where to start, or a file that says so (default: the recorded ones)");
  addAgentFlags(command, ["extractive", "claude"]).action(async (file: string, options: Options) => {
    // Loaded here so that the other commands start quickly.
    const [{ tune }, { readChecks }, { textOrFile }, { interruptible }, { reportTrouble }] = await Promise.all([
      import("../../../pipeline/tuning/tune.js"),
      import("../../../pipeline/evaluation/questions.js"),
      import("../../../pipeline/options/read-input.js"),
      import("../interruptible.js"),
      import("../agent-summary.js"),
    ]);
    const claude = claudeOptionsFrom(options, command);
    const request = {
      wiki: options.wiki,
      rounds: options.rounds,
      checks: readChecks(file),
      instructions: options.instructions && textOrFile(options.instructions),
      agent: claude && { claude },
      onRound: options.json ? undefined : (round: TuneRound) => print(describeRound(round)),
    };
    const report = await interruptible(({ signal }) => tune({ ...request, signal }));
    if (!report) return;
    if (options.json) printJson(report);
    else print(describeBest(report));
    for (const warning of report.rounds[report.best]?.warnings ?? []) warn(warning);
    if (report.agents) reportTrouble(report.agents);
  });
}

function describeRound({ round, version, tuning, heldBack, misses }: TuneRound): string {
  return [
    `Round ${round}, version ${version}: ${share(tuning)} tuning checks covered, ${share(heldBack)} held back`,
    ...Object.entries(misses).map(
      ([reason, lines]) =>
        `  ${lines.length} ${reason} (line ${lines.slice(0, MAX_LINES_NAMED).join(", ")}${lines.length > MAX_LINES_NAMED ? ", …" : ""})`,
    ),
  ].join("\n");
}

function describeBest({ rounds, best, version, isLive, spentUsd, agents }: TuneReport): string {
  const [first, chosen] = [rounds[0], rounds[best]] as [TuneRound, TuneRound];
  const spent = agents ? ` It cost ${formatUsd(spentUsd)}.` : "";
  if (isLive) return `\nNo round did better than the live version, which stays.${spent}`;
  if (best === 0)
    return `\nNo rewrite did better than the starting instructions.${spent} Version ${version}, built with those, awaits review.`;
  return [
    `\nRound ${best} did best: held-back checks went from ${share(first.heldBack)} to ${share(chosen.heldBack)}.${spent} Its instructions:`,
    chosen.instructions.replace(/^/gm, "  "),
    `Version ${version} awaits review: "dreamwiki diff" shows it, and "dreamwiki promote ${version}" adopts it with them.`,
  ].join("\n");
}

function share({ covered, total }: Score): string {
  return `${covered} of ${total}`;
}
