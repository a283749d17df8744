import { SingleBar } from "cli-progress";
import type { Progress } from "../../pipeline/run/workers.js";
import { formatBytes, formatDuration, warn } from "./terminal.js";

const STAGE_NAMES: Record<Progress["stage"], string> = {
  ingest: "Reading",
  plan: "Planning areas and topics",
  write: "Writing pages",
  dream: "Dreaming: merging duplicates, repairing links, writing the index",
  agents: "Agent tasks",
  publish: "Publishing",
  embed: "Embedding",
};

/** In a log file, a line this often is enough to show that a build is alive. */
const SECONDS_BETWEEN_LINES = 10;

/** Shows a build's progress on standard error: as a bar on a terminal, as plain lines elsewhere. */
export class ProgressDisplay {
  #stage: Progress["stage"] | undefined;
  #stageStart = 0;
  #done = 0;
  #lastLine = 0;
  #bar: SingleBar | undefined;

  show(progress: Progress): void {
    const { stage, done, total } = progress;
    const now = performance.now() / 1000;
    // Between rounds the free stages run again, briefly, and would only clutter the display.
    if (this.#stage === "agents" && stage !== "agents" && stage !== "publish" && stage !== "embed") return;
    if (stage !== this.#stage || done < this.#done) this.#begin(progress, now);
    this.#done = done;
    if (total === 0) return;
    if (process.stderr.isTTY) this.#bar ??= startBar(progress);

    const figures = describe(progress, now - this.#stageStart);
    if (this.#bar) {
      this.#bar.update(done, { figures });
    } else if (done === total || now - this.#lastLine >= SECONDS_BETWEEN_LINES) {
      warn(`${STAGE_NAMES[stage]}: ${figures}`);
      this.#lastLine = now;
    }
  }

  stop(): void {
    this.#bar?.stop();
    this.#bar = undefined;
  }

  #begin({ stage, total }: Progress, now: number): void {
    this.stop();
    this.#stage = stage;
    this.#stageStart = now;
    this.#lastLine = total === 0 ? now : Number.NEGATIVE_INFINITY;
    if (total === 0) warn(STAGE_NAMES[stage]);
  }
}

function startBar({ stage, total }: Progress): SingleBar {
  const format = `${STAGE_NAMES[stage].padEnd(13)} [{bar}] {figures}`;
  const bar = new SingleBar({ format, barsize: 16, linewrap: true });
  bar.start(total, 0, { figures: "" });
  return bar;
}

function describe({ done, total, unit }: Progress, seconds: number): string {
  const amount = (count: number): string =>
    unit === "bytes" ? formatBytes(count) : Math.round(count).toLocaleString("en-US");
  const rate = done / seconds;
  const isMeasured = done > 0 && seconds > 0;
  const left = isMeasured && done < total ? `, ${formatDuration((total - done) / rate)} left` : "";
  if (unit === "percent") return `${done}%${left}`;
  const share = `${amount(done)} of ${amount(total)}${unit === "tokens" ? " tokens" : ""}`;
  return isMeasured ? `${share}, ${amount(rate)}/s${left}` : share;
}
