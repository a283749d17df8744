import fs from "node:fs";
import { type Database, open, type RootDatabase } from "lmdb";
import { Leases } from "../coordination-log/leases.js";
import { Ledger } from "../coordination-log/ledger.js";
import { CoordinationLog } from "../coordination-log/log.js";
import { DocumentTable } from "./document-table.js";
import { DreamwikiError } from "./errors.js";
import { assertKnownFormat, assertOpenable, LOCK_FILE, readFile, recordStoreSize, storeFile } from "./layout.js";
import { PageTable } from "./page-table.js";
import type { Settings } from "./settings.js";
import { SourceTable } from "./source-table.js";
import { TaskTable } from "./task-table.js";

/** What is known about a published version without reading its rows. */
export interface VersionRecord {
  version: number;
  publishedAt: string;
  /** A hash of the settings that shaped its pages. */
  settings: string;
  sources: number;
  pages: number;
  textBytes: number;
  wikiBytes: number;
  isCutForSpace: boolean;
}

const LMDB_OPTIONS = {
  maxDbs: 48,
  // Each commit is flushed before it returns, so an acknowledged event survives a power cut.
  overlappingSync: false,
  // Documents lie in order of hash, so what follows one on disk is never what is wanted next.
  noReadAhead: true,
  // At the default of 50,000, each small commit after a large ingestion spends 100 ms sorting free pages.
  maxFreeSpaceToLoad: 3000,
};
const MIN_MAP_BYTES = 2 ** 24;

/** Everything that a wiki keeps apart from its search index: one LMDB environment, so one transaction spans it. */
export class Store {
  readonly log: CoordinationLog;
  readonly leases: Leases;
  readonly ledger: Ledger;
  readonly tasks: TaskTable;
  readonly documents: DocumentTable;
  readonly sources: SourceTable;
  readonly pages: PageTable;
  readonly #root: RootDatabase;
  readonly #meta: Database<Settings["roots"], "roots">;
  readonly #versions: Database<VersionRecord, number>;

  /**
   * Opens the store of a wiki whose folder has been prepared, creating it if need be.
   * Room for `expectedBytes` is mapped at once: LMDB keeps each smaller map that it outgrows, and they all count as memory.
   */
  constructor(
    readonly wikiFolder: string,
    expectedBytes = 0,
  ) {
    assertKnownFormat(wikiFolder);
    assertOpenable(wikiFolder);
    this.#root = open({
      ...LMDB_OPTIONS,
      path: storeFile(wikiFolder),
      mapSize: Math.max(MIN_MAP_BYTES, expectedBytes),
    });
    this.#versions = this.#root.openDB({ name: "versions", encoding: "json" });
    this.#meta = this.#root.openDB({ name: "meta", encoding: "json" });
    this.log = new CoordinationLog(this.#root);
    this.leases = new Leases(this.#root, this.log);
    this.ledger = new Ledger(this.#root, this.log);
    this.tasks = new TaskTable(this.#root);
    this.documents = new DocumentTable(this.#root);
    this.sources = new SourceTable(this.#root);
    this.pages = new PageTable(this.#root);
  }

  /** For readers, who must never create one. */
  static openExisting(wikiFolder: string): Store {
    Store.assertExists(wikiFolder);
    return new Store(wikiFolder);
  }

  static assertExists(wikiFolder: string): void {
    assertKnownFormat(wikiFolder);
    if (fs.existsSync(storeFile(wikiFolder))) return;
    if (readFile(wikiFolder, LOCK_FILE) !== undefined) {
      throw new DreamwikiError(
        `${wikiFolder} has pages but no store, as in a git clone; run "dreamwiki build CORPUS" to make it`,
      );
    }
    throw new DreamwikiError(`no wiki has been built in ${wikiFolder}; run "dreamwiki build CORPUS", or pass --wiki`);
  }

  /** The newest published version, including one that another process has just published. */
  latestVersion(): VersionRecord | undefined {
    this.#root.resetReadTxn();
    for (const { value } of this.#versions.getRange({ reverse: true, limit: 1 })) return value;
    return undefined;
  }

  /** The one step that makes a draft version live: readers see all of it, or all of the one before. */
  publish(actor: string, record: VersionRecord): void {
    const { version } = record;
    this.log.append(actor, { type: "version-published", version }, () => this.#versions.putSync(version, record));
    recordStoreSize(this.wikiFolder);
  }

  /** Where the last run found the corpus. */
  roots(): Settings["roots"] {
    return this.#meta.get("roots") ?? [];
  }

  /** Call inside a transaction. */
  setRoots(roots: Settings["roots"]): void {
    this.#meta.putSync("roots", roots);
  }

  close(): Promise<void> {
    return this.#root.close();
  }
}
