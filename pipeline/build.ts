import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { type RunLock, tryRunLock } from "../coordination-log/run-lock.js";
import type { Scan } from "../corpus-adapters/scan.js";
import { Indexes } from "../search/passage-index.js";
import { DreamwikiError } from "../wiki/errors.js";
import { assertUsableFolder, prepareStoreFolder, storeFolder } from "../wiki/layout.js";
import { writeMarkdownFolder } from "../wiki/markdown-folder.js";
import { type Settings, writeSettings } from "../wiki/settings.js";
import { Snapshot } from "../wiki/snapshot.js";
import { Store } from "../wiki/store.js";
import { type BuildReport, buildReport } from "./build-report.js";
import { type BuildChoices, resolveSettings } from "./build-settings.js";
import { dream } from "./dreams/dream.js";
import { EmptyCorpus, refuseIfNoText, scanOrRefuse } from "./empty-corpus.js";
import type { Executor } from "./executors/executor.js";
import { ThreadExecutor } from "./executors/thread-executor.js";
import { restoreLostIndexes } from "./indexing.js";
import { bytesOf, ingest } from "./ingest.js";
import { isDraftNew, publish } from "./publish.js";
import { COORDINATOR, type Progress, type Run, stageStarted } from "./run.js";
import { plan, write } from "./write.js";

export interface BuildOptions extends BuildChoices {
  /** The wiki's folder: new, empty or built before. */
  wiki: string;
  /** By default one for each core, up to 8. The wiki's bytes do not depend on it. */
  threads?: number;
  /** Stops the build once the tasks in flight are stored. Building again resumes it. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** One thread writes the index, and it cannot keep up with more workers than this. */
const MAX_DEFAULT_THREADS = 8;

/** Builds a wiki, updates one, or resumes a build that was stopped: all three are the same work. */
export function build(options: BuildOptions): Promise<BuildReport> {
  const { threads = Math.min(os.availableParallelism(), MAX_DEFAULT_THREADS) } = options;
  return coordinate(options, () => new ThreadExecutor(threads));
}

/** Everything that can refuse the build comes before anything is written. */
export async function coordinate(options: BuildOptions, startExecutor: () => Executor): Promise<BuildReport> {
  const wikiFolder = path.resolve(options.wiki);
  assertUsableFolder(wikiFolder);
  const { roots, settings, warnings } = resolveSettings(wikiFolder, options);
  const { signal, onProgress: report = () => {} } = options;
  const firstCreated = [wikiFolder, storeFolder(wikiFolder)].find((folder) => !fs.existsSync(folder));

  const cleanups: (() => void | Promise<void>)[] = [];
  const keep = <Resource extends { close(): void | Promise<void> }>(resource: Resource): Resource => {
    cleanups.unshift(() => resource.close());
    return resource;
  };
  try {
    // An existing wiki is locked before the scan, for a quick refusal. A new one has no place for a lock until after.
    if (!firstCreated) keep(lockWiki(wikiFolder));
    const scan = scanOrRefuse(roots, settings, wikiFolder);
    prepareStoreFolder(wikiFolder);
    if (firstCreated) keep(lockWiki(wikiFolder));

    const store = keep(new Store(wikiFolder, bytesOf(scan.files)));
    const draft = new Snapshot(store, (store.latestVersion()?.version ?? 0) + 1);
    const indexes = keep(new Indexes(wikiFolder));
    const executor = keep(startExecutor());
    return { ...(await runStages({ store, indexes, draft, executor, signal, report }, scan, settings)), warnings };
  } catch (error) {
    if (error instanceof EmptyCorpus && error.wasRead && firstCreated) {
      cleanups.push(() => fs.rmSync(firstCreated, { recursive: true }));
    }
    throw error;
  } finally {
    for (const cleanup of cleanups) await cleanup();
  }
}

async function runStages(run: Run, scan: Scan, settings: Settings): Promise<BuildReport> {
  const { store, draft } = run;
  store.log.append(COORDINATOR, { type: "run-started", version: draft.version }, () => store.leases.releaseAll());
  try {
    restoreLostIndexes(run);
    await ingest(run, scan);
    refuseIfNoText(draft);
    let live = store.latestVersion();
    if (!live || isDraftNew(run, settings)) {
      const planned = plan(run, settings);
      await write(run, planned);
      await dream(run, planned, settings);
      run.report(stageStarted("publish"));
      live = publish(run, planned, settings);
    }
    writeSettings(store.wikiFolder, settings);
    const editedFiles = writeMarkdownFolder(store, new Snapshot(store, live.version).pages());
    const outcome = live.version === draft.version ? "published" : "unchanged";
    store.log.append(COORDINATOR, { type: "run-finished", outcome }, () => store.setRoots(settings.roots));
    return buildReport(store, draft.version, live, { ignored: scan.ignored, editedFiles });
  } catch (error) {
    store.log.append(COORDINATOR, { type: "run-finished", outcome: run.signal?.aborted ? "interrupted" : "failed" });
    throw error;
  }
}

function lockWiki(wikiFolder: string): RunLock {
  const lock = tryRunLock(path.join(storeFolder(wikiFolder), "run.lock"));
  if (!lock) throw new DreamwikiError(`another build is running on ${wikiFolder}; wait for it to finish, or stop it`);
  return lock;
}
