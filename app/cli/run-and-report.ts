import type { Command } from "commander";
import type { BuildReport } from "../../pipeline/build-report.js";
import type { Estimate } from "../../pipeline/models/estimate.js";
import type { RunOptions } from "../../pipeline/options/run-options.js";
import { INDEX_PAGE } from "../../wiki/page/page.js";
import { type AgentFlags, claudeOptionsFrom } from "./agent-flags.js";
import { estimateSummary, reportTrouble } from "./agent-summary.js";
import { buildSummary } from "./build-summary.js";
import { interruptible } from "./interruptible.js";
import { type CommonOptions, withWiki } from "./options.js";
import { EXIT, print, printJson, warn, warnOfEdits } from "./terminal.js";

/** What `build` and `dream` share: from their flags to a run, and from its result to output and an exit code. */
export async function runAndReport(
  flags: CommonOptions & AgentFlags,
  command: Command,
  run: (options: RunOptions) => Promise<BuildReport | Estimate>,
): Promise<void> {
  const { wiki, threads, promote, gate, redis } = flags;
  const claude = claudeOptionsFrom(flags, command);
  const agent = claude ? { claude } : flags.agent === "external" ? "external" : "extractive";
  const result = await interruptible((controls) =>
    run({ wiki, threads, promote, gate, redis, agent, onNotice: warn, ...controls }),
  ).catch((error: unknown) => {
    if (flags.json) printJson({ error: error instanceof Error ? error.message : String(error) });
    throw error;
  });
  if (!result) return flags.json && printJson({ error: "interrupted" });
  if (flags.json) printJson(result);
  else if ("work" in result) print(estimateSummary(result));
  else await printSummary(result, flags);
  if ("work" in result) return;

  for (const warning of result.warnings) warn(warning);
  warnOfEdits(result.editedFiles);
  if (result.agents) reportTrouble(result.agents);
  if (result.gate?.isWorse) {
    warn(`The gate stopped version ${result.gate.version}. Readers keep version ${result.gate.against}.`);
    process.exitCode = EXIT.failed;
  }
}

function printSummary(report: BuildReport, options: CommonOptions & AgentFlags): Promise<void> {
  return withWiki({ ...options, at: report.version }, (wiki) => {
    const topic = wiki.links(`[[${INDEX_PAGE}]]`).linksTo.find(({ type }) => type === "topic");
    print(buildSummary(report, options, process.uptime(), topic));
  });
}
