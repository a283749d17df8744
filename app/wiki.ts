import path from "node:path";
import type { LogEntry } from "../coordination-log/events.js";
import type { SymbolResult } from "../graph/code/find-symbol.js";
import { CorpusGraph } from "../graph/corpus-graph.js";
import { type Links, linksAround } from "../graph/neighbours.js";
import { hasUnfinishedPurge } from "../pipeline/erasure/erasure.js";
import { isIndexBehind } from "../pipeline/run/indexing.js";
import { assertNoRun, closeStorage, openStorage } from "../pipeline/run/open-storage.js";
import { checkWiki, type Problem } from "../pipeline/upkeep/check.js";
import type { GrepOptions, GrepResult } from "../search/explore/grep.js";
import { grep } from "../search/explore/grep.js";
import type { Listing } from "../search/explore/list-folder.js";
import { listFolder } from "../search/explore/list-folder.js";
import { lookUpSymbol, type SymbolOptions } from "../search/explore/look-up-symbol.js";
import type { Storage } from "../search/index/indexes.js";
import { notesAlone, searchNotes, withNotes } from "../search/retrieve/note-search.js";
import { readUserWords } from "../search/retrieve/user-words.js";
import {
  DEFAULT_MAX_TOKENS,
  type Filters,
  isNarrowed,
  type SearchOptions,
  type SearchResult,
} from "../search/search-types.js";
import { Searcher } from "../search/searcher.js";
import { DreamwikiError } from "../wiki/errors.js";
import { handEdits } from "../wiki/folder/page-files.js";
import { readSourceUrls, sourceUrl, whyLinksAreMissing, withUrl } from "../wiki/folder/source-url.js";
import { masksInNotes, readNotes } from "../wiki/notes/notebook.js";
import { withdrawalsIn } from "../wiki/notes/withdrawals.js";
import { citationsOf, pageFile, type StoredPage } from "../wiki/page/page.js";
import { NotFound, type ReadOptions, type ReadResult, read, readNote } from "../wiki/read.js";
import { isStale } from "../wiki/store/changed-files.js";
import { Snapshot } from "../wiki/store/snapshot.js";
import { type Store, StoreReplaced } from "../wiki/store/store.js";
import { canWriteStore, storeIdentity } from "../wiki/store/store-files.js";
import { recordUse } from "../wiki/store/use-file.js";
import { diffVersions, type VersionDiff } from "../wiki/store/version-diff.js";
import type { VersionRecord } from "../wiki/store/version-table.js";
import { estimateTokens } from "../wiki/text/tokens.js";
import type { WikiContents } from "./reader/site.js";
import type { FilesIdentity } from "./search-pool/messages.js";
import { DraftSources, nothingIsLive, PAGES_TO_COME, searchableDraft } from "./unpublished.js";
import type { ExportedPage, OpenOptions, Status, VersionInfo, Wiki } from "./wiki-types.js";

export type { Status, Wiki };

export function openWiki(folder: string, options: OpenOptions = {}): Wiki {
  return new OpenWiki(path.resolve(folder), options);
}

/** The most of an answer that notes may take. */
const NOTES_SHARE = 0.3;

type Files = Storage & FilesIdentity;

/** A search thread, which leaves it to the main thread to record use and to open files that have been replaced. */
interface Follower {
  onUse(pages: string[]): void;
}

/** A version, or the sources of a first build that has yet to publish one. */
interface View {
  /** Another whenever what is shown may differ. */
  id: string;
  snapshot: Snapshot;
  searcher: Searcher;
}

export class OpenWiki implements Wiki {
  readonly #folder: string;
  readonly #options: OpenOptions;
  readonly #follower: Follower | undefined;
  #files: Files;
  #view: View | undefined;

  constructor(folder: string, options: OpenOptions, follower?: Follower) {
    this.#follower = follower;
    this.#folder = folder;
    this.#options = options;
    this.#files = openFiles(folder);
  }

  search(query: string, options: SearchOptions & Pick<OpenOptions, "recordsUse"> = {}): SearchResult {
    const { mode, maxTokens = DEFAULT_MAX_TOKENS } = options;
    const allNotes = mode === "search" || isNarrowed(options) ? [] : readNotes(this.#folder);
    const notes = searchNotes(query, allNotes, NOTES_SHARE * maxTokens);
    if (allNotes.length > 0 && !searchableDraft(this.#store()) && !this.#store().versions.newest()) {
      return notesAlone(query, notes, "No build has finished, so only notes were searched.");
    }
    const room = notes.reduce((left, { text }) => left - estimateTokens(text), maxTokens);
    const urls = readSourceUrls(this.#folder);
    const { isDraft, ...result } = this.#searching(({ searcher, snapshot }) => {
      const found = searcher.search(
        query,
        notes.length > 0 ? { ...options, maxTokens: room } : options,
        readUserWords(this.#folder),
      );
      const passages = found.passages.map((hit) => withUrl(urls, hit, snapshot));
      return { ...found, passages, isDraft: snapshot instanceof DraftSources };
    });
    if (options.recordsUse !== false) this.#recordUse(result.pages.map(({ name }) => name));
    const isNoticeMoot = notes.length > 0 && result.pages.length + result.passages.length === 0;
    const notice =
      [isDraft && PAGES_TO_COME, !isNoticeMoot && result.notice, whyLinksAreMissing(urls)].filter(Boolean).join(" ") ||
      null;
    return withNotes({ ...result, notice }, notes);
  }

  files(query: string, filters: Filters = {}): string[] {
    return this.#searching(({ searcher }) => searcher.files(query, filters));
  }

  links(id: string): Links {
    const { snapshot } = this.#current();
    return linksAround(new CorpusGraph(this.#files.indexes.graph, snapshot), id);
  }

  symbol(name: string, options: SymbolOptions = {}): SymbolResult {
    return this.#steadily(({ snapshot }) =>
      lookUpSymbol(new CorpusGraph(this.#files.indexes.graph, snapshot), name, options),
    );
  }

  grep(pattern: string, options: GrepOptions = {}): GrepResult {
    const { snapshot } = options.pages ? this.#current() : this.#searchable();
    return grep(snapshot, pattern, options);
  }

  list(folder?: string): Listing {
    return listFolder(this.#searchable().snapshot, folder);
  }

  read(id: string, options: ReadOptions = {}): ReadResult {
    const note = readNote(this.#folder, id, options);
    if (note) return note;
    const { snapshot } = this.#searchable();
    let result: ReadResult;
    try {
      result = read(snapshot, id, options, (page) => withdrawalsIn(this.#folder).takeFrom(page));
    } catch (error) {
      if (!(error instanceof NotFound && snapshot instanceof DraftSources)) throw error;
      throw new NotFound(`${error.message} (the pages are still being written)`);
    }
    if (result.kind === "page") {
      this.#recordUse([result.id]);
      return result;
    }
    const { startLine, endLine } = result;
    const url = sourceUrl(readSourceUrls(this.#folder), { source: result.id, startLine, endLine }, snapshot);
    return url === undefined ? result : { ...result, url };
  }

  status(): Status {
    const { record, snapshot } = this.#current();
    const { store } = this.#files;
    const { version, publishedAt, sources, pages, textBytes, wikiBytes } = record;
    const faults = snapshot.skipped();
    return {
      version,
      publishedAt,
      sources,
      pages,
      textBytes,
      wikiBytes,
      skipped: faults.filter(({ path }) => snapshot.sourceHash(path) === undefined),
      partlyRead: faults.filter(({ path }) => snapshot.sourceHash(path) !== undefined),
      encodings: snapshot.encodings(),
      masked: [...store.masks.placesIn(snapshot), ...masksInNotes(this.#folder)],
      unreadable: store.sources
        .unreadable()
        .map(({ sinceMs, ...file }) => ({ ...file, since: new Date(sinceMs).toISOString() })),
      spend: store.ledger.spend(),
      waitingTasks: store.tasks.queue()?.length ?? 0,
      waitingKinds: store.tasks.queuedByKind(),
      setAside: record.setAside ?? [],
      hasUnfinishedPurge: hasUnfinishedPurge(this.#folder),
      awaitingReview: this.versions().findLast(({ state }) => state === "awaiting review")?.version ?? null,
      isHeldByGate: store.versions.heldByGate() !== undefined,
    };
  }

  *sources(): Generator<string> {
    for (const { id } of this.#current().snapshot.sources()) yield id;
  }

  pages(): ExportedPage[] {
    return this.somePages((snapshot) => snapshot.pages());
  }

  /** Each page's file is read for a person's edits, so a server asks for no more than it will send. */
  somePages(choose: (snapshot: Snapshot) => StoredPage[]): ExportedPage[] {
    const { snapshot } = this.#current();
    const withdrawals = withdrawalsIn(this.#folder);
    const pages = choose(snapshot).map((page) => withdrawals.takeFrom(page));
    const files = this.#options.version === undefined ? pages.map((page) => ({ ...page, file: pageFile(page) })) : [];
    const edits = handEdits(this.#files.store, files);
    const urls = readSourceUrls(this.#folder);
    return pages.map((page) => {
      const { name, type, title, aliases, author, markdown, links } = page;
      const edited = edits.get(pageFile(page));
      const written =
        edited === undefined ? { author, markdown } : { author: "person", markdown: withdrawals.takeFromText(edited) };
      return {
        name,
        type,
        title,
        aliases,
        ...written,
        links,
        citations: citationsOf(page).map((it) => withUrl(urls, it, snapshot)),
      };
    });
  }

  log(afterSeq = 0): Iterable<LogEntry> {
    return this.#store().log.entries(afterSeq);
  }

  versions(): VersionInfo[] {
    const records = this.#store().versions.all();
    const live = records.findLast(({ isPromoted }) => isPromoted)?.version ?? 0;
    return records.map(({ version, publishedAt, sources, pages, links, wikiBytes, isPromoted, restores = null }) => {
      const earlier = isPromoted ? "past" : "passed over";
      const state = version === live ? "live" : version > live ? "awaiting review" : earlier;
      return { version, state, publishedAt, sources, pages, links, wikiBytes, restores };
    });
  }

  diff(from?: number, to?: number): VersionDiff {
    const store = this.#store();
    const end = to ?? store.versions.newest()?.version ?? 1;
    const earlier = store.versions.all().filter(({ version }) => version < end);
    const start = from ?? (earlier.findLast(({ isPromoted }) => isPromoted) ?? earlier.at(-1))?.version;
    for (const version of [start ?? end, end]) store.versions.get(version);
    if (start === undefined)
      throw new DreamwikiError(`no version before ${end} is kept, so there is nothing to compare it with`);
    return diffVersions(store, start, end);
  }

  check(): Problem[] {
    const { snapshot } = this.#current();
    return checkWiki(this.#files.store, this.#files.indexes, snapshot);
  }

  /** For the reader and the exports, which show more than the library does. Use it before the next `await`. */
  contents(): WikiContents {
    const { snapshot } = this.#current();
    return { store: this.#files.store, snapshot, graph: new CorpusGraph(this.#files.indexes.graph, snapshot) };
  }

  /** Opens the wiki's newest files, if need be, and says which they are. */
  filesIdentity(): FilesIdentity {
    this.#searchable();
    const { identity, holdsLocks } = this.#files;
    return { identity, holdsLocks };
  }

  /** Throws `WikiUnavailable` unless a version is live. */
  assertLive(): void {
    this.#current();
  }

  close(): Promise<void> {
    return closeStorage(this.#files);
  }

  #searching<Result>(search: (view: View) => Result): Result {
    return this.#steadily((view) => {
      if (isIndexBehind(this.#files, view.snapshot.version) && this.#isStillThere(view))
        throw new DreamwikiError('the search index is missing or out of date; run "dreamwiki check --repair"');
      return search(view);
    });
  }

  /**
   * The store gives each call one state of itself, but the index and the graph do not: a prune may take a version from
   * under a search, and a resumed build a draft.
   */
  #steadily<Result>(look: (view: View) => Result): Result {
    for (;;) {
      const view = this.#searchable();
      const result = look(view);
      if (this.#isStillThere(view)) return result;
    }
  }

  #isStillThere({ id, snapshot }: View): boolean {
    const { store } = this.#files;
    if (snapshot instanceof DraftSources) return id === `draft ${searchableDraft(store)}`;
    return store.versions.all().some(({ version }) => version === snapshot.version);
  }

  #recordUse(pages: string[]): void {
    if (this.#follower) this.#follower.onUse(pages);
    else if (this.#options.recordsUse ?? true) recordUse(this.#folder, pages);
  }

  /** A prune, a purge or a repair puts new files in place of those that are open. */
  #store(): Store {
    const { identity, holdsLocks } = this.#files;
    if (!holdsLocks) assertNoRun(this.#folder);
    if (identity !== storeIdentity(this.#folder, holdsLocks)) {
      if (this.#follower) throw new StoreReplaced("the wiki's files were replaced");
      const fresh = openFiles(this.#folder);
      void this.close();
      [this.#files, this.#view] = [fresh, undefined];
    }
    this.#files.store.catchUp();
    return this.#files.store;
  }

  #current(): View & { record: VersionRecord } {
    const store = this.#store();
    const { version } = this.#options;
    const record = version === undefined ? store.versions.live() : store.versions.get(version);
    if (!record) throw nothingIsLive(store);
    return { ...this.#viewOf(`version ${record.version}`, () => new Snapshot(store, record.version)), record };
  }

  /** For the calls that need no page, and so need not wait for a first build to write any. */
  #searchable(): View {
    const store = this.#store();
    const draft = this.#options.version === undefined && searchableDraft(store);
    return draft ? this.#viewOf(`draft ${draft}`, () => new DraftSources(store)) : this.#current();
  }

  #viewOf(id: string, open: () => Snapshot): View {
    if (this.#view?.id !== id) {
      const { store, indexes } = this.#files;
      const snapshot = open();
      const searcher = new Searcher(snapshot, indexes, (source) => isStale(store, snapshot.version, source));
      this.#view = { id, snapshot, searcher };
    }
    return this.#view;
  }
}

function openFiles(folder: string): Files {
  const holdsLocks = canWriteStore(folder);
  if (!holdsLocks) assertNoRun(folder);
  return { ...openStorage(folder, "read"), identity: storeIdentity(folder, holdsLocks), holdsLocks };
}
