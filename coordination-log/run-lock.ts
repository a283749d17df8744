import Sqlite from "better-sqlite3";

export interface RunLock {
  close(): void;
}

/**
 * Takes the lock that lets one run ingest and publish, or returns nothing while another run holds it.
 *
 * Node has no file locks, so this borrows SQLite's. The operating system drops it when its process
 * dies, which leaves no stale lock to detect and none in a copy of the folder.
 */
export function tryRunLock(file: string): RunLock | undefined {
  const database = new Sqlite(file, { timeout: 0 });
  try {
    database.pragma("journal_mode = MEMORY");
    database.exec("BEGIN EXCLUSIVE");
    return { close: () => database.close() };
  } catch (error) {
    database.close();
    if (error instanceof Sqlite.SqliteError && error.code === "SQLITE_BUSY") return undefined;
    throw error;
  }
}
