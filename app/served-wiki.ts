import fs from "node:fs";
import path from "node:path";
import type { WikiReader } from "../agents/tools/wiki-reader.js";
import { DreamwikiError } from "../wiki/errors.js";
import { storeFolder } from "../wiki/layout.js";
import { Store } from "../wiki/store.js";
import { openWiki, type Wiki, whyNothingIsLive } from "./wiki.js";

/** The folder has no version to serve. Nothing is wrong with the request, and a later one may succeed. */
export class WikiUnavailable extends DreamwikiError {}

/** The wiki of a server, which may start before the first build and outlive a folder that is deleted and built anew. */
export class ServedWiki {
  readonly reader: WikiReader = {
    search: async (query, options) => (await this.current()).search(query, options),
    files: async (query, options) => (await this.current()).files(query, options),
    read: async (id, options) => (await this.current()).read(id, options),
    links: async (id) => (await this.current()).links(id),
    status: async () => (await this.current()).status(),
  };
  readonly #folder: string;
  #open: { wiki: Wiki; storeInode: bigint | undefined } | undefined;
  #opening: Promise<Wiki> | undefined;

  constructor(folder: string) {
    this.#folder = path.resolve(folder);
  }

  /** Rejects with `WikiUnavailable` until a version is published. Ask again for each request. */
  async current(): Promise<Wiki> {
    if (this.#open && this.#open.storeInode === this.#storeInode()) return this.#open.wiki;
    this.#opening ??= this.#reopen().finally(() => {
      this.#opening = undefined;
    });
    return this.#opening;
  }

  /** Why nothing can be served at present, if so. */
  async whyUnavailable(): Promise<string | undefined> {
    try {
      await this.current();
      return undefined;
    } catch (error) {
      if (error instanceof WikiUnavailable) return error.message;
      throw error;
    }
  }

  async close(): Promise<void> {
    const wiki = this.#open?.wiki;
    this.#open = undefined;
    await wiki?.close();
  }

  async #reopen(): Promise<Wiki> {
    await this.close();
    const storeInode = this.#storeInode();
    try {
      await this.#assertPublished();
      this.#open = { wiki: openWiki(this.#folder), storeInode };
      return this.#open.wiki;
    } catch (error) {
      throw error instanceof DreamwikiError ? new WikiUnavailable(error.message) : error;
    }
  }

  /** Asks the store alone: opening the whole wiki would race a first build to create the index. */
  async #assertPublished(): Promise<void> {
    const store = Store.openExisting(this.#folder);
    const problem = store.versions.live() ? undefined : whyNothingIsLive(store);
    await store.close();
    if (problem) throw new DreamwikiError(problem);
  }

  /** A folder that is built anew has another inode, since our open files keep the old one in use. */
  #storeInode(): bigint | undefined {
    return fs.statSync(storeFolder(this.#folder), { bigint: true, throwIfNoEntry: false })?.ino;
  }
}
