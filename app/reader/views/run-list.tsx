import { formatDuration, formatUsd } from "../../cli/terminal.js";
import type { Run } from "../run-history.js";
import type { Activity } from "../runs.js";
import { asSentence } from "./overviews.js";
import { Folded, Time } from "./table.js";

const ENDINGS: Record<NonNullable<Run["outcome"]> | "killed", string> = {
  published: "stopped early",
  unchanged: "stopped early",
  interrupted: "was interrupted",
  failed: "failed",
  refused: "could not start",
  killed: "was killed",
};

/** What became of the last run, if it did not finish its work. */
export function LastRun({ runs }: Pick<Activity, "runs">) {
  const run = runs.at(-1);
  if (!run || (isWhole(run) && !run.reason)) return <p class="muted">No build is running.</p>;
  const { outcome = "killed", reason, last } = run;
  return (
    <div class="notice" id="last-run">
      <p>
        <strong>The last run {ENDINGS[outcome]}.</strong> {reason && asSentence(reason)}
        {outcome === "killed" && (
          <>
            Its process ended without a word, as after a kill, a power cut or a lack of memory. Its last event was{" "}
            {last.type}, at <Time iso={last.at} /> UTC.
          </>
        )}
      </p>
      <p>
        To resume, {outcome === "failed" || outcome === "refused" ? "put that right and " : ""}run the same command
        again, such as <code>dreamwiki build</code> or <code>dreamwiki refresh</code>. What was read and written is
        kept.
      </p>
    </div>
  );
}

export function RunList({ runs, isRunning }: Pick<Activity, "runs" | "isRunning">) {
  const current = isRunning ? runs.findLast(({ outcome }) => outcome !== "refused") : undefined;
  const rows = runs.map((run) => [
    <Time iso={run.startedAt} />,
    run === current && run.outcome === undefined ? "running" : outcomeOf(run),
    formatDuration((Date.parse(run.last.at) - Date.parse(run.startedAt)) / 1000),
    run.spentUsd > 0 ? formatUsd(run.spentUsd) : "",
  ]);
  const columns = ["Started (UTC)", "Outcome", "Took", "Spent"];
  return <Folded summary="The latest runs" columns={columns} rows={rows.reverse()} />;
}

function isWhole({ outcome }: Run): boolean {
  return outcome === "published" || outcome === "unchanged";
}

function outcomeOf(run: Run): string {
  const { outcome = "killed", reason, version } = run;
  if (!isWhole(run)) return reason ? `${outcome}: ${reason}` : outcome;
  const made = version === undefined ? "made no version" : `made version ${version}`;
  return reason ? `${made}, and stopped early: ${reason}` : made;
}
