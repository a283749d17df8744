import type { Plan } from "../agents/extractive/planner.js";
import { valueHash } from "../wiki/content-hash.js";
import type { Settings } from "../wiki/settings.js";
import type { VersionRecord } from "../wiki/store.js";
import { indexPages } from "./indexing.js";
import { COORDINATOR, type Run } from "./run.js";

/** Whether the draft, or the settings that shape its pages, differ at all from the published version. */
export function isDraftNew({ store, draft }: Run, settings: Settings): boolean {
  const { sources, pages } = store;
  const tables = [sources.hashes, sources.skipReasons, pages.hashes, pages.assignments];
  return (
    store.latestVersion()?.settings !== shapeOf(settings) || tables.some((table) => table.hasChanges(draft.version))
  );
}

/** Makes the draft the live version, in one step. */
export function publish(run: Run, plan: Plan, settings: Settings): VersionRecord {
  const { store, draft } = run;
  indexPages(run, store.pages.hashes.entries(draft.version));
  const pages = draft.pages();
  const record: VersionRecord = {
    version: draft.version,
    publishedAt: new Date().toISOString(),
    settings: shapeOf(settings),
    sources: plan.sources,
    pages: pages.length,
    textBytes: plan.textBytes,
    wikiBytes: pages.reduce((sum, { markdown }) => sum + Buffer.byteLength(markdown), 0),
    isCutForSpace: plan.limits.isCutForSpace,
  };
  store.publish(COORDINATOR, record);
  return record;
}

/** Roots and globs are left out: they act on pages only through the sources that they select. */
function shapeOf({ title, maxPages, maxSizePercent }: Settings): string {
  return valueHash([title, maxPages, maxSizePercent]);
}
