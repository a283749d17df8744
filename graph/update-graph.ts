import type { Family } from "../corpus-adapters/code/outline.js";
import { compareText } from "../wiki/ordering.js";
import { unpackStructure } from "../wiki/store/packed-document.js";
import type { Snapshot, Source } from "../wiki/store/snapshot.js";
import { subjectKey } from "../wiki/text/words.js";
import { FileTree } from "./code/file-tree.js";
import { MODULE_MANIFEST, ModuleResolver } from "./code/module-resolver.js";
import type { GraphFile } from "./graph-file.js";
import { graphEntry, nameHash } from "./graph-file.js";
import { isNote, LinkResolver, nameInLink, nameKey, namesOfTarget } from "./link-resolver.js";
import { nameOfPath } from "./names/defined-names.js";

const SOURCES_PER_REPORT = 5000;

interface Node {
  id: number;
  hash: string;
}

/** A source with the document that it has now, if any, and the node that the graph has for it. */
interface Change {
  id: string;
  hash: string | undefined;
  node: Node | undefined;
}

/**
 * Updates the graph to the newest version or the draft, in one transaction. Edges are made again only for
 * the sources that have changed, and for those with a link that a new or a removed path or alias could bear on.
 */
export function updateGraph(graph: GraphFile, snapshot: Snapshot, onProgress?: (share: number) => void): void {
  graph.transaction(() => {
    const update = new GraphUpdate(graph, snapshot);
    update.run(onProgress);
    graph.run("INSERT OR IGNORE INTO versions VALUES (?)", snapshot.version);
  });
}

class GraphUpdate {
  readonly #graph: GraphFile;
  readonly #snapshot: Snapshot;
  readonly #pathIds = new Map<string, number>();
  #modules: ModuleResolver | undefined;

  constructor(graph: GraphFile, snapshot: Snapshot) {
    this.#graph = graph;
    this.#snapshot = snapshot;
  }

  run(onProgress?: (share: number) => void): void {
    const base = this.#graph.value<number | null>(
      "SELECT max(version) FROM versions WHERE version < ?",
      this.#snapshot.version,
    );
    const changes = this.#changesSince(base ?? 0);
    if (changes.length === 0) return;

    const present = changes.filter(({ hash }) => hash !== undefined);
    const affected = this.#graph.value("SELECT 1 FROM nodes") ? this.#affectedBy(changes) : undefined;
    const redone = [...present, ...(affected ?? [])];
    const ids = new Set([...present.map(({ id }) => id), ...(affected ? this.#possibleTargets(redone) : [])]);
    const resolver = new LinkResolver([...ids].sort(compareText), (id) =>
      this.#aliases(id, this.#snapshot.sourceHash(id)),
    );
    for (const { hash, node } of changes) if (hash === undefined) this.#close(node);
    // Rows that arrive in the order of their key are written many times faster.
    this.#graph.execute(
      "CREATE TEMP TABLE IF NOT EXISTS new_links(name, target, node); CREATE TEMP TABLE IF NOT EXISTS new_names(name, path)",
    );
    for (const [done, { id, hash = "", node }] of redone.entries()) {
      if (done > 0 && done % SOURCES_PER_REPORT === 0) onProgress?.(done / redone.length);
      this.#redo({ id, hash }, node, resolver);
    }
    this.#graph.execute(`INSERT OR IGNORE INTO links SELECT * FROM new_links ORDER BY name, target, node;
      INSERT OR IGNORE INTO path_names SELECT * FROM new_names ORDER BY name, path;
      DELETE FROM new_links; DELETE FROM new_names`);
  }

  /** The graph is as of `base`, but for what an earlier attempt at this version has changed. */
  #changesSince(base: number): Change[] {
    const hashes = new Map(Array.from(this.#snapshot.changesSince(base), ({ id, after }) => [id, after]));
    const sql = "SELECT path FROM paths WHERE id IN (SELECT path FROM nodes WHERE since > ?1 OR until > ?1)";
    for (const [id] of this.#graph.all<[string]>(sql, base)) hashes.set(id, this.#snapshot.sourceHash(id));
    const hasNodes = this.#graph.value("SELECT 1 FROM nodes") !== undefined;
    return Array.from(hashes, ([id, hash]) => ({
      id,
      hash,
      node: hasNodes ? this.#openNodes("paths.path = ?", id)[0]?.node : undefined,
    })).filter(({ hash, node }) => node?.hash !== hash);
  }

  /** The other sources whose links may now lead elsewhere. */
  #affectedBy(changes: Change[]): Change[] {
    const cameOrWent = changes.filter(({ hash, node }) => hash === undefined || !node).map(({ id }) => id);
    const aliases = changes.flatMap(({ id, hash, node }) => [node?.hash, hash].flatMap((it) => this.#aliases(id, it)));
    const nodes = this.#nodesLinkingTo(cameOrWent, aliases);
    // Where an import of parsed code leads is not told by its last name.
    if (cameOrWent.length > 0 || changes.some(({ id }) => MODULE_MANIFEST.test(id))) {
      const sql = "SELECT id FROM nodes WHERE document IN (SELECT id FROM code)";
      for (const [node] of this.#graph.all<[number]>(sql)) nodes.add(node);
    }
    const changed = new Set(changes.map(({ id }) => id));
    return this.#openNodes("nodes.id IN (SELECT value FROM json_each(?))", JSON.stringify([...nodes])).filter(
      ({ id }) => !changed.has(id),
    );
  }

  /** Of the sources that the graph knows, those that have a name which these link to. */
  #possibleTargets(sources: Change[]): string[] {
    const names = sources.flatMap(({ id, hash = "" }) =>
      (this.#documentOf(hash)?.[1] ?? []).map((link) => nameHash(nameInLink(id, link))),
    );
    const sql = `SELECT path FROM paths WHERE id IN
      (SELECT path FROM path_names WHERE name IN (SELECT value FROM json_each(?)))`;
    const paths = this.#graph.all<[string]>(sql, JSON.stringify([...new Set(names)])).flat();
    return paths.filter((id) => this.#snapshot.sourceHash(id) !== undefined);
  }

  #openNodes(condition: string, parameter: string): Change[] {
    const sql = `SELECT paths.path, nodes.id, hash FROM nodes JOIN paths ON paths.id = nodes.path
      JOIN documents ON documents.id = document WHERE until IS NULL AND ${condition}`;
    return this.#graph
      .all<[string, number, string]>(sql, parameter)
      .map(([source, id, hash]) => ({ id: source, hash, node: { id, hash } }));
  }

  #nodesLinkingTo(paths: string[], aliases: string[]): Set<number> {
    const names = [...new Set([...paths.flatMap(namesOfTarget), ...aliases.map(nameKey)].map(nameHash))];
    const sql = "SELECT node FROM links WHERE name IN (SELECT value FROM json_each(?))";
    return new Set(this.#graph.all<[number]>(sql, JSON.stringify(names)).flat());
  }

  #aliases(id: string, hash: string | undefined): string[] {
    if (hash === undefined || !isNote(id)) return [];
    try {
      return unpackStructure(this.#snapshot.documents.packed(hash).structure).aliases ?? [];
    } catch {
      // A document that is damaged in the store is for `check` to report.
      return [];
    }
  }

  #redo({ id, hash }: Source, before: Node | undefined, resolver: LinkResolver): void {
    const graph = this.#graph;
    const [document, links = [], language] = this.#documentOf(hash) ?? [];
    if (document === undefined) return void this.#close(before);
    const resolved = links.map((link) => (language ? this.#imported(id, language, link) : resolver.resolve(id, link)));
    const targets = resolved.map((source) => this.#pathId(source));
    const json = JSON.stringify(targets);
    if (before?.hash === hash && graph.value("SELECT targets FROM nodes WHERE id = ?", before.id) === json) return;
    this.#close(before);
    const sql = "INSERT INTO nodes(path, document, targets, since) VALUES (?, ?, ?, ?)";
    const node = graph.insert(sql, this.#pathId(id), document, json, this.#snapshot.version) ?? 0;
    for (const name of [...namesOfTarget(id), ...this.#aliases(id, hash).map(nameKey)])
      graph.run("INSERT INTO new_names VALUES (?, ?)", nameHash(name), this.#pathId(id));
    // A link by an alias, or an import of parsed code, is filed under its target's own name too, which is where that source looks for it.
    const namesIn = (link: string, target: string | undefined): string[] => [
      nameInLink(id, link),
      ...(target && (language || isNote(id)) ? namesOfTarget(target).slice(0, 1) : []),
    ];
    const rows = JSON.stringify(
      links.flatMap((link, at) => namesIn(link, resolved[at]).map((name) => [nameHash(name), targets[at]])),
    );
    if (links.length > 0)
      graph.run("INSERT INTO new_links SELECT value ->> 0, value ->> 1, ? FROM json_each(?)", node, rows);
  }

  #imported(id: string, language: Family, module: string): string | undefined {
    this.#modules ??= new ModuleResolver(new FileTree(this.#snapshot));
    const target = this.#modules.target(id, language, module);
    return target === id ? undefined : target;
  }

  /** A node that the draft itself made is closed like any other, and is then part of no version. */
  #close(node: Node | undefined): void {
    if (node) this.#graph.run("UPDATE nodes SET until = ? WHERE id = ?", this.#snapshot.version, node.id);
  }

  /** Workers extract a document's names as they read it. One that the graph lacks is taken from the store, unless it is damaged there. */
  #documentOf(hash: string): [id: number, links: string[], language: Family | null] | undefined {
    const sql = "SELECT id, names -> 'links', language FROM documents LEFT JOIN code USING (id) WHERE hash = ?";
    const row = this.#graph.row<[number, string, Family | null]>(sql, hash);
    if (row) return [row[0], JSON.parse(row[1]), row[2]];
    const { documents } = this.#snapshot;
    if (!documents.isWhole(hash)) return undefined;
    this.#graph.add([graphEntry(hash, documents.document(hash), [...documents.passages(hash)])]);
    return this.#documentOf(hash);
  }

  #pathId(source: string | undefined): number {
    if (source === undefined) return 0;
    const id =
      this.#pathIds.get(source) ??
      this.#graph.value<number>("SELECT id FROM paths WHERE path = ?", source) ??
      this.#addPath(source);
    this.#pathIds.set(source, id);
    return id;
  }

  #addPath(source: string): number {
    const id = this.#graph.insert("INSERT INTO paths(path) VALUES (?)", source) ?? 0;
    const name = nameOfPath(source);
    if (name) this.#graph.run("INSERT OR IGNORE INTO definitions VALUES (?, 1, ?, 1, 0)", subjectKey(name), id);
    return id;
  }
}
