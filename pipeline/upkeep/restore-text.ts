import { DreamwikiError } from "../../wiki/errors.js";
import { possibleFilesOf } from "../../wiki/store/source-table.js";
import type { Store } from "../../wiki/store/store.js";
import { settleHashes } from "../ingestion/commit-shards.js";
import { CompanionFiles } from "../ingestion/companion-files.js";
import { scanOrRefuse } from "../ingestion/empty-corpus.js";
import { keptOutBy } from "../ingestion/ingest.js";
import type { IngestedSource } from "../ingestion/ingest-shard.js";
import { readShard } from "../ingestion/read-shard.js";
import { splitIntoShards } from "../ingestion/shards.js";
import { resolveRefresh } from "../options/settings.js";
import { COORDINATOR, dispatch, type Workers } from "../run/workers.js";

/**
 * Puts damaged text back from the files that still hold it, in every version and without making a new one.
 * The remains of any other are dropped, so that the next refresh captures its file as that now is. Returns warnings.
 */
export async function restoreText(store: Store, workers: Workers, adapters: string[] | undefined): Promise<string[]> {
  const { documents, sources, log } = store;
  const damaged = [...sources.hashes.everyEntry()].filter(([, hash]) => !documents.isWhole(hash));
  if (damaged.length === 0) return [];
  const warnings: string[] = [];
  try {
    await readAgain(store, workers, damaged, adapters);
  } catch (error) {
    if (!(error instanceof DreamwikiError)) throw error;
    warnings.push(`No text could be restored: ${error.message}.`);
  }
  const lost = damaged.filter(([, hash]) => !documents.isWhole(hash));
  if (lost.length === 0) return warnings;
  log.append(COORDINATOR, { type: "documents-dropped", documents: lost.length }, () => {
    for (const [id, hash] of lost) {
      documents.remove(hash);
      sources.forgetReading(id);
    }
  });
  return warnings;
}

async function readAgain(
  store: Store,
  workers: Workers,
  damaged: [id: string, hash: string][],
  adapters: string[] | undefined,
): Promise<void> {
  const { roots, settings, reading } = resolveRefresh(store.wikiFolder, undefined, { adapters });
  const { files } = scanOrRefuse(roots, settings, store.wikiFolder);
  const paths = new Set(damaged.flatMap(([id]) => possibleFilesOf(id)));
  const holders = files.filter(({ id }) => paths.has(id));
  const wanted = new Set(damaged.map(([, hash]) => hash));
  const restore = (sources: IngestedSource[]): void => {
    settleHashes(store, sources);
    const found = sources.flatMap(({ hash = "", document }) => (document && wanted.has(hash) ? [document.packed] : []));
    if (found.length > 0)
      store.log.append(COORDINATOR, { type: "documents-stored", documents: found.length }, () =>
        store.documents.add(found),
      );
  };
  const rules = { options: reading, keptOut: keptOutBy(settings) };
  const companions = new CompanionFiles(files, rules);
  await dispatch(workers, splitIntoShards(holders), async (some) => {
    const unread = some.map((file) => ({ ...file, knownBytes: undefined, knownSources: [] }));
    const shard = { ...rules, files: unread, companions: companions.neededBy(some) };
    for (const result of await readShard(workers.executor, shard, store.documents, restore))
      if (result.status === "read") restore(result.sources);
  });
}
