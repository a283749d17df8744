import type { AgentsReport } from "../../pipeline/build-report.js";
import type { RoundScore } from "../../pipeline/dream-rounds.js";
import type { Estimate } from "../../pipeline/models/estimate.js";
import type { Tally } from "../../pipeline/models/job.js";
import { counted } from "../../wiki/page/phrasebook.js";
import { EXIT, formatUsd, warn } from "./terminal.js";

const MAX_LISTED = 10;

/** Warns of what went wrong, and sets the exit code to match. */
export function reportTrouble({ done, failed, stop }: Pick<Tally, "done" | "failed" | "stop">): void {
  for (const { task, reason } of failed.slice(0, MAX_LISTED)) warn(`Could not ${task}: ${reason}`);
  if (failed.length > MAX_LISTED) warn(`And ${failed.length - MAX_LISTED} more; --json lists them all.`);
  if (stop) {
    const next =
      stop.cause === "budget"
        ? "Another run goes on from here, with a budget of its own."
        : "Put that right, and run the same command again to resume.";
    warn(`Stopped early: ${stop.message}. ${next}`);
    process.exitCode = EXIT.stoppedEarly;
  } else if (done === 0 && failed.length > 0) {
    warn("No agent's task succeeded.");
    process.exitCode = EXIT.failed;
  }
}

/** Outside agents work after the run, so it has no outcome and no spend to report. */
export function queueSummary({ remaining, queued }: AgentsReport): string[] {
  if (remaining.length === 0) return ["  Tasks:   none to do"];
  return [`  Tasks:   ${queued} wait for outside agents, of ${remaining.length} to do`];
}

export function claudeSummary({ done, failed, remaining, unconfirmedUsd }: AgentsReport, spentUsd: number): string[] {
  const left = `${remaining.slice(0, MAX_LISTED).join(", ")}${remaining.length > MAX_LISTED ? ", …" : ""}`;
  return [
    `  Tasks:   ${done} done, ${failed.length} failed, ${remaining.length} to do${left && `: ${left}`}`,
    `  Spent:   ${describeSpend(spentUsd, unconfirmedUsd)}`,
  ];
}

export function describeSpend(spentUsd: number, unconfirmedUsd: number): string {
  const lost = unconfirmedUsd > 0 ? `, and up to ${formatUsd(unconfirmedUsd)} for calls whose answers were lost` : "";
  return `${formatUsd(spentUsd)}${lost}`;
}

export function estimateSummary({ work, usd, inputTokens, corpusTokens, embedding }: Estimate): string {
  return [
    `All the open work would cost about ${formatUsd(usd)}. Nothing was sent or published.`,
    ...work.map(
      (it) =>
        `  ${it.kind.padEnd(8)} ${counted(it.tasks, "task")} on ${it.model}: ${counted(it.inputTokens, "input token")}, ${formatUsd(it.usd)}`,
    ),
    `That is ${Number((inputTokens / corpusTokens).toPrecision(2))} input tokens for each token of the corpus.`,
    "It assumes a typical number of turns, and cannot know what pages an outline will add; --budget is the hard cap, and a smaller one buys the most valuable work first.",
    ...(embedding
      ? [
          `Apart from that, up to ${counted(embedding.passages, "passage")} of about ${counted(embedding.tokens, "token")} would be embedded.`,
        ]
      : []),
  ].join("\n");
}

export function describeRoundScore({ round, version, heldBack, answered, answeredBefore }: RoundScore): string {
  const share = Math.round((100 * answered) / heldBack);
  return `Round ${round}, version ${version}: the wiki alone answers ${answered} of ${counted(heldBack, "held-back question")} (${share}%); before it, ${answeredBefore}.`;
}
