import { compareText } from "../wiki/ordering.js";
import type { Snapshot } from "../wiki/store/snapshot.js";
import { CodeGraph } from "./code/code-graph.js";
import type { GraphFile } from "./graph-file.js";
import { IN_VERSION, nameHash } from "./graph-file.js";
import { namesOfTarget } from "./link-resolver.js";
import type { DocumentNames } from "./names/document-names.js";
import type { Provenance } from "./provenance/provenance.js";

/** What one source says of names and of other sources. A mere mention is no edge: the index finds those. */
export type Edge =
  | { kind: "defines"; name: string; line: number }
  | { kind: "alias of"; alias: string; name: string; line: number }
  /** `written` is the target as the source has it. */
  | { kind: "links to" | "imports"; source: string; written: string };

/** A place where a name is defined. */
export interface DefinedAt {
  hash: string;
  line: number;
  /** The position of the passage that holds the line. */
  passage: number;
  /** For a name that a file bears, that file. Otherwise any source that holds the document defines the name. */
  source: string | undefined;
}

const LINKING_PATHS = `SELECT DISTINCT nodes.path FROM links JOIN nodes ON nodes.id = node
  WHERE name IN (SELECT value FROM json_each(?2)) AND target = (SELECT id FROM paths WHERE path = ?3) AND ${IN_VERSION}`;

/** The graph of one version. */
export class CorpusGraph {
  readonly #file: GraphFile;

  constructor(
    file: GraphFile,
    readonly snapshot: Snapshot,
  ) {
    this.#file = file;
  }

  /** It keeps what it has worked out, so hold it no longer than one job. */
  code(): CodeGraph {
    return new CodeGraph(this.#file, this.snapshot);
  }

  names(hash: string): DocumentNames {
    return this.#file.names(hash);
  }

  provenance(hash: string): Provenance {
    return this.#file.provenance(hash);
  }

  edgesFrom(source: string): Edge[] {
    const hash = this.snapshot.sourceHash(source);
    if (hash === undefined) return [];
    const { definitions, aliases, links } = this.names(hash);
    const sql = `SELECT (SELECT path FROM paths WHERE id = value) FROM nodes, json_each(targets)
      WHERE nodes.path = (SELECT id FROM paths WHERE path = ?2) AND ${IN_VERSION} ORDER BY key`;
    const targets = this.#file.all<[string | null]>(sql, this.snapshot.version, source).flat();
    const kind = this.snapshot.documents.profile(hash).isCode ? "imports" : "links to";
    return [
      ...definitions.map(
        ({ name, line, aliasOf }): Edge =>
          aliasOf ? { kind: "alias of", alias: name, name: aliasOf, line } : { kind: "defines", name, line },
      ),
      ...aliases.map(([alias, name]): Edge => ({ kind: "alias of", alias, name, line: 1 })),
      ...links.flatMap((written, at): Edge[] => (targets[at] ? [{ kind, source: targets[at], written }] : [])),
    ];
  }

  /** The sources that this one links to or imports. */
  linksFrom(source: string): string[] {
    return [...new Set(this.edgesFrom(source).flatMap((edge) => ("source" in edge ? [edge.source] : [])))];
  }

  /** The sources that link to this one or import it, in order. */
  linksTo(source: string): string[] {
    const sql = `SELECT path FROM paths WHERE id IN (${LINKING_PATHS})`;
    return this.#file
      .all<[string]>(sql, ...this.#asTarget(source))
      .flat()
      .sort(compareText);
  }

  countLinksTo(source: string, atMost: number): number {
    const sql = `SELECT count(*) FROM (${LINKING_PATHS} LIMIT ?4)`;
    return this.#file.value(sql, ...this.#asTarget(source), BigInt(atMost)) ?? 0;
  }

  /** Each source that has links, with where they lead. Far quicker than asking for one source at a time. */
  *everyLink(): Generator<[source: string, targets: string[]]> {
    const paths = new Map(this.#file.rows<[number, string]>("SELECT id, path FROM paths"));
    for (const [from, targets] of this.#file.rows<[number, string]>(
      `SELECT path, targets FROM nodes WHERE targets != '[]' AND ${IN_VERSION}`,
      this.snapshot.version,
    )) {
      yield [paths.get(from) ?? "", [...new Set<number>(JSON.parse(targets))].flatMap((id) => paths.get(id) ?? [])];
    }
  }

  /** Where the name with this `subjectKey` is defined. Stop reading when you have enough. */
  *definitionsOf(key: string): Generator<DefinedAt> {
    const sql = `SELECT is_path, iif(is_path, (SELECT path FROM paths WHERE id = owner), (SELECT hash FROM documents WHERE id = owner)),
      line, passage FROM definitions WHERE key = ?`;
    for (const [isPath, owner, line, passage] of this.#file.rows<[number, string, number, number]>(sql, key)) {
      const hash = isPath
        ? this.snapshot.sourceHash(owner)
        : this.snapshot.holders(owner).length > 0
          ? owner
          : undefined;
      if (hash !== undefined) yield { hash, line, passage, source: isPath ? owner : undefined };
    }
  }

  /** The first key of a defined name that is `key` or sorts after it, which tells both a match and a possible longer one. */
  firstKeyFrom(key: string): string | undefined {
    return this.#file.value("SELECT key FROM definitions WHERE key >= ? ORDER BY key LIMIT 1", key);
  }

  /** Runs many small reads as one, which spares each of them taking a lock. */
  reading<Result>(work: () => Result): Result {
    return this.#file.transaction(work);
  }

  #asTarget(source: string): [version: number, names: string, source: string] {
    return [this.snapshot.version, JSON.stringify(namesOfTarget(source).map(nameHash)), source];
  }
}
