import type { SqliteFile } from "../../wiki/store/sqlite.js";

/** A source's id, and the terms of its name. */
export type FileName = [id: string, terms: string];

export const FILE_NAMES_SCHEMA = `
  CREATE VIRTUAL TABLE file_names USING fts5(terms, content='', contentless_delete=1, tokenize='ascii');
  CREATE TABLE named_sources(row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE);`;

/** A word in more names than this, such as "index", does not tell which file is meant. */
const MAX_NAMESAKES = 500;

/** The names of the sources of every version. They are kept apart from passages, which a move or a copy leaves alone. */
export class FileNames {
  readonly #file: SqliteFile;

  constructor(file: SqliteFile) {
    this.#file = file;
  }

  /** Adding one again changes nothing. */
  add([id, terms]: FileName): void {
    const row = this.#file.insert("INSERT OR IGNORE INTO named_sources(id) VALUES (?)", id);
    if (row !== undefined) this.#file.run("INSERT INTO file_names(rowid, terms) VALUES (?, ?)", BigInt(row), terms);
  }

  keepOnly(isHeld: (id: string) => boolean): void {
    this.#file.transaction(() => {
      for (const [row, id] of this.#file.all<[number, string]>("SELECT row, id FROM named_sources")) {
        if (isHeld(id)) continue;
        this.#file.run("DELETE FROM file_names WHERE rowid = ?", BigInt(row));
        this.#file.run("DELETE FROM named_sources WHERE row = ?", row);
      }
    });
  }

  /** The sources with this term in their name, unless it is too common. */
  holding(term: string): string[] {
    const rows = "SELECT rowid FROM file_names WHERE terms MATCH ?1 LIMIT ?2";
    const sql = `SELECT json_group_array(id) FROM named_sources WHERE (SELECT count(*) FROM (${rows})) < ?2 AND row IN (${rows})`;
    return JSON.parse(this.#file.value(sql, `"${term}"`, BigInt(MAX_NAMESAKES + 1)) ?? "[]");
  }
}
