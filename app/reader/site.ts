import fs from "node:fs";
import path from "node:path";
import type { CorpusGraph } from "../../graph/corpus-graph.js";
import { NOTES_FOLDER, SETTINGS_FILE } from "../../wiki/folder/files.js";
import { readSourceUrls, type SourceUrls } from "../../wiki/folder/source-url.js";
import { stands } from "../../wiki/notes/note.js";
import { readNotes } from "../../wiki/notes/notebook.js";
import { Withdrawals } from "../../wiki/notes/withdrawals.js";
import { addToGroup, groupBy } from "../../wiki/ordering.js";
import { INDEX_PAGE, MEMORY_PAGE, pageFile, type StoredPage } from "../../wiki/page/page.js";
import { PageLookup } from "../../wiki/page/page-lookup.js";
import type { Plan } from "../../wiki/plan/brief.js";
import { briefsOfKind } from "../../wiki/plan/brief.js";
import type { Snapshot } from "../../wiki/store/snapshot.js";
import type { Store } from "../../wiki/store/store.js";
import { shortened } from "../../wiki/text/markdown-text.js";
import { notePages, type SitePage, sitePage, withHandEdits } from "./site-page.js";

export interface WikiContents {
  store: Store;
  snapshot: Snapshot;
  graph: CorpusGraph;
}

export interface SiteContents {
  title: string;
  language: string;
  pages: SitePage[];
  sourceUrls: SourceUrls;
  /** Missing before the first build. */
  snapshot?: Snapshot;
  /** The pairs of pages whose own sources link to or import each other, by the graph. */
  sourceLinks?: [from: string, to: string][];
}

/** A version never changes, so its pages are unpacked once. */
const unpacked = new WeakMap<Snapshot, StoredPage[]>();

const lastLoaded = new WeakMap<Snapshot, { stamps: string; site: Site }>();

/** As `loadSite`, but the same object until one of its files changes: a server cannot read them all for each request. */
export function currentSite(contents: WikiContents): Site {
  const { store, snapshot } = contents;
  // Taken before the files are read, so that an edit in between is found by the next request.
  const stamps = stampsOf(store.wikiFolder, publishedPages(snapshot));
  const last = lastLoaded.get(snapshot);
  if (last?.stamps === stamps) return last.site;
  const site = loadSite(contents);
  lastLoaded.set(snapshot, { stamps, site });
  return site;
}

function stampsOf(wikiFolder: string, pages: StoredPage[]): string {
  const notesFolder = path.join(wikiFolder, NOTES_FOLDER);
  const notes = fs.existsSync(notesFolder) ? fs.readdirSync(notesFolder) : [];
  const stampOf = (file: string): string => {
    const stats = fs.statSync(`${wikiFolder}/${file}`, { throwIfNoEntry: false });
    return `${file} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;
  };
  return [SETTINGS_FILE, ...pages.map(pageFile), ...notes.map((name) => `${NOTES_FOLDER}/${name}`)].map(stampOf).join();
}

function publishedPages(snapshot: Snapshot): StoredPage[] {
  const pages = unpacked.get(snapshot) ?? snapshot.pages();
  unpacked.set(snapshot, pages);
  return pages;
}

/** One version's pages with the notes that stand today. With `asPublished`, files that people have edited are ignored. */
export function loadSite(
  { store, snapshot, graph }: Omit<WikiContents, "graph"> & Partial<WikiContents>,
  asPublished = false,
): Site {
  const allNotes = readNotes(store.wikiFolder);
  const withdrawals = new Withdrawals(allNotes);
  const published = publishedPages(snapshot).map((page) => sitePage(withdrawals.takeFrom(page)));
  const index = snapshot.page(INDEX_PAGE);
  const taken = new Set(published.map(({ name }) => name));
  // A person may call a note's file anything, and no page's name holds an underscore.
  const notes = notePages(store.wikiFolder, allNotes.filter(stands)).map((note) =>
    taken.has(note.name.toLowerCase()) ? { ...note, name: `${note.name}_note` } : note,
  );
  return new Site({
    title: index?.title ?? path.basename(store.wikiFolder),
    language: index?.language ?? "en",
    pages: [...(asPublished ? published : withHandEdits(store, published, withdrawals)), ...notes],
    sourceUrls: readSourceUrls(store.wikiFolder),
    snapshot,
    sourceLinks: graph && sourceLinksIn(store.plan.read(snapshot.version), graph),
  });
}

function sourceLinksIn({ briefs }: Plan, graph: CorpusGraph): [string, string][] {
  const homes = new Map(
    briefsOfKind(briefs, "topic").flatMap(({ name, home }) => (home?.isWholeSource ? [[home.id, name] as const] : [])),
  );
  return [...homes].flatMap(([source, from]) =>
    graph
      .linksFrom(source)
      .flatMap((target): [string, string][] => (homes.has(target) ? [[from, homes.get(target) ?? ""]] : [])),
  );
}

/** All that there is to show before the first build. */
export function siteOfNotes(wikiFolder: string): Site {
  const pages = notePages(wikiFolder, readNotes(wikiFolder).filter(stands));
  return new Site({ title: path.basename(wikiFolder), language: "en", pages, sourceUrls: {} });
}

const MAX_QUALIFIER = 30;
const TREE_ORDER: SitePage["type"][] = ["area", "topic", "source"];
const alphabetical = new Intl.Collator("en", { numeric: true });

/** The pages of a wiki, and how they hang together. */
export class Site {
  readonly title: string;
  readonly language: string;
  /** In order of name, and then the notes, oldest first. */
  readonly pages: SitePage[];
  readonly sourceUrls: SourceUrls;
  readonly snapshot: Snapshot | undefined;
  readonly sourceLinks: [from: string, to: string][];
  readonly #byName: Map<string, SitePage>;
  readonly #children: Map<SitePage | undefined, SitePage[]>;
  readonly #backlinks = new Map<SitePage, SitePage[]>();
  readonly #labels: Map<SitePage, string>;
  #lookup: PageLookup | undefined;

  constructor({ title, language, pages, sourceUrls, snapshot, sourceLinks = [] }: SiteContents) {
    this.sourceLinks = sourceLinks;
    this.title = title;
    this.language = language;
    // Both front pages bear the wiki's title, and a list must tell them apart.
    this.pages = pages.map((page) => (page.name === MEMORY_PAGE ? { ...page, title: "MEMORY.md" } : page));
    this.sourceUrls = sourceUrls;
    this.snapshot = snapshot;
    this.#byName = new Map(this.pages.map((page) => [page.name, page]));
    this.#labels = qualifiedTitles(this.pages);
    const inTree = this.alphabetically(pages.filter(({ type }) => TREE_ORDER.includes(type))).sort(
      (a, b) => TREE_ORDER.indexOf(a.type) - TREE_ORDER.indexOf(b.type),
    );
    this.#children = groupBy(inTree, (page) => this.parentOf(page));
    for (const page of this.pages.filter(({ type }) => type !== "index")) {
      for (const target of this.linksFrom(page)) addToGroup(this.#backlinks, target, page);
    }
  }

  /** By name or, failing that, by title or alias. */
  page(written: string): SitePage | undefined {
    return this.#byName.get(written) ?? this.#byName.get(this.#pageLookup().byAnyName(written) ?? "");
  }

  /** What a list calls the page: its title, with its file if it is one of several documents of that title. */
  labelOf(page: SitePage): string {
    return this.#labels.get(page) ?? page.title;
  }

  /** By label, since a page's name may be nothing like it. */
  alphabetically(pages: SitePage[]): SitePage[] {
    return pages.toSorted((a, b) => alphabetical.compare(this.labelOf(a), this.labelOf(b)));
  }

  pagesNear(written: string): SitePage[] {
    return this.#pageLookup()
      .suggestionsFor(written)
      .flatMap((name) => this.#byName.get(name) ?? []);
  }

  linksFrom(page: SitePage): SitePage[] {
    return [...new Set(page.links.flatMap((name) => this.page(name) ?? []))].filter((other) => other !== page);
  }

  /** Front pages are left out, since they link to nearly everything. */
  backlinksOf(page: SitePage): SitePage[] {
    return this.#backlinks.get(page) ?? [];
  }

  /** Areas, then topics, then source pages. Without an area, the top of the tree. */
  childrenOf(area?: SitePage): SitePage[] {
    return this.#children.get(area) ?? [];
  }

  parentOf({ parent }: SitePage): SitePage | undefined {
    return parent === undefined ? undefined : this.#byName.get(parent);
  }

  /** Outermost first. */
  areasAbove(page: SitePage): SitePage[] {
    const areas: SitePage[] = [];
    for (let area = this.parentOf(page); area && !areas.includes(area); area = this.parentOf(area)) areas.unshift(area);
    return areas;
  }

  pagesCiting(source: string): SitePage[] {
    return this.pages.filter((page) => page.source === source || page.citations.some((it) => it.source === source));
  }

  /** The label of each page, slide or sheet of a source, by its first line. */
  placesIn(source: string): Map<number, string> {
    const hash = this.snapshot?.sourceHash(source);
    const places = hash === undefined ? undefined : this.snapshot?.documents.places(hash);
    return new Map(places?.map(({ line, label }) => [line, label]));
  }

  /** The page, slide or sheet on which a line of a source stands. */
  placeAt(source: string, line: number): string | undefined {
    const hash = this.snapshot?.sourceHash(source);
    return hash && this.snapshot?.documents.placeAt(hash, line);
  }

  hasSource(id: string): boolean {
    return id !== "" && this.snapshot?.sourceHash(id) !== undefined;
  }

  #pageLookup(): PageLookup {
    // A source's page or a note often has the title of a topic, which is then what the title means.
    this.#lookup ??= new PageLookup(
      this.pages.map((page) => (page.type === "source" || page.type === "note" ? { ...page, title: page.name } : page)),
    );
    return this.#lookup;
  }
}

function qualifiedTitles(pages: SitePage[]): Map<SitePage, string> {
  const labels = new Map<SitePage, string>();
  for (const namesakes of groupBy(pages, ({ title }) => title.toLowerCase()).values()) {
    if (namesakes.length === 1) continue;
    const documents = namesakes.filter(({ type }) => type === "source");
    const brief = ({ source = "" }: SitePage): string => shortened(path.posix.basename(source), MAX_QUALIFIER);
    const isEnough = new Set(documents.map(brief)).size === documents.length;
    for (const page of documents) labels.set(page, `${page.title} (${isEnough ? brief(page) : page.source})`);
  }
  return labels;
}
