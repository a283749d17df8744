import type { Capture } from "../corpus-adapters/adapter.js";
import { DreamwikiError } from "../wiki/errors.js";
import type { Passage } from "../wiki/store/document.js";
import { SqliteFile } from "../wiki/store/sqlite.js";
import { subjectKey } from "../wiki/text/words.js";
import { type CodeNames, codeNames } from "./code/code-names.js";
import type { DocumentNames } from "./names/document-names.js";
import { extractNames } from "./names/extract-names.js";
import type { Provenance } from "./provenance/provenance.js";

/** Raise this when names are extracted, or links resolved, differently. The graph is then made again from the stored text. */
export const GRAPH_VERSION = 8;

const SCHEMA = `
  CREATE TABLE documents(id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, names TEXT);
  -- The documents that were parsed as code.
  CREATE TABLE code(id INTEGER PRIMARY KEY, language TEXT, defined TEXT, used TEXT);
  CREATE TABLE paths(id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE);
  -- The names by which a link could lead to a path in any version, hashed as in links.
  CREATE TABLE path_names(name INTEGER, path INTEGER, PRIMARY KEY (name, path)) WITHOUT ROWID;
  -- A name that a document defines or, with is_path, that a file bears.
  CREATE TABLE definitions(key TEXT, is_path INTEGER, owner INTEGER, line INTEGER, passage INTEGER,
    PRIMARY KEY (key, is_path, owner)) WITHOUT ROWID;
  -- A source as it was from one version up to, but not in, another. targets has a path for each of its links, or 0.
  CREATE TABLE nodes(id INTEGER PRIMARY KEY, path INTEGER, document INTEGER, targets TEXT, since INTEGER, until INTEGER);
  CREATE INDEX nodes_by_path ON nodes(path);
  -- The same links from their other end. name is a hash of the last name in the target, resolved or not.
  CREATE TABLE links(name INTEGER, target INTEGER, node INTEGER, PRIMARY KEY (name, target, node)) WITHOUT ROWID;
  CREATE TABLE versions(version INTEGER PRIMARY KEY);`;

/** The condition for a node to be part of the version given as parameter 1. */
export const IN_VERSION = "since <= ?1 AND (until IS NULL OR until > ?1)";

/** A document's names in their stored form. Workers make these, so that the coordinator only copies them. */
export interface GraphEntry {
  hash: string;
  names: string;
  definitions: [key: string, line: number, passage: number][];
  code: CodeNames | undefined;
}

export function graphEntry(hash: string, capture: Capture, passages: Passage[]): GraphEntry {
  const names = extractNames(capture, passages);
  return {
    hash,
    names: JSON.stringify(names),
    definitions: names.definitions.map(({ name, line, passage }) => [subjectKey(name), line, passage]),
    code: capture.outline && codeNames(capture.outline),
  };
}

/** The graph of every version that is kept. It is made from the store, and can be made again. */
export class GraphFile extends SqliteFile {
  constructor(file: string) {
    super(file, SCHEMA);
  }

  /** Adding a document again changes nothing. */
  add(entries: Iterable<GraphEntry>): void {
    this.transaction(() => {
      for (const { hash, names, definitions, code } of entries) {
        const id = this.insert("INSERT OR IGNORE INTO documents(hash, names) VALUES (?, ?)", hash, names);
        if (id === undefined) continue;
        if (code)
          this.run("INSERT OR REPLACE INTO code VALUES (?, ?, ?, ?)", id, code.language, code.defined, code.used);
        for (const [key, line, passage] of definitions)
          this.run("INSERT OR IGNORE INTO definitions VALUES (?, 0, ?, ?, ?)", key, id, line, passage);
      }
    });
  }

  names(hash: string): DocumentNames {
    const names = this.value<string>("SELECT names FROM documents WHERE hash = ?", hash);
    if (names === undefined)
      throw new DreamwikiError('the graph is missing or out of date; run "dreamwiki check --repair"');
    return JSON.parse(names);
  }

  provenance(hash: string): Provenance {
    return JSON.parse(this.value<string>("SELECT names -> 'provenance' FROM documents WHERE hash = ?", hash) ?? "{}");
  }

  hasVersion(version: number): boolean {
    return this.value("SELECT 1 FROM versions WHERE version = ?", version) !== undefined;
  }

  /** Forgets which sources each version has, and keeps the names of the documents. */
  forgetVersions(): void {
    this.transaction(() =>
      this.execute(
        "DELETE FROM nodes; DELETE FROM links; DELETE FROM paths; DELETE FROM path_names; DELETE FROM versions; DELETE FROM definitions WHERE is_path",
      ),
    );
  }

  /** Removes what only other versions and documents than these needed. */
  keepOnly(versions: number[], documents: Set<string>): void {
    const unheld = this.all<[number, string]>("SELECT id, hash FROM documents").filter(
      ([, hash]) => !documents.has(hash),
    );
    this.transaction(() => {
      this.run(
        "DELETE FROM nodes WHERE NOT EXISTS (SELECT 1 FROM json_each(?) WHERE since <= value AND (until IS NULL OR until > value))",
        JSON.stringify(versions),
      );
      this.run("DELETE FROM versions WHERE version NOT IN (SELECT value FROM json_each(?))", JSON.stringify(versions));
      for (const [id] of unheld) this.run("DELETE FROM documents WHERE id = ?", id);
      // A draft that was given up may have left nodes for documents that the store no longer holds.
      this.execute(`DELETE FROM nodes WHERE document NOT IN (SELECT id FROM documents);
        DELETE FROM code WHERE id NOT IN (SELECT id FROM documents);
        DELETE FROM links WHERE node NOT IN (SELECT id FROM nodes);
        DELETE FROM definitions WHERE NOT is_path AND owner NOT IN (SELECT id FROM documents)`);
    });
  }

  /** Rewrites the file, so that no trace of what was removed stays on disk. False if a reader kept that from finishing. */
  compact(): boolean {
    this.execute("VACUUM");
    return this.checkpoint();
  }
}

/** Two names that share a hash only cause some links to be resolved once too often. */
export function nameHash(name: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
  return hash;
}
