import type { Run } from "./lines.js";

/** In ems: enough for a superscript, and less than any step between lines. */
const BASELINE_TOLERANCE = 0.55;
/** Looking for a late run's line compares every line with every other, and a page with more is a map or a diagram. */
const MAX_LINES = 1000;

interface Baseline {
  runs: Run[];
  /** Its largest type. */
  anchor: Run;
  left: number;
  right: number;
}

/** Groups a page's runs into lines, in the order in which the page draws them. */
export function groupByBaseline(runs: Run[]): Run[][] {
  const baselines: Baseline[] = [];
  for (const run of runs) {
    const open = baselines.at(-1);
    const isBlank = run.text.trim() === "";
    if (open && isOn(run, open)) {
      open.runs.push(run);
      if (isBlank) continue;
      if (run.size > open.anchor.size) open.anchor = run;
      open.left = Math.min(open.left, run.x);
      open.right = Math.max(open.right, run.x + run.width);
    } else if (!isBlank) baselines.push({ runs: [run], anchor: run, left: run.x, right: run.x + run.width });
  }
  return (baselines.length > MAX_LINES ? baselines : withLateRunsInPlace(baselines)).map((baseline) => baseline.runs);
}

/** Some writers draw a page's superscripts after all of its text, into the gaps that they left. */
function withLateRunsInPlace(baselines: Baseline[]): Baseline[] {
  const kept: Baseline[] = [];
  for (const late of baselines) {
    const { anchor, left } = late;
    const host = kept.find(
      (line) =>
        anchor.size < line.anchor.size && isOn(anchor, line) && left > line.left && left < line.right + anchor.size / 2,
    );
    if (host) host.runs = host.runs.concat(late.runs);
    else kept.push(late);
  }
  return kept;
}

function isOn(run: Run, { anchor }: Baseline): boolean {
  return run.turn === anchor.turn && Math.abs(run.y - anchor.y) <= BASELINE_TOLERANCE * Math.max(run.size, anchor.size);
}
