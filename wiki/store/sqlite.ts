import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { backup, DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from "@photostructure/sqlite";
import { isReadOnly } from "../folder/files.js";
import type { FrozenFile } from "./frozen-file.js";

type Parameter = string | number | bigint | Uint8Array | null;

const BUSY_TIMEOUT_MS = 5000;
const CACHE_KB = 32_000;
const MAPPED_BYTES = 2 ** 31;
/** SQLite's result codes for a malformed database, and for a file that is none. */
const DAMAGE_CODES = [11, 26];

/** One SQLite file that readers can use while a build writes to it. Rows are arrays of their columns. */
export class SqliteFile {
  readonly #database: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();

  /** A new file is given `schema`. One that cannot be written to is opened for reading. */
  constructor(file: string, schema: string, extension?: string) {
    const readOnly = isReadOnly(path.dirname(file)) || isReadOnly(file);
    this.#database = new DatabaseSync(readOnly ? readOnlyAddress(file) : file, {
      timeout: BUSY_TIMEOUT_MS,
      returnArrays: true,
      allowExtension: extension !== undefined,
    });
    if (extension) {
      this.#database.enableLoadExtension(true);
      this.#database.loadExtension(extension);
    }
    const isNew = (): boolean => this.value("PRAGMA user_version") === 0;
    if (isNew()) {
      this.execute("PRAGMA page_size = 16384; PRAGMA journal_mode = WAL");
      // A reader may be opening it at the same moment as the first build.
      this.transaction(() => isNew() && this.execute(`${schema} PRAGMA user_version = 1`), "IMMEDIATE");
    }
    // The log relies on what this file has committed, so a commit must reach the disk.
    this.execute(`PRAGMA cache_size = -${CACHE_KB}; PRAGMA mmap_size = ${MAPPED_BYTES}; PRAGMA synchronous = FULL`);
  }

  execute(script: string): void {
    this.#database.exec(script);
  }

  run(sql: string, ...parameters: Parameter[]): void {
    this.#prepared(sql).run(...parameters);
  }

  /** The new row's id, or nothing if it was ignored. `RETURNING` would take several times as long. */
  insert(sql: string, ...parameters: Parameter[]): number | undefined {
    const { changes, lastInsertRowid } = this.#prepared(sql).run(...parameters);
    return changes > 0 ? Number(lastInsertRowid) : undefined;
  }

  row<Row extends unknown[]>(sql: string, ...parameters: Parameter[]): Row | undefined {
    return this.#prepared(sql).get(...parameters);
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...parameters: Parameter[]): Value | undefined {
    return this.row<[Value]>(sql, ...parameters)?.[0];
  }

  all<Row extends unknown[]>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.#prepared(sql).all(...parameters);
  }

  /** Read one by one, for a caller who may stop early. */
  rows<Row extends unknown[]>(sql: string, ...parameters: Parameter[]): Iterable<Row> {
    return this.#prepared(sql).iterate(...parameters);
  }

  /** Within another transaction, `work` becomes part of that one. */
  transaction<Result>(work: () => Result, mode: "DEFERRED" | "IMMEDIATE" = "DEFERRED"): Result {
    if (this.#database.isTransaction) return work();
    this.execute(`BEGIN ${mode}`);
    try {
      const result = work();
      this.execute("COMMIT");
      return result;
    } finally {
      if (this.#database.isTransaction) this.execute("ROLLBACK");
    }
  }

  /** Moves what was committed into the main file. False if a reader kept that from finishing. */
  checkpoint(waitMs: number = BUSY_TIMEOUT_MS): boolean {
    this.execute(`PRAGMA busy_timeout = ${waitMs}`);
    const isDone = this.value("PRAGMA wal_checkpoint(TRUNCATE)") === 0;
    this.execute(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    return isDone;
  }

  /** What SQLite's own check finds wrong with the file, if anything. */
  damage(): string | undefined {
    const verdict = this.value<string>("PRAGMA quick_check(1)");
    return verdict === "ok" ? undefined : verdict;
  }

  close(): void {
    // The driver lets go of the file only once its statements have been collected as garbage.
    this.#statements.clear();
    if (this.#database.isOpen) this.#database.close();
  }

  #prepared(sql: string): StatementSyncInstance {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

/** SQLite reads a write-ahead log through files beside it, which it could not create here. */
function readOnlyAddress(file: string): string {
  // A lost index is an empty one, as it is on any disk, and its readers then say how to repair it.
  if (!fs.existsSync(file)) return ":memory:";
  const hasLog = (fs.statSync(`${file}-wal`, { throwIfNoEntry: false })?.size ?? 0) > 0;
  return `${pathToFileURL(file)}?${hasLog ? "mode=ro" : "immutable=1"}`;
}

export function isSqliteDamage(error: unknown): boolean {
  return error instanceof Error && "sqliteCode" in error && DAMAGE_CODES.includes(Number(error.sqliteCode));
}

/**
 * Holds a SQLite file as it is now, in a read transaction. Gives nothing for one that has no schema yet.
 * The copy is made page by page, so it needs none of the extensions that the file's tables use.
 */
export function freezeSqlite(file: string): FrozenFile | undefined {
  const address = isReadOnly(path.dirname(file)) || isReadOnly(file) ? readOnlyAddress(file) : file;
  const database = new DatabaseSync(address, { timeout: BUSY_TIMEOUT_MS, returnArrays: true });
  const release = (): void => {
    // Closing alone would leave the transaction open until the driver's statements have been collected as garbage.
    if (database.isTransaction) database.exec("ROLLBACK");
    database.close();
  };
  try {
    // The transaction takes its view of the file at its first read.
    database.exec("BEGIN");
    if (database.prepare("SELECT count(*) FROM sqlite_schema").get()[0] > 0)
      return { copyTo: async (copy) => void (await backup(database, copy)), release };
  } catch (error) {
    release();
    throw error;
  }
  release();
  return undefined;
}
