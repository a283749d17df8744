import type { Database, RootDatabase } from "lmdb";
import { contentHash, valueHash } from "../content-hash.js";
import type { StoredState } from "../page/lifecycle.js";
import type { StoredPage } from "../page/page.js";
import { StoreDamaged } from "./damage.js";
import { VersionedTable } from "./versioned-table.js";

/** More than a corpus of half a million files gets. */
const MAX_REMEMBERED = 2500;

/** Pages by content hash, and which of them each version holds. Write inside a transaction. */
export class PageTable {
  /** The pages as readers get them, once they have been dreamt on. */
  readonly hashes: VersionedTable<string>;
  readonly states: VersionedTable<StoredState>;
  /** From a page that was merged away to the page that took its claims. */
  readonly mergedInto: VersionedTable<string>;
  /** The pages that readers use most, by rank. Only `dream` changes them. */
  readonly favourites: VersionedTable<number>;
  /** How often the writing of a page has been started from one brief and not finished. */
  readonly attempts: Database<{ brief: string; count: number }, string>;
  readonly #contents: Database<StoredPage, string>;
  /** Each dream pass and each search reads many pages, and a page with a given hash never changes. */
  readonly #remembered = new Map<string, StoredPage>();

  constructor(root: RootDatabase) {
    this.hashes = new VersionedTable(root, "pages");
    this.states = new VersionedTable(root, "page-states");
    this.mergedInto = new VersionedTable(root, "merges");
    this.favourites = new VersionedTable(root, "favourites");
    this.attempts = root.openDB({ name: "attempts", encoding: "json" });
    this.#contents = root.openDB({ name: "page-contents", encoding: "json" });
  }

  tables(): VersionedTable<unknown>[] {
    return [this.hashes, this.states, this.mergedInto, this.favourites];
  }

  /** Others get the same object, so leave it as it is. */
  content(hash: string): StoredPage {
    const known = this.#remembered.get(hash);
    if (known) return known;
    const json = this.#soundJson(hash);
    if (!json) throw new StoreDamaged("a page");
    const page: StoredPage = JSON.parse(json.toString());
    if (this.#remembered.size === MAX_REMEMBERED) this.#remembered.clear();
    this.#remembered.set(hash, page);
    return page;
  }

  isWhole(hash: string): boolean {
    return this.#soundJson(hash) !== undefined;
  }

  has(hash: string): boolean {
    return this.#contents.doesExist(hash);
  }

  /** The page as it was accepted, before any dream. */
  accepted(name: string, version: number): StoredPage | undefined {
    const state = this.states.get(name, version);
    return state?.state === "accepted" ? this.content(state.page) : undefined;
  }

  /** Makes `page` the content of its name from `version` on. */
  put(page: StoredPage, version: number): void {
    this.hashes.set(page.name, version, this.addContent(page));
  }

  addContent(page: StoredPage): string {
    const hash = valueHash(page);
    if (!this.isWhole(hash)) this.#contents.putSync(hash, page);
    return hash;
  }

  /** Deletes the contents that no version refers to, and returns the hashes of the others. */
  sweepContents(): Set<string> {
    const held = new Set(Array.from(this.hashes.everyEntry(), ([, hash]) => hash));
    for (const [, state] of this.states.everyEntry()) if (state.state === "accepted") held.add(state.page);
    for (const hash of [...this.#contents.getKeys()]) if (!held.has(hash)) this.#contents.removeSync(hash);
    return held;
  }

  /** The page that now holds the claims of `name`, through any number of merges. */
  survivorOf(name: string, version: number): string {
    const next = this.mergedInto.get(name, version);
    return next === undefined ? name : this.survivorOf(next, version);
  }

  #soundJson(hash: string): Buffer | undefined {
    const json = this.#contents.getBinary(hash);
    return json && contentHash(json) === hash ? json : undefined;
  }
}
