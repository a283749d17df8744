import { resultTypeNamed } from "../agents/tasks/kinds.js";
import type { WikiView } from "../agents/wiki-view.js";
import { codeVersion } from "../wiki/code-version.js";
import { valueHash } from "../wiki/content-hash.js";
import { writeGitFiles } from "../wiki/folder/git-files.js";
import { writeLockFile } from "../wiki/folder/lock-file.js";
import { writePageFiles } from "../wiki/folder/page-files.js";
import type { Settings } from "../wiki/folder/settings.js";
import { readNotes } from "../wiki/notes/notebook.js";
import type { Result } from "../wiki/store/result-table.js";
import type { Snapshot } from "../wiki/store/snapshot.js";
import type { Store } from "../wiki/store/store.js";
import { recordStoreSize } from "../wiki/store/store-files.js";
import { COORDINATOR } from "./run/workers.js";
import { adoptLockFile } from "./upkeep/adopt-lock.js";

/** Whether the draft, or the settings that shape its pages, differ at all from the newest version. */
export function isDraftNew(store: Store, draft: Snapshot, settings: Settings): boolean {
  return (
    store.versions.newest()?.settings !== shapeOf(settings, store.wikiFolder) ||
    store.versionedTables().some((table) => table.hasChanges(draft.version))
  );
}

/** Whether planning and writing would change nothing: the sources, settings, results and code are those of the last run. */
export function isUpToDate(store: Store, draft: Snapshot, settings: Settings): boolean {
  const [version, inputs] = store.fact("madeFrom") ?? [];
  return (
    version === draft.version - 1 && inputs === inputsOf(store.results.all()) && !isDraftNew(store, draft, settings)
  );
}

export function recordUpToDate(store: Store, wiki: WikiView): void {
  store.log.atomically(() =>
    store.setFact("madeFrom", [store.versions.newest()?.version ?? 0, inputsOf(wiki.results.all)]),
  );
}

/** Makes the draft a version, in one step. One that builds on a version which waits has to wait too, and for the same. */
export function publish(store: Store, wiki: WikiView, as: "live" | "gated" | "review" | "trial"): void {
  const { snapshot, plan, settings } = wiki;
  const pages = snapshot.pages();
  const live = store.versions.live()?.version ?? 0;
  const waiting = store.versions.all().filter(({ version, isTrial }) => version > live && !isTrial);
  const isPromoted = as === "live" && waiting.length === 0;
  const needsReview = as === "review" || as === "trial" || waiting.some(({ waitsForGate }) => !waitsForGate);
  const setAside = plan.briefs.flatMap(({ name }) => {
    const reason = wiki.whySetAside(name);
    return reason === undefined ? [] : [{ name, reason }];
  });
  store.versions.publish(COORDINATOR, {
    version: snapshot.version,
    publishedAt: new Date().toISOString(),
    settings: shapeOf(settings, store.wikiFolder),
    instructions: settings.instructions ?? "",
    sources: plan.sources,
    pages: pages.length,
    links: pages.reduce((sum, { links }) => sum + links.length, 0),
    textBytes: plan.textBytes,
    wikiBytes: pages.reduce((sum, { markdown }) => sum + Buffer.byteLength(markdown), 0),
    isCutForSpace: plan.isCutForSpace,
    setAside,
    isPromoted,
    isTrial: as === "trial",
    ...(!isPromoted && !needsReview && { waitsForGate: true }),
  });
}

/** Makes the wiki's folder match the live version. */
export function writeFolder(store: Store): ReturnType<typeof writePageFiles> {
  recordStoreSize(store.wikiFolder);
  const live = store.versions.live();
  if (!live) return { replaced: [], edited: [] };
  writeGitFiles(store.wikiFolder);
  const files = writePageFiles(store, live.version);
  writeLockFile(store, live.version, () => {
    // The file may have gained lines since the run began.
    adoptLockFile(store);
    return sharedResults(store.results.all());
  });
  return files;
}

/** What other copies of the wiki need. Of the texts that have been replaced, that is the last, which an undone edit brings back. */
function sharedResults(results: Result[]): Result[] {
  const replaced = new Set(results.flatMap(({ replaces }) => replaces));
  const previous = new Set(results.flatMap(({ id, replaces }) => (replaced.has(id) ? [] : replaces.slice(-1))));
  return results.filter(({ id, type }) => !resultTypeNamed(type)?.isPrivate && (!replaced.has(id) || previous.has(id)));
}

/** Roots and globs are left out: they act on pages only through the sources that they select. Notes are in, since pages list them. */
function shapeOf(
  { title, maxPages, maxSizePercent, instructions, sourcePages, tables }: Settings,
  wikiFolder: string,
): string {
  const notes = readNotes(wikiFolder).map(({ id, text, check }) => [id, text, check?.claim?.text]);
  return valueHash([
    title,
    maxPages,
    maxSizePercent,
    instructions || undefined,
    sourcePages || undefined,
    notes,
    ...(tables ? [tables] : []),
  ]);
}

function inputsOf(results: Result[]): string {
  return valueHash([
    codeVersion(["pipeline", "agents", "graph", "wiki"]),
    results.filter(({ type }) => !resultTypeNamed(type)?.isPrivate).map(({ id }) => id),
  ]);
}
