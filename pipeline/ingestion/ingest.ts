import fs from "node:fs";
import type { CorpusFile, Scan } from "../../corpus-adapters/scan.js";
import type { Storage } from "../../search/index/indexes.js";
import { codeVersion } from "../../wiki/code-version.js";
import { contentHash, valueHash } from "../../wiki/content-hash.js";
import type { Settings } from "../../wiki/folder/settings.js";
import { counted } from "../../wiki/page/phrasebook.js";
import type { Snapshot } from "../../wiki/store/snapshot.js";
import { isSameStamp } from "../../wiki/store/source-table.js";
import type { Store } from "../../wiki/store/store.js";
import { unmatchedWarnings } from "../options/exclusions.js";
import type { ResolvedCorpus } from "../options/settings.js";
import type { Workers } from "../run/workers.js";
import { dispatch } from "../run/workers.js";
import { recordAbsences, UNREADABLE_DAYS } from "./absences.js";
import { closeToOutsiders } from "./audience.js";
import { commitDocuments, ShardCommitter } from "./commit-shards.js";
import { CompanionFiles } from "./companion-files.js";
import { countFiles, refuseIfNoText, refuseMassLoss } from "./empty-corpus.js";
import type { KeptOut, Shard, ShardFile } from "./ingest-shard.js";
import { refuseLostText } from "./lost-text.js";
import { choosesParser } from "./parsing.js";
import { readShard } from "./read-shard.js";
import { ScanPrints } from "./settled-scan.js";
import { bytesOf, splitIntoShards } from "./shards.js";

/** Threads that have read this many bytes hold memory which planning needs, and new ones cost little beside that. */
const MUCH_TEXT = 500_000_000;

/** Makes the draft's sources match the scan, unless the corpus looks lost. Returns warnings. */
export async function ingest(
  storage: Storage,
  draft: Snapshot,
  workers: Workers,
  scan: Scan,
  corpus: ResolvedCorpus,
): Promise<string[]> {
  const { store } = storage;
  const { roots, settings, reading } = corpus;
  const fileCounts = countFiles(scan, roots);
  if (!corpus.mayShrink) refuseMassLoss(roots, store.fact("fileCounts") ?? {}, fileCounts);
  const warnings = [...scan.warnings, ...closeToOutsiders(store, roots, scan)];
  const options = { ...reading, parsesCode: choosesParser(store, scan, reading) };
  await readTouchedFiles(storage, draft, workers, scan, { options, keptOut: keptOutBy(settings) });
  warnings.push(...unmatchedWarnings(scan.unmatched, corpus.freshGlobs));
  if (!corpus.mayShrink) refuseLostText(store, draft, roots);
  refuseIfNoText(draft);
  if (draft.version === 1) storage.indexes.sources.mergeSegments();
  store.log.atomically(() => {
    store.setFact("roots", settings.roots);
    store.setFact("fileCounts", fileCounts);
  });
  // The list of files takes much memory, which planning needs.
  scan.files.length = 0;
  const unreadable = store.sources
    .unreadable()
    .map(
      ({ path, reason }) =>
        `${path} cannot be read (${reason}), and keeps its last text for up to ${UNREADABLE_DAYS} days.`,
    );
  return [...warnings, ...unreadable, ...newlyMasked(store, draft)];
}

/** What a purged path held is kept out for as long as the path is. */
export function keptOutBy({ roots, exclude, purged = [], purgedContent = {}, purgedTexts }: Settings): KeptOut {
  return {
    hasNamedRoots: roots.some(({ name }) => name),
    exclude,
    purged,
    purgedContent: Object.fromEntries(Object.entries(purgedContent).filter(([path]) => purged.includes(path))),
    purgedTexts,
  };
}

function newlyMasked(store: Store, draft: Snapshot): string[] {
  const isNew = (hash: string): boolean => store.sources.holders(hash, draft.version - 1).length === 0;
  const sources = [...store.masks.hashes()].filter(isNew).flatMap((hash) => draft.holders(hash));
  return sources.length > 0
    ? [`Secrets were masked in ${counted(sources.length, "source")}; "status" says where.`]
    : [];
}

/** Reads the files that were touched since they were last read, and all of them when the code that reads has changed. */
async function readTouchedFiles(
  storage: Storage,
  draft: Snapshot,
  workers: Workers,
  scan: Scan,
  rules: Pick<Shard, "options" | "keptOut">,
): Promise<void> {
  const { store } = storage;
  // An adapter counts by its code, and not by where that lies.
  const adapters = rules.options.adapters.map((file) => contentHash(fs.readFileSync(file)));
  const { exclude, ...keptOut } = rules.keptOut;
  const fingerprint = valueHash([codeVersion(["corpus-adapters"]), keptOut, { ...rules.options, adapters }]);
  if (store.fact("readingOptions") !== fingerprint) {
    store.log.atomically(() => {
      store.sources.forgetAllReadings();
      store.setFact("readingOptions", fingerprint);
    });
  }
  if (valueHash(store.fact("exclusions") ?? []) !== valueHash(exclude)) {
    // The scan sees to whole files. An archive has to be opened again, and one whose members were all excluded too.
    store.log.atomically(() => {
      const hasOneDocument = (id: string): boolean =>
        draft.sourceHash(id) !== undefined && store.sources.records.get(id, draft.version) === undefined;
      for (const { id } of scan.files) if (!hasOneDocument(id)) store.sources.forgetReading(id);
      store.setFact("exclusions", exclude);
    });
  }
  const companions = new CompanionFiles(scan.files, rules);
  companions.forgetOutdatedReadings(store);
  const prints = new ScanPrints(scan);
  const settled = store.sources.settledScan();
  if (settled?.listing === prints.listing && settled.stamps === prints.stamps) return;
  store.log.atomically(() => store.sources.setSettledScan(undefined));
  const absent = settled?.listing === prints.listing ? [] : recordAbsences(store, draft, scan);
  // When a file called `a.zip#b` goes, `a.zip` has to be read again although it has not changed.
  const unsettlesOthers = absent.some((id) => id.includes("#"));
  const isTouched = (file: CorpusFile): boolean => !isSameStamp(store.sources.lastReading(file.id), file);
  const touched = prints.filesChangedSince(unsettlesOthers ? undefined : settled).filter(isTouched);
  const namesLikeRecords = new Set(scan.files.flatMap(({ id }) => (id.includes("#") ? [id] : [])));

  const total = bytesOf(touched);
  let done = 0;
  if (total > 0) workers.report({ stage: "ingest", done, total, unit: "bytes" });
  const committer = new ShardCommitter(storage, draft);
  await dispatch(workers, splitIntoShards(touched), async (files, worker) => {
    const shard = {
      ...rules,
      companions: companions.neededBy(files),
      files: files.map((file) => withWhatIsKnown(store, draft, file)),
    };
    const results = await readShard(workers.executor, shard, store.documents, (sources) =>
      commitDocuments(storage, sources, () =>
        store.log.append(worker, { type: "documents-stored", documents: sources.length }),
      ),
    );
    for (const [position, result] of results.entries()) {
      // The scan does not see the records that a glob matches.
      const unmatched = result.status === "read" && result.unmatchedGlobs;
      if (unmatched) scan.unmatched.exclude = scan.unmatched.exclude.filter((glob) => unmatched.includes(glob));
      // A file that is really called `a.zip#b` has the better right to that id.
      if (result.status === "read")
        result.sources = result.sources.filter(({ id }) => id === files[position]?.id || !namesLikeRecords.has(id));
    }
    committer.add({ worker, files, results });
    done += bytesOf(files);
    workers.report({ stage: "ingest", done, total, unit: "bytes" });
  }).finally(() => committer.flush());
  if (total > MUCH_TEXT) await workers.executor.rest?.();
  if (store.sources.unreadable().length === 0 && !touched.some(isTouched))
    store.log.atomically(() => store.sources.setSettledScan(prints.toSettled()));
}

function withWhatIsKnown({ sources }: Store, { version }: Snapshot, file: CorpusFile): ShardFile {
  const last = sources.lastReading(file.id);
  const knownSources = (last ? [file.id, ...(sources.records.get(file.id, version) ?? [])] : []).map((id) => ({
    id,
    hash: sources.hashes.get(id, version),
    reason: sources.skipReasons.get(id, version),
  }));
  return { ...file, knownBytes: last?.bytesHash, knownSources };
}
