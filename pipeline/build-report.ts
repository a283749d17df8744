import type { Store, VersionRecord } from "../wiki/store.js";
import type { Tally } from "./agent-work/crew.js";

export interface BuildReport {
  /** The live version. A build that finds nothing changed makes no new one. */
  version: number;
  sources: {
    added: number;
    changed: number;
    removed: number;
    unchanged: number;
    /** Files that could not be read. `status` lists them with their reasons. */
    skipped: number;
    /** Files and folders left out by globs or by `.gitignore`. */
    ignored: number;
  };
  pages: { total: number; written: number; removed: number };
  size: {
    wikiBytes: number;
    textBytes: number;
    /** How many pages were shortened to fit their allowance. */
    pagesShortened: number;
    /** Whether the size limit left room for fewer pages than the corpus calls for. */
    isCutForSpace: boolean;
  };
  /** Pages that someone has edited by hand, and that were therefore left as they are on disk. */
  editedFiles: string[];
  /** Consequences of the options that their user may not have meant. */
  warnings: string[];
  spentUsd: number;
  /** Present when Claude or outside agents were asked for. */
  agents?: AgentsReport;
}

export interface AgentsReport extends Omit<Tally, "spentUsd"> {
  /** The tasks that are still to do, most valuable first. */
  remaining: string[];
  /** How many of those wait for outside agents. */
  queued: number;
}

/** What `draftVersion` changed. When it was not published it is empty, and `live` is the version before it. */
export function buildReport(
  { sources, pages }: Store,
  draftVersion: number,
  live: VersionRecord,
): Pick<BuildReport, "version" | "sources" | "pages" | "size"> {
  const counts = { added: 0, changed: 0, removed: 0 };
  for (const { before, after } of sources.hashes.changes(draftVersion)) {
    if (before === undefined) counts.added++;
    else counts[after === undefined ? "removed" : "changed"]++;
  }
  const unchanged = live.sources - counts.added - counts.changed;
  const skipped = [...sources.skipReasons.entries(live.version)].length;
  const pageChanges = [...pages.hashes.changes(draftVersion)];
  const written = pageChanges.filter(({ after }) => after !== undefined).length;
  const pagesShortened = [...pages.assignments.entries(live.version)].filter(([, { cuts }]) => cuts > 0).length;
  const { version, wikiBytes, textBytes, isCutForSpace } = live;
  return {
    version,
    sources: { ...counts, unchanged, skipped, ignored: 0 },
    pages: { total: live.pages, written, removed: pageChanges.length - written },
    size: { wikiBytes, textBytes, pagesShortened, isCutForSpace },
  };
}
