import type { Scan } from "../../corpus-adapters/scan.js";
import type { Snapshot } from "../../wiki/store/snapshot.js";
import { isAtOrUnder } from "../../wiki/store/source-table.js";
import type { Store } from "../../wiki/store/store.js";
import { COORDINATOR } from "../run/workers.js";

/** A file that cannot be read for this long is taken to be withheld on purpose, and its text goes. */
export const UNREADABLE_DAYS = 7;

/** Removes what the scan no longer finds, and records what it found but could not offer for reading. Returns those paths. */
export function recordAbsences(store: Store, draft: Snapshot, scan: Scan): string[] {
  const { sources } = store;
  const found = new Set([...scan.files.map(({ id }) => id), ...scan.skipped.map(({ path }) => path)]);
  const accounted = new Set<string>();
  const gone = new Set<string>();
  for (const [file, records] of sources.records.entries(draft.version)) {
    for (const id of records) accounted.add(id);
    if (!found.has(file)) gone.add(file);
  }
  for (const table of [sources.hashes, sources.skipReasons]) {
    for (const [id] of table.entries(draft.version)) if (!found.has(id) && !accounted.has(id)) gone.add(id);
  }
  const skipped = scan.skipped.filter(({ path, reason }) => sources.skipReasons.get(path, draft.version) !== reason);
  // Whether a listed file can be read again shows when its shard is read.
  const mended = sources.unreadable().filter(({ path }) => !found.has(path));
  if (gone.size + skipped.length + mended.length === 0) return [];

  store.log.append(COORDINATOR, { type: "scan-recorded", removed: gone.size, skipped: skipped.length }, () => {
    for (const { path } of mended) sources.setReadable(path);
    const kept = skipped.filter(({ path, reason }) => recordUnreadable(store, draft, path, reason));
    for (const file of gone) {
      if (kept.some(({ path }) => isAtOrUnder(file, path))) continue;
      sources.setFile(file, draft.version, []);
      sources.forgetReading(file);
    }
  });
  return [...gone, ...skipped.map(({ path }) => path)];
}

/** A file or folder that had text keeps it for a while. Returns whether it did. Call inside a transaction. */
export function recordUnreadable({ sources }: Store, draft: Snapshot, path: string, reason: string): boolean {
  const sinceMs = sources.unreadableSince(path) ?? Date.now();
  const isKept = draft.hasSourcesUnder(path) && Date.now() - sinceMs < UNREADABLE_DAYS * 86_400_000;
  sources.forgetReading(path);
  if (isKept) sources.setUnreadable({ path, reason, sinceMs });
  else {
    sources.setReadable(path);
    sources.setFile(path, draft.version, [{ id: path, reason }]);
  }
  return isKept;
}
