import type { LogEntry } from "../coordination-log/events.js";
import type { Spend } from "../coordination-log/ledger.js";
import type { SymbolResult } from "../graph/code/find-symbol.js";
import type { Links } from "../graph/neighbours.js";
import type { Problem } from "../pipeline/upkeep/check.js";
import type { GrepOptions, GrepResult } from "../search/explore/grep.js";
import type { Listing } from "../search/explore/list-folder.js";
import type { SymbolOptions } from "../search/explore/look-up-symbol.js";
import type { Filters, SearchOptions, SearchResult } from "../search/search-types.js";
import type { Citation } from "../wiki/page/page.js";
import type { ReadOptions, ReadResult } from "../wiki/read.js";
import type { VersionDiff } from "../wiki/store/version-diff.js";
import type { VersionRecord } from "../wiki/store/version-table.js";

export interface Status {
  version: number;
  publishedAt: string;
  sources: number;
  pages: number;
  textBytes: number;
  wikiBytes: number;
  skipped: { path: string; reason: string }[];
  /** Sources that hold more than their text shows, such as scanned pages. */
  partlyRead: { path: string; reason: string }[];
  /** The text files that were not UTF-8, and what they were read as. */
  encodings: { path: string; encoding: string }[];
  /** Where a credential or a purged text stands in the corpus or in a note. Readers get a mask. */
  masked: { path: string; line: number; kind: string }[];
  /** Files and folders that cannot be read at present, and keep their last text. */
  unreadable: { path: string; reason: string; since: string }[];
  /** A purge was cut short, or is under way. The next refresh finishes it. */
  hasUnfinishedPurge: boolean;
  /** A newer version that waits to be promoted. */
  awaitingReview: number | null;
  /** A gate stopped that version, or one before it. */
  isHeldByGate: boolean;
  /** By role and model, over all runs. */
  spend: Spend[];
  /** How many tasks wait for outside agents. */
  waitingTasks: number;
  /** How many of those are of each kind. */
  waitingKinds: Record<string, number>;
  /** Written pages whose evidence is gone. They are kept, and come back with it. */
  setAside: { name: string; reason: string }[];
}

export interface VersionInfo
  extends Pick<VersionRecord, "version" | "publishedAt" | "sources" | "pages" | "links" | "wikiBytes"> {
  /** `past` was live once. One that was `passed over` never was, and a later one is. */
  state: "live" | "past" | "awaiting review" | "passed over";
  /** For a rollback: the version that it is a copy of. */
  restores: number | null;
}

export interface OpenOptions {
  /** Stay on this version, rather than follow the live one. */
  version?: number;
  /** Whether the pages that are read count towards `MEMORY.md`'s most used. By default they do. */
  recordsUse?: boolean;
}

export interface ExportedPage {
  name: string;
  type: string;
  title: string;
  aliases: string[];
  author: string;
  /** The page's file, byte for byte. */
  markdown: string;
  links: string[];
  /** With a `url` where the source's root has a `--source-url`. */
  citations: (Citation & { url?: string })[];
}

/**
 * A built wiki. Each call sees one whole version, the live one, so it can stay open while
 * builds come and go. Sources can be searched and read as soon as a first build has indexed them.
 * Calls throw a `DreamwikiError` for what the caller can put right.
 */
export interface Wiki {
  search(query: string, options?: SearchOptions): SearchResult;
  /** Every source that holds all the words and phrases of the query, in order of path. */
  files(query: string, options?: Filters): string[];
  /** A page by name, title or alias, or a source's captured text by path. */
  read(id: string, options?: ReadOptions): ReadResult;
  /** What the graph has around a page, a source or a name. */
  links(id: string): Links;
  /** In code: where a `name` or a `Type.name` is defined, and the lines that use it. */
  symbol(name: string, options?: SymbolOptions): SymbolResult;
  /** The lines that a regular expression matches. It gives up after three seconds, and says so. */
  grep(pattern: string, options?: GrepOptions): GrepResult;
  /** A folder of the corpus, or the files that a glob selects, with their sizes. */
  list(folder?: string): Listing;
  status(): Status;
  /** The id of every source, in order. */
  sources(): Iterable<string>;
  pages(): ExportedPage[];
  /** The events after position `afterSeq`, oldest first. */
  log(afterSeq?: number): Iterable<LogEntry>;
  /** Those that are kept, oldest first. */
  versions(): VersionInfo[];
  /** By default, to the newest version from the live one or, if that is the newest, from the one before. */
  diff(from?: number, to?: number): VersionDiff;
  /** What is damaged; nothing when all is well. */
  check(): Problem[];
  close(): Promise<void>;
}
