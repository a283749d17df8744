import { stopIfCancelled } from "../../wiki/cancellation.js";
import { SqliteFile } from "../../wiki/store/sqlite.js";
import { QUERY_LIMITS, QueryTooCostly } from "../query-limits.js";
import { FILE_NAMES_SCHEMA, FileNames } from "./file-names.js";
import type { IndexEntry } from "./index-entry.js";
import { SHARED_BLOCKS_SCHEMA, SharedBlocks, type Stretch } from "./shared-blocks.js";

export interface PassageRef {
  hash: string;
  ordinal: number;
}

/** Terms that must stand next to each other; often just one. */
export type Phrase = string[];

export interface IndexQuery {
  /** A match holds at least one phrase of every group. */
  groups: Phrase[][];
}

/** The engine counts a term by reading all its postings, so a common one is counted in a sample of one passage in this many. */
const SAMPLE_EVERY = 256;
/** From this many sightings, the sample is good to within a fifth. */
const MIN_SIGHTINGS = 32;
const MAX_TERMS_LISTED = 500;
const PAGES_PER_MERGE = 20_000;
/** No term is empty, so this one can count the sample's passages. */
const EVERY_PASSAGE = "";

const SCHEMA = `
  CREATE VIRTUAL TABLE passages USING fts5(title, headings, body, content='', contentless_delete=1, tokenize='ascii');
  INSERT INTO passages(passages, rank) VALUES ('hashsize', ${64 * 2 ** 20}), ('automerge', 16), ('crisismerge', 64);
  CREATE VIRTUAL TABLE vocabulary USING fts5vocab(passages, 'row');
  CREATE TABLE stretches(first_row INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, passages INTEGER, characters INTEGER);
  CREATE TABLE sightings(term TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID;
  CREATE TABLE totals(passages INTEGER, characters INTEGER, lastRow INTEGER, mark INTEGER);
  INSERT INTO totals VALUES (0, 0, 0, 0);`;

/** The stretch that a row belongs to. */
interface Owner {
  firstRow: number;
  passages: number;
  places: [document: string, firstOrdinal: number][];
}

export interface IndexTotals {
  passages: number;
  /** The length of all passages as spaced terms. */
  characters: number;
  /** Rows are never used twice, so this is `passages` and all that have been removed. */
  lastRow: number;
  /** Rises with each addition. The store keeps it too, so an index that has fallen behind shows. */
  mark: number;
}

/**
 * The full-text engine, and the only file that knows it is SQLite's FTS5.
 *
 * The index is derived from the store, shrinks only by a prune, and knows nothing of versions: callers filter its hits.
 */
export class PassageIndex {
  readonly fileNames: FileNames;
  readonly #file: SqliteFile;
  readonly #blocks: SharedBlocks;
  #matchesLeft = Number.POSITIVE_INFINITY;
  /** One search asks for the same ranking several times, with different filters. */
  #rankings: Map<string, number[]> | undefined;

  constructor(file: string) {
    this.#file = new SqliteFile(file, SCHEMA + FILE_NAMES_SCHEMA + SHARED_BLOCKS_SCHEMA);
    this.#blocks = new SharedBlocks(this.#file);
    this.fileNames = new FileNames(this.#file);
  }

  /** Adds documents in one transaction, which brings the index up to `mark`. Adding one again changes nothing. */
  add(entries: Iterable<IndexEntry>, mark: number): void {
    this.#updating((totals) => {
      for (const { hash, rows, names = [] } of entries) {
        for (const name of names) this.fileNames.add(name);
        if (rows.length === 0 || this.has(hash)) continue;
        for (const stretch of this.#blocks.divide({ hash, rows })) this.#addStretch(stretch, totals);
      }
      totals.mark = mark;
    });
  }

  /** Removes every document but those in `held`. */
  keepOnly(held: Set<string>): void {
    const file = this.#file;
    this.#updating((totals) => {
      const blocks = this.#blocks.keepOnly(held);
      const unheld = file
        .all<[first: number, hash: string, passages: number, characters: number]>("SELECT * FROM stretches")
        .filter(([, hash]) => !held.has(hash) && !blocks.has(hash));
      for (const [first, , passages, characters] of unheld) {
        for (let row = first; row < first + passages; row++)
          file.run("DELETE FROM passages WHERE rowid = ?", BigInt(row));
        file.run("DELETE FROM stretches WHERE first_row = ?", first);
        totals.passages -= passages;
        totals.characters -= characters;
      }
    });
  }

  /** Starts again from `entries`, in one transaction, so that readers never see it half made. */
  replaceAll(entries: Iterable<IndexEntry>, mark: number): void {
    this.#file.transaction(() => {
      this.#file.execute(`INSERT INTO passages(passages) VALUES ('delete-all'); DELETE FROM stretches; DELETE FROM block_uses;
        DELETE FROM sightings; UPDATE totals SET passages = 0, characters = 0, lastRow = 0`);
      this.add(entries, mark);
    });
    this.checkpoint();
  }

  /** Rewrites the file, so that no trace of a removed document stays on disk. False if a reader kept that from finishing. */
  compact(): boolean {
    this.#file.execute(`DELETE FROM sightings WHERE term != '${EVERY_PASSAGE}' AND NOT EXISTS (SELECT 1 FROM passages WHERE passages MATCH '"' || term || '"');
      INSERT INTO passages(passages) VALUES ('optimize'); INSERT INTO file_names(file_names) VALUES ('optimize'); VACUUM`);
    return this.checkpoint();
  }

  /** Each addition leaves a segment, and a search looks into them all. Merging goes in steps, to keep the write-ahead log short. */
  mergeSegments(): void {
    const merge = (pages: number): boolean => {
      const changes = (): number => this.#file.value<number>("SELECT total_changes()") ?? 0;
      const before = changes();
      this.#file.run("INSERT INTO passages(passages, rank) VALUES ('merge', ?)", BigInt(pages));
      return changes() - before > 1;
    };
    // A negative number starts a merge of every segment, and a positive one carries it on.
    for (let pages = -PAGES_PER_MERGE; merge(pages); ) pages = PAGES_PER_MERGE;
  }

  checkpoint(waitMs?: number): boolean {
    return this.#file.checkpoint(waitMs);
  }

  /** Runs many small reads as one, which spares each of them taking a lock. */
  reading<Result>(work: () => Result): Result {
    return this.#file.transaction(work);
  }

  /** Runs the reads of one query, which is refused if it goes through more than `matches`. */
  answering<Result>(work: () => Result, matches: number = QUERY_LIMITS.matches): Result {
    [this.#matchesLeft, this.#rankings] = [matches, new Map()];
    try {
      return this.reading(work);
    } finally {
      [this.#matchesLeft, this.#rankings] = [Number.POSITIVE_INFINITY, undefined];
    }
  }

  has(hash: string): boolean {
    return this.#rowsOf(hash) !== undefined || this.#blocks.of(hash).length > 0;
  }

  totals(): IndexTotals {
    const [passages = 0, characters = 0, lastRow = 0, mark = 0] =
      this.#file.row<number[]>("SELECT * FROM totals") ?? [];
    return { passages, characters, lastRow, mark };
  }

  /** How many passages hold the term. Past about 8,000 it is an estimate. */
  frequency(term: string): number {
    return (
      this.#estimatedFrequency(term) ?? this.#file.value<number>("SELECT doc FROM vocabulary WHERE term = ?", term) ?? 0
    );
  }

  holds(term: string): boolean {
    return this.#file.value("SELECT 1 FROM passages WHERE passages MATCH ? LIMIT 1", `"${term}"`) !== undefined;
  }

  /** The first of them, in alphabetical order. */
  termsStartingWith(start: string): string[] {
    const sql = `SELECT term FROM vocabulary WHERE term >= ? AND term <= ? LIMIT ${MAX_TERMS_LISTED}`;
    return this.#file.all<[string]>(sql, start, `${start}~`).flat();
  }

  /**
   * Matches by the engine's own ranking, best first. To rank by a phrase, the engine reads all its postings. With
   * `rankedBy` it ranks by those phrases alone, and a match must hold one of them too.
   */
  *ranked(query: IndexQuery, rankedBy?: Phrase[]): Generator<PassageRef> {
    const expressions = [...(rankedBy ? [{ groups: [rankedBy] }] : []), query].map(expressionFor);
    // The plus sign keeps the engine from looking each row up by itself.
    const sql = `SELECT json_group_array(rowid) FROM (SELECT rowid FROM passages WHERE passages MATCH ?
      ${rankedBy ? "AND +rowid IN (SELECT rowid FROM passages WHERE passages MATCH ?)" : ""} ORDER BY bm25(passages, 3, 1.5, 1))`;
    const key = String(expressions);
    const rows: number[] = this.#rankings?.get(key) ?? JSON.parse(this.#file.value(sql, ...expressions) ?? "[]");
    this.#rankings?.set(key, rows);
    const placesOf = this.#locator();
    for (const row of rows) yield* placesOf(row);
  }

  /** Every match, in no meaningful order. Stop reading when you have enough. */
  *all(query: IndexQuery): Generator<PassageRef> {
    const placesOf = this.#locator();
    for (const [row] of this.#file.rows<[number]>(
      "SELECT rowid FROM passages WHERE passages MATCH ?",
      expressionFor(query),
    ))
      yield* placesOf(row);
  }

  /** Whether any passage of one document matches. */
  matchesIn(hash: string, query: IndexQuery): boolean {
    const sql = "SELECT 1 FROM passages WHERE passages MATCH ? AND rowid >= ? AND rowid < ? LIMIT 1";
    return [hash, ...this.#blocks.of(hash)].some((stretch) => {
      const [first, passages] = this.#rowsOf(stretch) ?? [0, 0];
      return passages > 0 && this.#file.row(sql, expressionFor(query), BigInt(first), BigInt(first + passages));
    });
  }

  damage(): string | undefined {
    return this.#file.damage();
  }

  close(): void {
    this.#file.close();
  }

  #addStretch({ hash, rows }: Stretch, totals: IndexTotals): void {
    const file = this.#file;
    const characters = rows.reduce((sum, [, , body]) => sum + body.length, 0);
    const sql = "INSERT OR IGNORE INTO stretches VALUES (?, ?, ?, ?)";
    if (file.insert(sql, totals.lastRow + 1, hash, rows.length, characters) === undefined) return;
    for (const row of rows)
      file.run(
        "INSERT INTO passages(rowid, title, headings, body) VALUES (?, ?, ?, ?)",
        BigInt(++totals.lastRow),
        ...row,
      );
    for (const row of sampleOf(hash, rows)) this.#sight(row);
    totals.passages += rows.length;
    totals.characters += characters;
  }

  #rowsOf(stretch: string): [first: number, passages: number] | undefined {
    return this.#file.row("SELECT first_row, passages FROM stretches WHERE hash = ?", stretch);
  }

  #updating(change: (totals: IndexTotals) => void): void {
    this.#file.transaction(() => {
      const totals = this.totals();
      change(totals);
      const { passages, characters, lastRow, mark } = totals;
      this.#file.run(
        "UPDATE totals SET passages = ?, characters = ?, lastRow = ?, mark = ?",
        passages,
        characters,
        lastRow,
        mark,
      );
    });
  }

  /** Finds the passages that each match stands for, and counts it against the query's limit. */
  #locator(): (row: number) => PassageRef[] {
    let last: Owner | undefined;
    return (row) => {
      stopIfCancelled();
      if (--this.#matchesLeft < 0)
        throw new QueryTooCostly("the query's words match too many passages to go through; add a rarer word");
      if (!last || row < last.firstRow || row >= last.firstRow + last.passages) last = this.#ownerOf(row);
      const offset = row - last.firstRow;
      return last.places.map(([hash, firstOrdinal]) => ({ hash, ordinal: firstOrdinal + offset }));
    };
  }

  #ownerOf(row: number): Owner {
    const sql = "SELECT hash, first_row, passages FROM stretches WHERE first_row <= ? ORDER BY first_row DESC LIMIT 1";
    const [hash, firstRow, passages] = this.#file.row(sql, row) as [string, number, number];
    return { firstRow, passages, places: this.#blocks.placesOf(hash) };
  }

  #sight(row: string[]): void {
    for (const term of new Set([EVERY_PASSAGE, ...row.join("").split(" ")]))
      this.#file.run("INSERT INTO sightings VALUES (?, 1) ON CONFLICT DO UPDATE SET count = count + 1", term);
  }

  #estimatedFrequency(term: string): number | undefined {
    const sightings = (of: string): number =>
      this.#file.value<number>("SELECT count FROM sightings WHERE term = ?", of) ?? 0;
    const seen = sightings(term);
    return seen < MIN_SIGHTINGS ? undefined : Math.round((seen / sightings(EVERY_PASSAGE)) * this.totals().passages);
  }
}

/** Terms are letters and digits alone, so quoting them is all the escaping they need. */
function expressionFor({ groups }: IndexQuery): string {
  return groups.map((group) => `(${group.map((terms) => `"${terms.join(" ")}"`).join(" OR ")})`).join(" AND ");
}

/** Chosen by content, so that the sample does not depend on the order in which documents came. */
function sampleOf(hash: string, rows: IndexEntry["rows"]): IndexEntry["rows"] {
  const offset = Number.parseInt(hash.slice(1, 5), 16);
  return rows.filter((_, ordinal) => (offset + ordinal) % SAMPLE_EVERY === 0);
}
