import fs from "node:fs";
import { InvalidAdapter, loadAdapters } from "../corpus-adapters/custom/load.js";
import type { Scan } from "../corpus-adapters/scan.js";
import type { Storage } from "../search/index/indexes.js";
import { expireAsked } from "../wiki/asked/asked-log.js";
import { DreamwikiError } from "../wiki/errors.js";
import { Store } from "../wiki/store/store.js";
import { assertUsableFolder, prepareStoreFolder, storeFolder } from "../wiki/store/store-files.js";
import type { BuildReport } from "./build-report.js";
import { readGate } from "./evaluation/gate.js";
import { EmptyCorpus, scanOrRefuse } from "./ingestion/empty-corpus.js";
import { refuseOtherCorpus } from "./ingestion/other-corpus.js";
import { bytesOf } from "./ingestion/shards.js";
import { makeVersion, withAgents } from "./make-version.js";
import type { RunOptions } from "./options/run-options.js";
import { folderOf, resolveAgent, resolveWorkers } from "./options/run-options.js";
import type { BuildChoices, Corpus, ResolvedCorpus } from "./options/settings.js";
import { resolveBuild, resolveRefresh } from "./options/settings.js";
import { loggingRefusal } from "./run/failures.js";
import { asRun } from "./run/open-run.js";
import { lockWiki } from "./run/open-storage.js";
import { explained } from "./run/storage-errors.js";
import type { Workers } from "./run/workers.js";
import { finishPurge } from "./upkeep/purge.js";

export interface BuildOptions extends BuildChoices, RunOptions {
  corpus: Corpus;
}

export interface RefreshOptions extends BuildChoices, RunOptions {
  /** Where the corpus, or some of its named roots, can now be found. */
  corpus?: Corpus;
}

/** Without a model, a smaller corpus has its pages before anyone could type a search. */
const LONG_BUILD = { files: 2000, bytes: 20_000_000 };

/** Builds a wiki, updates one, or resumes a build that was stopped: all three are the same work. */
export async function build(options: BuildOptions): Promise<BuildReport> {
  return buildFrom(options, (wikiFolder) => resolveBuild(wikiFolder, options.corpus, options));
}

/** A build from the recorded roots and settings. */
export async function refresh(options: RefreshOptions): Promise<BuildReport> {
  return buildFrom(options, (wikiFolder) => resolveRefresh(wikiFolder, options.corpus, options));
}

function buildFrom(options: RunOptions, resolve: (wikiFolder: string) => ResolvedCorpus): Promise<BuildReport> {
  return loggingRefusal(folderOf(options), async () => {
    // A purge that was cut short comes first, since it adds to the settings.
    const warnings = await finishPurge(usableFolder(options));
    const resolved = resolve(folderOf(options));
    return buildOn(resolveWorkers(options), options, { ...resolved, warnings: [...warnings, ...resolved.warnings] });
  });
}

export async function buildOn(workers: Workers, options: RunOptions, resolved: ResolvedCorpus): Promise<BuildReport> {
  const wikiFolder = folderOf(options);
  const { settings } = resolved;
  const choice = resolveAgent(options, settings);
  const gate = readGate(options.gate);
  const publishAs = options.promote === false ? "review" : "live";
  const report = await afterScanning(wikiFolder, wikiFolder, workers, resolved, (storage, watched, scan) => {
    const isLong =
      typeof choice === "object" || scan.files.length >= LONG_BUILD.files || bytesOf(scan.files) >= LONG_BUILD.bytes;
    const onSearchable = (): void => {
      if (isLong) options.onNotice?.("You can search the sources now, while the pages are being written.");
    };
    return withAgents(storage.store, watched, choice, (agents) =>
      makeVersion(storage, watched, { settings, corpus: { scan, resolved }, agents, publishAs, gate, onSearchable }),
    );
  });
  expireAsked(wikiFolder, settings.keepQuestionsDays);
  return { ...report, warnings: [...report.warnings, ...(await finishPurge(wikiFolder))] };
}

export function usableFolder(options: RunOptions): string {
  assertUsableFolder(folderOf(options));
  return folderOf(options);
}

/**
 * Scans the corpus and does `work` as a run in `runFolder`, which only a dry run has apart from the wiki's own.
 * Everything that can refuse a build comes before any source or page is changed.
 */
export async function afterScanning<Outcome>(
  wikiFolder: string,
  runFolder: string,
  workers: Workers,
  { roots, settings, reading, formerRoots, replacesCorpus }: ResolvedCorpus,
  work: (storage: Storage, workers: Workers, scan: Scan) => Promise<Outcome>,
): Promise<Outcome> {
  await assertAdapters(reading.adapters);
  await workers.executor.prepare?.(roots);
  const firstCreated = [runFolder, storeFolder(runFolder)].find((folder) => !fs.existsSync(folder));
  // An existing wiki is locked before the scan, for a quick refusal. A new one has no place for a lock until after.
  let lock = firstCreated ? undefined : lockWiki(runFolder);
  try {
    const scan = scanOrRefuse(roots, settings, wikiFolder);
    prepareStoreFolder(runFolder);
    lock ??= lockWiki(runFolder);
    return await asRun(new Store(runFolder, bytesOf(scan.files)), workers, (storage, watched) => {
      if (formerRoots && !replacesCorpus) refuseOtherCorpus(storage.store, scan, formerRoots);
      return work(storage, watched, scan);
    });
  } catch (error) {
    lock?.close();
    if (error instanceof EmptyCorpus && error.wasRead && firstCreated) fs.rmSync(firstCreated, { recursive: true });
    throw explained(error, runFolder);
  } finally {
    lock?.close();
  }
}

/** An adapter that does not load would otherwise make every file unreadable. */
async function assertAdapters(modules: string[]): Promise<void> {
  await loadAdapters(modules).catch((error: unknown) => {
    throw error instanceof InvalidAdapter ? new DreamwikiError(error.message) : error;
  });
}
