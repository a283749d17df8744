import { createRequire } from "node:module";
import { contentHash } from "../../wiki/content-hash.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { SqliteFile } from "../../wiki/store/sqlite.js";
import type { PassageRef } from "../index/passage-index.js";
import type { ModelChoice } from "./model.js";

export type VectorKind = "sources" | "pages";

/** A passage of a document, or a part of a page, as the texts that stand for it. */
export interface EmbeddedPassage extends PassageRef {
  kind: VectorKind;
  pieces: string[];
}

const SCHEMA = `
  CREATE TABLE model(choice TEXT NOT NULL, dimensions INTEGER NOT NULL);
  CREATE TABLE pieces(id INTEGER PRIMARY KEY, kind TEXT NOT NULL, text_hash TEXT NOT NULL, UNIQUE(kind, text_hash));
  CREATE TABLE uses(hash TEXT, ordinal INTEGER, piece INTEGER, PRIMARY KEY(hash, ordinal, piece)) WITHOUT ROWID;
  CREATE INDEX uses_by_piece ON uses(piece);`;
const KINDS: VectorKind[] = ["sources", "pages"];
/** A passage that is blank has this one, so that it counts as done. */
const NO_PIECE = 0;
/** A text that is pasted into every document leads to only this many of them. */
const MAX_USES = 20;

/**
 * The vectors of one model, in sqlite-vec. A text is stored once, by its hash, however many passages have it.
 * Like the full-text index it knows nothing of versions, and shrinks only by a prune.
 */
export class VectorIndex {
  readonly #file: SqliteFile;

  constructor(file: string) {
    const { getLoadablePath }: typeof import("sqlite-vec") = createRequire(import.meta.url)("sqlite-vec");
    this.#file = new SqliteFile(file, SCHEMA, getLoadablePath());
  }

  /** The model that made the vectors, if there are any. */
  model(): ModelChoice | undefined {
    const choice = this.#file.value<string>("SELECT choice FROM model");
    return choice === undefined ? undefined : JSON.parse(choice);
  }

  /** Drops all vectors, to take another model's. */
  reset(choice: ModelChoice, dimensions: number): void {
    const file = this.#file;
    file.transaction(() => {
      file.execute("DELETE FROM model; DELETE FROM pieces; DELETE FROM uses");
      for (const kind of KINDS)
        file.execute(`DROP TABLE IF EXISTS ${kind};
          CREATE VIRTUAL TABLE ${kind} USING vec0(vector int8[${dimensions}] distance_metric=cosine, chunk_size=256)`);
      file.run("INSERT INTO model VALUES (?, ?)", JSON.stringify(choice), dimensions);
    });
  }

  /** The ordinals of a document's or a page's passages that are done. */
  embeddedIn(hash: string): Set<number> {
    return new Set(this.#file.all<[number]>("SELECT ordinal FROM uses WHERE hash = ?", hash).flat());
  }

  hasPiece(kind: VectorKind, text: string): boolean {
    return this.#idOf(kind, text) !== undefined;
  }

  /** In one transaction. `vectors` has one for each piece that is not stored yet. */
  add(passages: EmbeddedPassage[], vectors: Map<string, Int8Array>): void {
    const file = this.#file;
    const stored = (kind: VectorKind, text: string): number => {
      const id = file.insert("INSERT INTO pieces VALUES (NULL, ?, ?)", kind, contentHash(text)) as number;
      const vector = this.#checked(vectors.get(text));
      file.run(`INSERT INTO ${kind}(rowid, vector) VALUES (?, vec_int8(?))`, BigInt(id), vector);
      return id;
    };
    file.transaction(() => {
      for (const { kind, hash, ordinal, pieces } of passages) {
        const ids = pieces.map((text) => this.#idOf(kind, text) ?? stored(kind, text));
        for (const id of ids.length > 0 ? ids : [NO_PIECE])
          file.run("INSERT OR IGNORE INTO uses VALUES (?, ?, ?)", hash, ordinal, id);
      }
    });
  }

  /** The passages that have the `count` nearest pieces, nearest first. Similarity is the cosine. */
  nearest(kind: VectorKind, vector: Int8Array, count: number): (PassageRef & { similarity: number })[] {
    const sql = `SELECT rowid, distance FROM ${kind} WHERE vector MATCH vec_int8(?) AND k = ? ORDER BY distance`;
    return this.#file
      .all<[number, number]>(sql, this.#checked(vector), BigInt(count))
      .flatMap(([piece, distance]) =>
        this.#file
          .all<[string, number]>(`SELECT hash, ordinal FROM uses WHERE piece = ? LIMIT ${MAX_USES}`, piece)
          .map(([hash, ordinal]) => ({ hash, ordinal, similarity: 1 - distance })),
      );
  }

  /** That of the passage's nearest piece, or nothing if it has none. */
  similarity(kind: VectorKind, vector: Int8Array, { hash, ordinal }: PassageRef): number | undefined {
    const sql = `SELECT 1 - min(vec_distance_cosine(vector, vec_int8(?)))
      FROM uses CROSS JOIN ${kind} ON ${kind}.rowid = piece WHERE hash = ? AND ordinal = ?`;
    return this.#file.value<number | null>(sql, this.#checked(vector), hash, ordinal) ?? undefined;
  }

  /** Removes the vectors of every document and page but those in `held`. */
  keepOnly(held: Set<string>): void {
    const file = this.#file;
    file.transaction(() => {
      for (const [hash] of file.all<[string]>("SELECT DISTINCT hash FROM uses"))
        if (!held.has(hash)) file.run("DELETE FROM uses WHERE hash = ?", hash);
      const unused = "FROM pieces WHERE NOT EXISTS (SELECT 1 FROM uses WHERE piece = id)";
      for (const [id, kind] of file.all<[number, VectorKind]>(`SELECT id, kind ${unused}`))
        file.run(`DELETE FROM ${kind} WHERE rowid = ?`, BigInt(id));
      file.run(`DELETE ${unused}`);
    });
  }

  /** Rewrites the file, since much of a text can be recovered from its vector. False if a reader kept that from finishing. */
  compact(): boolean {
    this.#file.execute("VACUUM");
    return this.checkpoint();
  }

  checkpoint(waitMs?: number): boolean {
    return this.#file.checkpoint(waitMs);
  }

  damage(): string | undefined {
    return this.#file.damage();
  }

  close(): void {
    this.#file.close();
  }

  #idOf(kind: VectorKind, text: string): number | undefined {
    return this.#file.value("SELECT id FROM pieces WHERE kind = ? AND text_hash = ?", kind, contentHash(text));
  }

  #checked(vector: Int8Array = new Int8Array()): Uint8Array {
    const dimensions = this.#file.value<number>("SELECT dimensions FROM model");
    if (vector.length !== dimensions)
      throw new DreamwikiError(
        `the model gave a vector of ${vector.length} numbers, and those stored have ${dimensions}; if it has been replaced, delete .dreamwiki/vectors-* and refresh`,
      );
    return new Uint8Array(vector.buffer, vector.byteOffset, vector.length);
  }
}
