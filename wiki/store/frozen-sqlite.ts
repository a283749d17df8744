import path from "node:path";
import { backup, DatabaseSync } from "@photostructure/sqlite";
import { isReadOnly } from "../folder/files.js";
import type { FrozenFile } from "./frozen-file.js";
import { BUSY_TIMEOUT_MS, readOnlyAddress } from "./sqlite.js";

/**
 * Holds a SQLite file as it is now, in a read transaction. Gives nothing for one that has no schema yet.
 * The copy is made page by page, so it needs none of the extensions that the file's tables use.
 */
export function freezeSqlite(file: string): FrozenFile | undefined {
  const address = isReadOnly(path.dirname(file)) || isReadOnly(file) ? readOnlyAddress(file) : file;
  const database = new DatabaseSync(address, { timeout: BUSY_TIMEOUT_MS, returnArrays: true });
  const release = (): void => database.close();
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
