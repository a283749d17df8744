import { pageFile } from "../wiki/page/page.js";
import type { Store } from "../wiki/store/store.js";
import { kindOfChange, sourceChanges } from "../wiki/store/version-diff.js";
import type { Comparison } from "./evaluation/compare.js";
import type { Tally } from "./models/job.js";

export interface BuildReport {
  /** The newest version. A build that finds nothing changed makes no new one. */
  version: number;
  /** False while that version waits for review. */
  isLive: boolean;
  sources: {
    added: number;
    changed: number;
    removed: number;
    /** Of those added, how many are removed ones under a new path. */
    moved: number;
    unchanged: number;
    /** Files that could not be read. `status` lists them with their reasons. */
    skipped: number;
    partlyRead: number;
    /** Files and folders left out by globs or by `.gitignore`. */
    ignored: number;
  };
  pages: { total: number; written: number; removed: number };
  /** The names of the pages that this run changed. */
  changes: { added: string[]; changed: string[]; removed: string[] };
  size: {
    wikiBytes: number;
    textBytes: number;
    /** How many pages were shortened to fit their allowance. */
    pagesShortened: number;
    /** Whether the size limit left room for fewer pages than the corpus calls for. */
    isCutForSpace: boolean;
  };
  /** Written pages whose evidence is gone. They are kept, and come back with it. */
  setAside: { name: string; reason: string }[];
  /** Pages that someone has edited by hand, and that were therefore left as they are on disk. */
  editedFiles: string[];
  /** What the extractive agent took from the instructions, if they name any subjects. */
  subjects?: string[];
  /** Consequences of the options that their user may not have meant. */
  warnings: string[];
  spentUsd: number;
  /** Present when a gate held a version against the live one. If that `isWorse`, readers keep the live one. */
  gate?: Comparison;
  /** Present when Claude or outside agents were asked for. */
  agents?: AgentsReport;
}

export interface AgentsReport extends Omit<Tally, "spentUsd"> {
  /** The tasks that are still to do, most valuable first. */
  remaining: string[];
  /** How many of those wait for outside agents. */
  queued: number;
}

/** What `draftVersion` changed, which is nothing if it was not published. */
export function buildReport(
  store: Store,
  draftVersion: number,
  files: { replaced: string[]; edited: string[] },
): Omit<BuildReport, "spentUsd"> {
  const newest = store.versions.newest();
  if (!newest) throw new Error("a build has ended without a version");
  const { added, changed, removed, moved } = sourceChanges(store, draftVersion - 1, draftVersion);
  const counts = {
    added: added.length + moved.length,
    changed: changed.length,
    removed: removed.length + moved.length,
    moved: moved.length,
  };
  const unchanged = newest.sources - counts.added - counts.changed;
  const faulty = [...store.sources.skipReasons.entries(newest.version)];
  const partlyRead = faulty.filter(([id]) => store.sources.hashes.get(id, newest.version) !== undefined).length;
  const skipped = faulty.length - partlyRead;
  const changes: BuildReport["changes"] = { added: [], changed: [], removed: [] };
  const replaced = new Set(files.replaced);
  for (const row of store.pages.hashes.changes(draftVersion)) {
    // A clone's first version has nothing to differ from but the files that came with it.
    const isInherited =
      draftVersion === 1 &&
      newest.isPromoted &&
      row.after !== undefined &&
      !replaced.has(pageFile(store.pages.content(row.after)));
    if (!isInherited) changes[kindOfChange(row)].push(row.id);
  }
  const pagesShortened = [...store.pages.states.entries(newest.version)].filter(
    ([, state]) => state.state === "accepted" && state.cuts > 0,
  ).length;
  const { setAside = [] } = newest;
  const before = new Set(
    store.versions
      .all()
      .at(-2)
      ?.setAside?.map(({ name }) => name),
  );
  const newlySetAside = newest.version === draftVersion ? setAside.filter(({ name }) => !before.has(name)) : [];
  const { version, isPromoted: isLive, wikiBytes, textBytes, isCutForSpace } = newest;
  return {
    version,
    isLive,
    sources: { ...counts, unchanged, skipped, partlyRead, ignored: 0 },
    pages: {
      total: newest.pages,
      written: changes.added.length + changes.changed.length,
      removed: changes.removed.length,
    },
    changes,
    size: { wikiBytes, textBytes, pagesShortened, isCutForSpace },
    setAside,
    editedFiles: files.edited,
    warnings: newlySetAside.map(
      ({ name, reason }) => `The written page ${name} was set aside: ${reason}. It comes back if the evidence does.`,
    ),
  };
}
