import type { LogEntry } from "../../../coordination-log/events.js";
import type { LiveProgress } from "../../../pipeline/run/live-progress.js";
import type { Progress } from "../../../pipeline/run/workers.js";
import { shortened } from "../../../wiki/text/markdown-text.js";
import { formatBytes, formatDuration, formatUsd } from "../../cli/terminal.js";
import type { Activity } from "../runs.js";
import { LastRun, RunList } from "./run-list.js";
import { Table, Time } from "./table.js";

const STAGES: Record<Progress["stage"], string> = {
  ingest: "Read",
  plan: "Plan",
  write: "Write",
  dream: "Dream",
  agents: "Agents",
  publish: "Publish",
  embed: "Embed",
};

/** The parts of the runs view that the browser asks for again and again, by the id of the element that holds each. */
export function activityParts(activity: Activity): Record<"progress" | "history" | "spend" | "log", string> {
  return {
    progress: String(<Now {...activity} />),
    history: String(<RunList {...activity} />),
    spend: String(<Spending spend={activity.spend} />),
    log: String(<Log {...activity} />),
  };
}

function Now({ isRunning, running, runs }: Activity) {
  if (running) return <Running {...running} />;
  return isRunning ? (
    <p class="card">A build is running, where its progress cannot be seen.</p>
  ) : (
    <LastRun runs={runs} />
  );
}

function Running({ version, startedAt, progress }: LiveProgress) {
  const { stage, done = 0, total = 0, unit } = progress ?? {};
  const amounts =
    unit === "percent"
      ? `${done}%`
      : unit === "bytes"
        ? `${formatBytes(done)} of ${formatBytes(total)}`
        : `${Math.round(done)} of ${total} ${unit}`;
  return (
    <div class="card">
      <p>
        <strong>Building version {version}</strong> for {formatDuration((Date.now() - Date.parse(startedAt)) / 1000)}
        {total > 0 && `: ${amounts}`}
      </p>
      <progress aria-label="This stage" max={total || undefined} value={total ? done : undefined} />
      <ol class="stages">
        {Object.entries(STAGES).map(([name, label]) => (
          <li aria-current={name === stage ? "step" : undefined}>{label}</li>
        ))}
      </ol>
    </div>
  );
}

export function Spending({ spend }: Pick<Activity, "spend">) {
  if (spend.length === 0) return <p class="muted">Nothing has been spent: dreamwiki has called no model.</p>;
  const rows = spend.map((it) => [
    ...[it.role, it.model, it.calls, it.inputTokens, it.outputTokens],
    ...[it.usd, it.unconfirmedUsd].map(formatUsd),
  ]);
  return (
    <>
      <p>{formatUsd(spend.reduce((sum, { usd }) => sum + usd, 0))} over all runs.</p>
      <Table columns={["Role", "Model", "Calls", "Tokens in", "Tokens out", "Spent", "Unconfirmed"]} rows={rows} />
    </>
  );
}

function Log({ events, lastSeq }: Activity) {
  const [newest, oldest] = [events[0], events.at(-1)];
  if (!newest || !oldest) return <p class="muted">The log is empty.</p>;
  const rows = events.map((event) => [event.seq, <Time iso={event.at} />, event.actor, event.type, detailsOf(event)]);
  return (
    <>
      <Table columns={["#", "Time (UTC)", "Who", "Event", "Details"]} rows={rows} />
      <p class="facts">
        {newest.seq < lastSeq && <a href="?#log">Newest</a>}
        {oldest.seq > 1 && <a href={`?before=${oldest.seq}#log`}>Earlier</a>}
      </p>
    </>
  );
}

function detailsOf(event: LogEntry): string {
  return Object.entries(event)
    .filter(([field]) => !["seq", "at", "actor", "type", "hash", "plan", "shard"].includes(field))
    .map(([field, value]) => `${field}: ${shortened(String(value), 120)}`)
    .join(", ");
}
