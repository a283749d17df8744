import type { Heading } from "../../corpus-adapters/adapter.js";
import { GlobList } from "../../corpus-adapters/scan/globs.js";
import { compareText } from "../ordering.js";
import { mapClaims } from "../page/blocks.js";
import type { Citation, Page, StoredPage } from "../page/page.js";
import type { DocumentTable } from "./document-table.js";
import type { Store } from "./store.js";
import type { RowChange } from "./versioned-table.js";

export interface Source {
  id: string;
  hash: string;
}

/** The pages and sources of one version, published or draft. */
export class Snapshot {
  readonly documents: DocumentTable;
  readonly wikiFolder: string;
  readonly #store: Store;

  constructor(
    store: Store,
    readonly version: number,
  ) {
    this.#store = store;
    this.documents = store.documents;
    this.wikiFolder = store.wikiFolder;
  }

  /** In order of id. With a `prefix`, only those whose id starts with it. */
  *sources(prefix?: string): Generator<Source> {
    for (const [id, hash] of this.#store.sources.hashes.entries(this.version, prefix)) yield { id, hash };
  }

  /** The sources that have come, gone or changed since an earlier version, each with its hashes. */
  changesSince(version: number): Iterable<RowChange<string>> {
    return this.#store.sources.hashes.changes(this.version, version);
  }

  sourcesContaining(text: string): Iterable<string> {
    return this.#store.sources.hashes.idsContaining(text, this.version);
  }

  hasSourcesUnder(fileOrFolder: string): boolean {
    for (const separator of ["/", "#"]) {
      for (const _ of this.#store.sources.hashes.entries(this.version, fileOrFolder + separator)) return true;
    }
    return this.sourceHash(fileOrFolder) !== undefined;
  }

  sourceHash(id: string): string | undefined {
    return this.#store.sources.hashes.get(id, this.version);
  }

  sourceText(id: string): string | undefined {
    const hash = this.sourceHash(id);
    return hash === undefined ? undefined : this.documents.text(hash);
  }

  headings(id: string): Heading[] {
    const hash = this.sourceHash(id);
    return (hash && this.documents.headings(hash)) || [];
  }

  /** Where a line is shown by the tool that its source came from, such as a message's permalink. */
  urlAt(id: string, line: number): string | undefined {
    const hash = this.sourceHash(id);
    return hash && this.documents.urlAt(hash, line);
  }

  /** The sources that hold a document: none when it belongs to other versions, several when it has copies. */
  holders(hash: string): string[] {
    return this.#store.sources.holders(hash, this.version);
  }

  skipped(): { path: string; reason: string }[] {
    return Array.from(this.#store.sources.skipReasons.entries(this.version), ([path, reason]) => ({ path, reason }));
  }

  /** The files that were not UTF-8, in order, each once however many records it has. */
  encodings(): { path: string; encoding: string }[] {
    const byPath = new Map<string, string>();
    for (const [hash, encoding] of this.documents.encodings()) {
      for (const id of this.holders(hash))
        byPath.set(id.replace(/(?<=\.(?:jsonl?|ndjson|jsonlines))#.*/i, ""), encoding);
    }
    return Array.from(byPath, ([path, encoding]) => ({ path, encoding })).sort((a, b) => compareText(a.path, b.path));
  }

  page(name: string): StoredPage | undefined {
    const hash = this.#store.pages.hashes.get(name, this.version);
    return hash === undefined ? undefined : this.#store.pages.content(hash);
  }

  /** The page with this content, if this version holds it. */
  pageByHash(hash: string): StoredPage | undefined {
    // The index may know of a page that is newer than this reader's view of the store, or that has been pruned.
    if (!this.#store.pages.has(hash)) return undefined;
    const page = this.#store.pages.content(hash);
    return this.#store.pages.hashes.get(page.name, this.version) === hash ? page : undefined;
  }

  /** In order of name. */
  pages(): StoredPage[] {
    return Array.from(this.#store.pages.hashes.entries(this.version), ([, hash]) => this.#store.pages.content(hash));
  }

  /** The page with each citation's place named, whoever wrote it. */
  withPlaces(page: Page): Page {
    const placed = ({ source, startLine, endLine, quote }: Citation): Citation => {
      const hash = this.sourceHash(source);
      const place = hash && this.documents.placeAt(hash, startLine);
      const url = place && this.urlAt(source, startLine);
      return { source, startLine, endLine, quote, ...(place && { place }), ...(url && { url }) };
    };
    return {
      ...page,
      blocks: mapClaims(page.blocks, ({ text, evidence }) => ({ text, evidence: evidence.map(placed) })),
    };
  }

  /** Where a source stood in the version before, if it has moved since. */
  formerPathOf({ id, hash }: Source): string | undefined {
    if (this.#store.sources.hashes.get(id, this.version - 1) !== undefined) return undefined;
    return this.#store.sources.holders(hash, this.version - 1).find((former) => this.sourceHash(former) === undefined);
  }

  isMergedAway(page: string): boolean {
    return this.#store.pages.mergedInto.get(page, this.version) !== undefined;
  }

  isSkipped(id: string): boolean {
    return this.#store.sources.skipReasons.get(id, this.version) !== undefined;
  }

  /** The sources that paths and globs select, as `--include` reads them. */
  *select(globs: string[]): Generator<Source> {
    const isSelected = selectorOf(globs);
    for (const source of this.sources()) if (isSelected(source)) yield source;
  }
}

export function selectorOf(globs: string[]): (source: Source) => boolean {
  const [list, paths] = [new GlobList(globs), new Set(globs)];
  // A path that holds a `[` or a `*` is still a path, and a record is selected with its file.
  return ({ id }) => paths.has(id) || list.verdict([id, id.replace(/#[^/]*$/, "")], false) === true;
}
