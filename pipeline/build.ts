import fs from "node:fs";
import path from "node:path";
import { assertUsableFolder, prepareStoreFolder, storeFolder } from "../wiki/layout.js";
import { type Settings, writeSettings } from "../wiki/settings.js";
import { Store } from "../wiki/store.js";
import type { Estimate } from "./agent-work/estimate.js";
import type { BuildReport } from "./build-report.js";
import { type BuildChoices, resolveSettings } from "./build-settings.js";
import { EmptyCorpus, refuseIfNoText, scanOrRefuse } from "./empty-corpus.js";
import type { Executor } from "./executors/executor.js";
import { bytesOf, ingest } from "./ingest.js";
import { assertAgent, estimateVersion, makeVersion, withStaff } from "./make-version.js";
import { asRun, lockWiki, type RunOptions, threadsFor } from "./open-run.js";
import type { Run } from "./run.js";

export interface BuildOptions extends BuildChoices, RunOptions {}

/** Builds a wiki, updates one, or resumes a build that was stopped: all three are the same work. */
export function build(options: BuildOptions): Promise<BuildReport> {
  return buildOn(threadsFor(options), options);
}

export function buildOn(executor: Executor, options: BuildOptions): Promise<BuildReport> {
  return afterIngesting(executor, options, async (run, { settings, ignored, warnings }) => {
    const report = await withStaff(run, options, settings, (staff) =>
      makeVersion(run, settings, staff, Number.POSITIVE_INFINITY),
    );
    writeSettings(run.store.wikiFolder, settings);
    return { ...report, sources: { ...report.sources, ignored }, warnings };
  });
}

/** What Claude agents would cost. Nothing is sent or published. */
export function estimateBuild(options: BuildOptions): Promise<Estimate> {
  return afterIngesting(threadsFor(options), options, (run, { settings }) => estimateVersion(run, settings, options));
}

/** Everything that can refuse the build comes before anything is written. */
async function afterIngesting<Result>(
  executor: Executor,
  options: BuildOptions,
  work: (run: Run, found: { settings: Settings; ignored: number; warnings: string[] }) => Promise<Result>,
): Promise<Result> {
  const wikiFolder = path.resolve(options.wiki);
  assertUsableFolder(wikiFolder);
  const { roots, settings, warnings } = resolveSettings(wikiFolder, options);
  assertAgent(options, settings);
  const firstCreated = [wikiFolder, storeFolder(wikiFolder)].find((folder) => !fs.existsSync(folder));

  // An existing wiki is locked before the scan, for a quick refusal. A new one has no place for a lock until after.
  let lock = firstCreated ? undefined : lockWiki(wikiFolder);
  try {
    const scan = scanOrRefuse(roots, settings, wikiFolder);
    prepareStoreFolder(wikiFolder);
    lock ??= lockWiki(wikiFolder);
    return await asRun(new Store(wikiFolder, bytesOf(scan.files)), executor, options, async (run) => {
      await ingest(run, scan);
      refuseIfNoText(run.draft);
      run.store.log.atomically(() => run.store.setRoots(settings.roots));
      return work(run, { settings, ignored: scan.ignored, warnings });
    });
  } catch (error) {
    lock?.close();
    if (error instanceof EmptyCorpus && error.wasRead && firstCreated) fs.rmSync(firstCreated, { recursive: true });
    throw error;
  } finally {
    lock?.close();
  }
}
