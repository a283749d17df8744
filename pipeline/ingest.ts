import type { CorpusFile, Scan } from "../corpus-adapters/scan.js";
import { valueHash } from "../wiki/content-hash.js";
import type { Shard, ShardResult } from "./ingest-shard.js";
import { COORDINATOR, dispatch, type Run } from "./run.js";
import { splitIntoShards } from "./shards.js";

/** Brings the draft's sources level with the scan, reading only the files that were touched since they were last read. */
export async function ingest(run: Run, scan: Scan): Promise<void> {
  recordAbsences(run, scan);
  const files = scan.files
    .filter((file) => !run.store.sources.isUntouched(file.id, file))
    .map((file) => ({ ...file, knownHash: run.draft.sourceHash(file.id) }));

  const total = bytesOf(files);
  let done = 0;
  if (total > 0) run.report({ stage: "ingest", done, total, unit: "bytes" });
  await dispatch(run, splitIntoShards(files), async (shard, worker) => {
    commitShard(run, worker, shard, await run.executor.run({ kind: "ingest", input: shard }));
    done += bytesOf(shard);
    run.report({ stage: "ingest", done, total, unit: "bytes" });
  });
}

/** The index commits first: a crash in between leaves entries that no version refers to, never a source without any. */
function commitShard({ store, indexes, draft }: Run, worker: string, shard: Shard, results: ShardResult): void {
  indexes.sources.add(results.flatMap(({ document }) => document?.entry ?? []));
  const outcomes = results.map(({ outcome }) => outcome);
  const counts = {
    files: shard.length,
    bytes: bytesOf(shard),
    skipped: outcomes.filter((it) => "reason" in it).length,
  };
  store.log.append(worker, { type: "shard-ingested", shard: valueHash(outcomes), ...counts }, () => {
    for (const [position, file] of shard.entries()) {
      const { outcome, document, isWorthRetrying } = results[position] ?? {};
      if (document) store.documents.add(document.packed);
      store.sources.set(file.id, draft.version, outcome, isWorthRetrying ? undefined : file);
    }
  });
}

/** Removes what the scan no longer finds, and records what it found but could not offer for reading. */
function recordAbsences({ store, draft }: Run, scan: Scan): void {
  const { hashes, skipReasons } = store.sources;
  const present = new Set([...scan.files.map(({ id }) => id), ...scan.skipped.map(({ path }) => path)]);
  const gone: string[] = [];
  for (const table of [hashes, skipReasons]) {
    for (const [id] of table.entries(draft.version)) if (!present.has(id)) gone.push(id);
  }
  const skipped = scan.skipped.filter(({ path, reason }) => skipReasons.get(path, draft.version) !== reason);
  if (gone.length + skipped.length === 0) return;
  store.log.append(COORDINATOR, { type: "scan-recorded", removed: gone.length, skipped: skipped.length }, () => {
    for (const id of gone) store.sources.set(id, draft.version, undefined);
    for (const { path, reason } of skipped) store.sources.set(path, draft.version, { reason });
  });
}

export function bytesOf(files: CorpusFile[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}
