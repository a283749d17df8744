import fs from "node:fs";
import path from "node:path";
import type { WikiReader } from "../agents/tools/wiki-reader.js";
import { assertNoRun } from "../pipeline/run/open-storage.js";
import { notesAlone, searchNotes } from "../search/retrieve/note-search.js";
import { DEFAULT_MAX_TOKENS, isNarrowed, type SearchOptions, type SearchResult } from "../search/search-types.js";
import { DreamwikiError } from "../wiki/errors.js";
import { readNotes } from "../wiki/notes/notebook.js";
import { readNote } from "../wiki/read.js";
import { Store } from "../wiki/store/store.js";
import { canWriteStore, storeFolder } from "../wiki/store/store-files.js";
import type { Call, SlowCalls, SlowMethod } from "./search-pool/messages.js";
import type { SearchPool } from "./search-pool/search-pool.js";
import { nothingIsLive, searchableDraft, WikiUnavailable } from "./unpublished.js";
import { OpenWiki } from "./wiki.js";

/** The wiki of a server, which may start before the first build and outlive a folder that is deleted and built anew. */
export class ServedWiki {
  /** Until there is a version, it still finds and reads notes, and the sources once a first build has them ready. */
  readonly reader: WikiReader = {
    search: (query, options) => this.#search(query, options),
    files: (query, options) => this.#run({ method: "files", query, options }),
    read: async (id, options) => readNote(this.folder, id, options) ?? (await this.searchable()).read(id, options),
    links: async (id) => (await this.current()).links(id),
    grep: (query, options) => this.#run({ method: "grep", query, options }),
    list: async (folder) => (await this.searchable()).list(folder),
    symbol: async (name, options) => (await this.searchable()).symbol(name, options),
    status: async () => (await this.current()).status(),
  };
  readonly folder: string;
  readonly pool: SearchPool | undefined;
  #open: { wiki: OpenWiki; storeInode: bigint | undefined; isLive?: true } | undefined;
  #opening: Promise<OpenWiki> | undefined;

  /** Without a pool, as for a single client, it searches on this thread. */
  constructor(folder: string, pool?: SearchPool) {
    this.pool = pool;
    this.folder = path.resolve(folder);
  }

  /** Rejects with `WikiUnavailable` until a version is published. Ask again for each request. */
  async current(): Promise<OpenWiki> {
    const wiki = await this.searchable();
    if (this.#open?.wiki === wiki && !this.#open.isLive) {
      wiki.assertLive();
      this.#open.isLive = true;
    }
    return wiki;
  }

  /** Like `current`, but also while a first build has only its sources ready. */
  async searchable(): Promise<OpenWiki> {
    if (this.#open && this.#open.storeInode === this.#storeInode()) return this.#open.wiki;
    this.#opening ??= this.#reopen().finally(() => {
      this.#opening = undefined;
    });
    return this.#opening;
  }

  /** Why nothing can be served at present, if so. */
  async whyUnavailable(): Promise<string | undefined> {
    const wiki = await this.currentOrObstacle();
    return wiki instanceof WikiUnavailable ? wiki.message : undefined;
  }

  /** Whether a search would be answered in full: there is a live version, and its store and index can be read. */
  async isReady(): Promise<boolean> {
    try {
      // A word that no corpus holds costs one look into the index, and counts as nobody's question.
      // It stays out of the pool's queue, so that a busy server is not taken for a broken one.
      (await this.current()).files("dreamwikireadinessprobe");
      return true;
    } catch {
      return false;
    }
  }

  /** The wiki, or why there is none to serve. */
  async currentOrObstacle(): Promise<OpenWiki | WikiUnavailable> {
    try {
      return await this.current();
    } catch (error) {
      if (error instanceof WikiUnavailable) return error;
      throw error;
    }
  }

  /** Looks into the store, even one whose first build is under way. Gives nothing if there is none. */
  async inStore<Result>(look: (store: Store) => Result): Promise<Result | undefined> {
    const wiki = await this.currentOrObstacle();
    if (wiki instanceof OpenWiki) return look(wiki.contents().store);
    let store: Store;
    try {
      store = this.#openStore();
    } catch (error) {
      if (error instanceof DreamwikiError) return undefined;
      throw error;
    }
    try {
      return look(store);
    } finally {
      await store.close();
    }
  }

  async close(): Promise<void> {
    const wiki = this.#open?.wiki;
    this.#open = undefined;
    await wiki?.close();
  }

  /** Searches the notes alone, in place of a wiki that is unavailable. Without any, it throws the `obstacle`. */
  searchNotes(query: string, options: SearchOptions, obstacle: WikiUnavailable): SearchResult {
    const { mode, maxTokens = DEFAULT_MAX_TOKENS } = options;
    const notes = mode === "search" || isNarrowed(options) ? [] : readNotes(this.folder);
    if (notes.length === 0) throw obstacle;
    const notice = `Only notes were searched: ${obstacle.message}.`;
    return notesAlone(query, searchNotes(query, notes, maxTokens), notice);
  }

  async #search(query: string, options: SearchOptions): Promise<SearchResult> {
    try {
      return await this.#run({ method: "search", query, options });
    } catch (error) {
      if (error instanceof WikiUnavailable) return this.searchNotes(query, options, error);
      throw error;
    }
  }

  async #run<Method extends SlowMethod>(call: Call<Method>): Promise<SlowCalls[Method]["result"]> {
    const wiki = await this.searchable();
    if (!this.pool) return wiki[call.method](call.query, call.options);
    // Asked again, since the folder may be replaced while the call waits its turn.
    return this.pool.run(this.folder, call, async () => (await this.searchable()).filesIdentity());
  }

  async #reopen(): Promise<OpenWiki> {
    await this.close();
    const storeInode = this.#storeInode();
    try {
      await this.#assertSearchable();
      this.#open = { wiki: new OpenWiki(this.folder, {}), storeInode };
      return this.#open.wiki;
    } catch (error) {
      throw error instanceof DreamwikiError ? new WikiUnavailable(error.message) : error;
    }
  }

  /** Asks the store alone: opening the whole wiki would race a first build to create the index. */
  async #assertSearchable(): Promise<void> {
    const store = this.#openStore();
    const problem = searchableDraft(store) || store.versions.live() ? undefined : nothingIsLive(store);
    await store.close();
    if (problem) throw problem;
  }

  #openStore(): Store {
    if (!canWriteStore(this.folder)) assertNoRun(this.folder);
    return Store.openExisting(this.folder, "read");
  }

  /** A folder that is built anew has another inode, since our open files keep the old one in use. */
  #storeInode(): bigint | undefined {
    return fs.statSync(storeFolder(this.folder), { bigint: true, throwIfNoEntry: false })?.ino;
  }
}
