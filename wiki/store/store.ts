import fs from "node:fs";
import type { Database, RootDatabase, Transaction } from "lmdb";
import { Leases } from "../../coordination-log/leases.js";
import { Ledger } from "../../coordination-log/ledger.js";
import { CoordinationLog } from "../../coordination-log/log.js";
import { DreamwikiError } from "../errors.js";
import { LOCK_FILE, readFile, syncFolder } from "../folder/files.js";
import type { Settings } from "../folder/settings.js";
import { DocumentTable } from "./document-table.js";
import type { FrozenFile } from "./frozen-file.js";
import { openToRead, openToWrite, StoreOutdated } from "./lmdb.js";
import { MaskTable } from "./mask-table.js";
import { PageTable } from "./page-table.js";
import { PlanTable } from "./plan-table.js";
import { ResultTable } from "./result-table.js";
import { SourceTable } from "./source-table.js";
import {
  assertKnownFormat,
  assertNotCutShort,
  assertWritable,
  canWriteStore,
  newerFormat,
  removeLeftovers,
  STORE_FORMAT,
  storeFile,
  storeFolder,
  temporaryFile,
} from "./store-files.js";
import { TaskTable } from "./task-table.js";
import { VersionTable } from "./version-table.js";
import type { VersionedTable } from "./versioned-table.js";

/** Single values that belong to no version. */
export interface Facts {
  /** Where the last run found the corpus. */
  roots: Settings["roots"];
  /** How many files it found in each root, by the root's name. */
  fileCounts: Record<string, number>;
  /** A hash of the options, and of the code, with which files were last read. */
  readingOptions: string;
  /** Whether code was last parsed, and under which `limits.parsedCodeMb`. */
  parsing: { limit: number; parsesCode: boolean };
  /** By the id of each file that others are read with, the hash that it had when they last were. */
  companions: Record<string, string>;
  /** The exclusions with which archives were last read. */
  exclusions: string[];
  /** The permission bits that the wiki's folder lost, because its corpus lacks them. */
  closedTo: number;
  /** A hash of the rules by which all that is stored has been masked. */
  maskRules: string;
  /** A hash of the rules and the results with which the versions were last rid of what is kept out. */
  screened: string;
  /** The sources that are kept out and that results cite, each with the hash that opens what is sealed of those. */
  sealKeys: [source: string, hash: string][];
  /** How far each index had come when the store last relied on it. */
  sourceIndexMark: number;
  pageIndexMark: number;
  /** How much each page has been used, with older use counting for less. */
  pageUse: [page: string, count: number][];
  /** The format of the tables. It lags the folder's while a migration is under way. */
  format: number;
  /** Page names for a plan that has no earlier one to take them from, as in a clone. */
  inheritedNames: [identity: string, name: string][];
  /** The instructions that dreamwiki itself last wrote into the settings. Any others there were typed in by hand. */
  recordedInstructions: string;
  /** The model that `--embeddings` last asked for here, or "" for none. The settings may be someone else's. */
  chosenModel: string;
  /** When a build or a refresh last came to its end, and no gate kept its version back. */
  refreshedAt: string;
  /** The log's position when the first build opened its draft's sources to readers, or 0 once another run has begun. */
  searchableSince: number;
  /** The newest version, and a hash of the code and the results that its pages were last made from. */
  madeFrom: [version: number, inputs: string];
}

const RAW = { encoding: "binary", keyEncoding: "binary" } as const;
const ROWS_PER_COPY = 20_000;

export type Access = "read" | "write";

/** What was to be written was not. It can be, once the store has been opened again. */
export class StoreReplaced extends DreamwikiError {}

/** What a wiki keeps that cannot be made again from its corpus: one LMDB environment, so one transaction spans it. */
export class Store {
  readonly log: CoordinationLog;
  readonly leases: Leases;
  readonly ledger: Ledger;
  readonly tasks: TaskTable;
  readonly results: ResultTable;
  readonly plan: PlanTable;
  readonly documents: DocumentTable;
  readonly masks: MaskTable;
  readonly sources: SourceTable;
  readonly pages: PageTable;
  readonly versions: VersionTable;
  readonly #root: RootDatabase;
  readonly #facts: Database<Facts[keyof Facts], keyof Facts>;

  /** Opens the store of a wiki whose folder has been prepared. A writer creates it if need be, with room for `expectedBytes`. */
  constructor(
    readonly wikiFolder: string,
    expectedBytes = 0,
    access: Access = "write",
  ) {
    assertKnownFormat(wikiFolder);
    if (access === "write") assertWritable(wikiFolder);
    assertNotCutShort(wikiFolder);
    const file = storeFile(wikiFolder);
    this.#root =
      access === "write"
        ? openToWrite(file, expectedBytes)
        : openToRead(file, canWriteStore(wikiFolder), () => {
            void this.close();
            return new StoreOutdated(wikiFolder);
          });
    this.#facts = this.#root.openDB({ name: "facts", encoding: "json" });
    this.log = new CoordinationLog(this.#root, () => {
      // A compaction holds the write lock until its copy has its name, so no write can slip between the two.
      if (storeFile(wikiFolder) !== file)
        throw new StoreReplaced("the store was rewritten by a prune or a purge; run this again");
    });
    this.versions = new VersionTable(this.#root, this.log);
    this.leases = new Leases(this.#root, this.log);
    this.ledger = new Ledger(this.#root, this.log);
    this.tasks = new TaskTable(this.#root);
    this.documents = new DocumentTable(this.#root);
    this.masks = new MaskTable(this.#root);
    this.sources = new SourceTable(this.#root);
    this.pages = new PageTable(this.#root);
    this.plan = new PlanTable(this.#root);
    this.results = new ResultTable(this.#root);
    // The format's own file may have been lost.
    const format = this.fact("format") ?? 0;
    if (format > STORE_FORMAT) {
      void this.close();
      throw newerFormat(wikiFolder, String(format));
    }
    if (access === "write" && this.log.lastSeq() === 0 && !format)
      this.log.atomically(() => this.setFact("format", STORE_FORMAT));
  }

  /** For those outside a build, who must never create one. A reader writes only to add the tables of a new release. */
  static openExisting(wikiFolder: string, access: Access = "write"): Store {
    Store.assertExists(wikiFolder);
    try {
      return new Store(wikiFolder, 0, access);
    } catch (error) {
      if (error instanceof StoreOutdated && canWriteStore(wikiFolder)) return new Store(wikiFolder);
      throw error;
    }
  }

  static assertExists(wikiFolder: string): void {
    assertKnownFormat(wikiFolder);
    if (fs.existsSync(storeFile(wikiFolder))) return;
    if (readFile(wikiFolder, LOCK_FILE) !== undefined) {
      throw new DreamwikiError(
        `${wikiFolder} has pages but no store, as in a git clone; run "dreamwiki refresh" to make it`,
      );
    }
    throw new DreamwikiError(`no wiki has been built in ${wikiFolder}; run "dreamwiki build CORPUS", or pass --wiki`);
  }

  /** Reads see the store as it was when this turn of the event loop first read it. After this they see it as it is. */
  catchUp(): void {
    this.#root.resetReadTxn();
  }

  /** All that a version consists of. */
  versionedTables(): VersionedTable<unknown>[] {
    const { sources, plan, pages } = this;
    return [sources.hashes, sources.skipReasons, sources.records, ...plan.tables(), ...pages.tables()];
  }

  /** For a migration, which reads tables that this release no longer has. */
  get environment(): RootDatabase {
    return this.#root;
  }

  fact<Name extends keyof Facts>(name: Name): Facts[Name] | undefined {
    return this.#facts.get(name) as Facts[Name] | undefined;
  }

  /** Call inside a transaction. */
  setFact<Name extends keyof Facts>(name: Name, value: Facts[Name]): void {
    this.#facts.putSync(name, value);
  }

  /**
   * Moves the store to a new file that holds what is in use and nothing else, and closes it. LMDB leaves what
   * was deleted in its free pages, and never gives them back. The caller holds the run lock.
   */
  async compactAndClose(): Promise<void> {
    const temporary = temporaryFile(this.wikiFolder);
    removeLeftovers(this.wikiFolder);
    const copy = openToWrite(temporary);
    const tables = this.#rawTables().map(([name, table]) => [table, copy.openDB({ ...RAW, name })] as const);
    try {
      // Within a transaction, so that no other process adds what the copy would lack.
      this.log.atomically(() => {
        for (const [from, to] of tables) copyTable(from, to);
        // Windows refuses to rename a file that is open. With no write under way, this closes it at once.
        void copy.close();
        fs.renameSync(temporary, storeFile(this.wikiFolder, 1));
        // Or a power cut could keep the old file's removal and lose this.
        syncFolder(storeFolder(this.wikiFolder));
      });
    } finally {
      await Promise.all([copy.close(), this.close()]);
      removeLeftovers(this.wikiFolder);
    }
  }

  /** Holds the store as it is now, while runs go on writing to it. */
  freeze(): FrozenFile {
    const tables = this.#rawTables();
    this.catchUp();
    const transaction = this.#root.useReadTransaction();
    return {
      async copyTo(file) {
        const copy = openToWrite(file);
        try {
          for (const [name, table] of tables) copyTable(table, copy.openDB({ ...RAW, name }), transaction);
        } finally {
          await copy.close();
        }
      },
      release: () => transaction.done(),
    };
  }

  close(): Promise<void> {
    return this.#root.close();
  }

  #rawTables(): [name: string, table: Database<Buffer>][] {
    return [...this.#root.getKeys()].map(String).map((name) => [name, this.#root.openDB({ ...RAW, name })]);
  }
}

function copyTable(from: Database<Buffer>, to: Database<Buffer>, transaction?: Transaction): void {
  const rows = from.getRange({ transaction })[Symbol.iterator]();
  for (let row = rows.next(); !row.done; ) {
    to.transactionSync(() => {
      for (let count = 0; !row.done && count < ROWS_PER_COPY; count++, row = rows.next()) {
        to.putSync(row.value.key, row.value.value, { append: true });
      }
    });
  }
}
