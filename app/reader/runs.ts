import type { LogEntry } from "../../coordination-log/events.js";
import type { Spend } from "../../coordination-log/ledger.js";
import { type LiveProgress, readLiveProgress } from "../../pipeline/run/live-progress.js";
import { isRunGoing } from "../../pipeline/run/open-storage.js";
import type { Store } from "../../wiki/store/store.js";
import { type Run, RunHistory } from "./run-history.js";

const EVENTS_SHOWN = 50;

/** What changes while a build runs. */
export interface Activity {
  isRunning: boolean;
  /** Missing for a run on another machine, or in another container. */
  running: LiveProgress | undefined;
  /** Oldest first. */
  runs: Run[];
  lastGate?: RunHistory["lastGate"];
  /** Newest first. */
  events: LogEntry[];
  lastSeq: number;
  spend: Spend[];
  /** The newest version and the live one. When this changes, the rest of the view is out of date. */
  versions: string;
}

export const NO_ACTIVITY: Activity = {
  isRunning: false,
  running: undefined,
  runs: [],
  events: [],
  lastSeq: 0,
  spend: [],
  versions: "",
};

/** With `before`, the events that precede that position, rather than the newest. */
export function activityIn(store: Store, before = Number.POSITIVE_INFINITY): Activity {
  const versions = [store.versions.newest()?.version, store.versions.live()?.version].filter(Boolean).join();
  const lastSeq = store.log.lastSeq();
  const last = Math.min(lastSeq, before - 1);
  const events: LogEntry[] = [];
  for (const entry of store.log.entries(Math.max(0, last - EVENTS_SHOWN))) {
    if (entry.seq > last) break;
    events.unshift(entry);
  }
  const running = readLiveProgress(store.wikiFolder);
  const { runs, lastGate } = RunHistory.of(store);
  // Asking for the lock holds up a run that is starting, so it is done only when the log leaves a doubt.
  const isUnfinished = runs.findLast(({ outcome }) => outcome !== "refused")?.outcome === undefined && runs.length > 0;
  const isRunning = running !== undefined || (isUnfinished && isRunGoing(store.wikiFolder));
  return { isRunning, running, runs, lastGate, events, lastSeq, spend: store.ledger.spend(), versions };
}
