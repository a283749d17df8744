import path from "node:path";
import type { LogEntry } from "../coordination-log/events.js";
import type { Spend } from "../coordination-log/ledger.js";
import { checkWiki, type Problem } from "../pipeline/check.js";
import { Indexes } from "../search/passage-index.js";
import type { SearchOptions, SearchResult } from "../search/search-types.js";
import { Searcher } from "../search/searcher.js";
import { DreamwikiError } from "../wiki/errors.js";
import { type Links, linksAround } from "../wiki/neighbours.js";
import { type Citation, citationsOf } from "../wiki/page.js";
import { type ReadOptions, type ReadResult, read } from "../wiki/read.js";
import { Snapshot } from "../wiki/snapshot.js";
import { isStale } from "../wiki/staleness.js";
import { Store, type VersionRecord } from "../wiki/store.js";

export interface Status {
  version: number;
  publishedAt: string;
  sources: number;
  pages: number;
  textBytes: number;
  wikiBytes: number;
  skipped: { path: string; reason: string }[];
  /** By role and model, over all runs. */
  spend: Spend[];
  /** How many tasks wait for outside agents. */
  waitingTasks: number;
}

export interface ExportedPage {
  name: string;
  type: string;
  title: string;
  aliases: string[];
  author: string;
  /** The page's file, byte for byte. */
  markdown: string;
  links: string[];
  citations: Citation[];
}

/**
 * A built wiki. Each call sees one whole version, the newest that is published, so it can stay open while
 * builds come and go. Calls throw a `DreamwikiError` for what the caller can put right.
 */
export interface Wiki {
  search(query: string, options?: SearchOptions): SearchResult;
  /** Every source that holds all the words and phrases of the query, in order of path. */
  files(query: string, options?: Pick<SearchOptions, "under">): string[];
  /** A page by name, title or alias, or a source's captured text by path. */
  read(id: string, options?: ReadOptions): ReadResult;
  links(id: string): Links;
  status(): Status;
  /** The id of every source, in order. */
  sources(): Iterable<string>;
  pages(): ExportedPage[];
  /** The events after position `afterSeq`, oldest first. */
  log(afterSeq?: number): Iterable<LogEntry>;
  /** What is damaged; nothing when all is well. */
  check(): Problem[];
  close(): Promise<void>;
}

export function openWiki(folder: string): Wiki {
  return new OpenWiki(Store.openExisting(path.resolve(folder)));
}

interface LiveVersion {
  record: VersionRecord;
  snapshot: Snapshot;
  searcher: Searcher;
}

class OpenWiki implements Wiki {
  readonly #store: Store;
  readonly #indexes: Indexes;
  #live: LiveVersion | undefined;

  constructor(store: Store) {
    this.#store = store;
    this.#indexes = new Indexes(store.wikiFolder);
  }

  search(query: string, options: SearchOptions = {}): SearchResult {
    return this.#latest().searcher.search(query, options);
  }

  files(query: string, { under }: Pick<SearchOptions, "under"> = {}): string[] {
    return this.#latest().searcher.files(query, under);
  }

  links(id: string): Links {
    return linksAround(this.#latest().snapshot, id);
  }

  read(id: string, options: ReadOptions = {}): ReadResult {
    return read(this.#latest().snapshot, id, options);
  }

  status(): Status {
    const { record, snapshot } = this.#latest();
    const { ledger, tasks } = this.#store;
    const { version, publishedAt, sources, pages, textBytes, wikiBytes } = record;
    return {
      version,
      publishedAt,
      sources,
      pages,
      textBytes,
      wikiBytes,
      skipped: snapshot.skipped(),
      spend: ledger.spend(),
      waitingTasks: tasks.queue().length,
    };
  }

  *sources(): Generator<string> {
    for (const { id } of this.#latest().snapshot.sources()) yield id;
  }

  pages(): ExportedPage[] {
    return this.#latest()
      .snapshot.pages()
      .map((page) => {
        const { name, type, title, aliases, author, markdown, links } = page;
        return { name, type, title, aliases, author, markdown, links, citations: citationsOf(page) };
      });
  }

  log(afterSeq = 0): Iterable<LogEntry> {
    return this.#store.log.entries(afterSeq);
  }

  check(): Problem[] {
    return checkWiki(this.#store, this.#indexes.sources, this.#latest().snapshot);
  }

  close(): Promise<void> {
    this.#indexes.close();
    return this.#store.close();
  }

  #latest(): LiveVersion {
    const record = this.#store.latestVersion();
    if (!record) {
      throw new DreamwikiError(
        `the first build of ${this.#store.wikiFolder} has not finished; wait for it, or run it again to resume`,
      );
    }
    if (this.#live?.record.version !== record.version) {
      const snapshot = new Snapshot(this.#store, record.version);
      this.#live = {
        record,
        snapshot,
        searcher: new Searcher(snapshot, this.#indexes, (source) => isStale(this.#store, record.version, source)),
      };
    }
    return this.#live;
  }
}
