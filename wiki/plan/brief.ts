import { pointer } from "../page/links.js";
import type { Page, PageLink } from "../page/page.js";
import { INDEX_PAGE } from "../page/page.js";
import type { Language, Phrasebook, TopicGroup } from "../page/phrasebook.js";
import type { Source } from "../store/snapshot.js";
import { codeSpan, wikiLink } from "../text/markdown-text.js";
import type { Matcher } from "./matcher.js";

/**
 * One page of the plan: its kind, what it covers, who asked for it and why. It is all that the extractive agent is
 * given, so while a brief stays the same, its page is not written again.
 */
export type Brief = QuotedBrief | TableBrief | ArticleBrief;

/** The pages that the extractive agent can write. */
export type QuotedBrief = TopicBrief | SeriesBrief | AreaBrief | SourceBrief | SubjectBrief;

/** Which pages one version has, most important first. */
export interface Plan {
  language: Language;
  sources: number;
  textBytes: number;
  /** Whether the size limit, rather than the corpus, set the number of pages. */
  isCutForSpace: boolean;
  /** A hash of the rules and settings that made it. Its choices bind the next plan only while those stay the same. */
  basis?: string;
  briefs: Brief[];
}

export interface PageBrief {
  name: string;
  /** What the page is about, whatever it is called. It keeps the page's name from one plan to the next. */
  identity: string;
  title: string;
  language: Language;
  parent: PageLink | undefined;
  /** For the extractive agent. Other writers share the room that the wiki has. */
  maxBytes: number;
  /** The extractive agent, `BY_USER`, or the agent whose outline has it. */
  askedBy: string;
  why: string;
  /** Present if an outline wants it written by an agent. */
  commission?: Commission | undefined;
}

export const BY_USER = "user";

export interface Commission {
  /** What the page should answer, in the planner's words. */
  purpose: string;
  /** Paths and globs of the sources to start from. */
  sources: string[];
  /** It is written last, from the pages below it. */
  isOverview: boolean;
}

/** A page that only an agent or a person can write, since its title need not occur in any source. */
export interface ArticleBrief extends PageBrief {
  kind: "article";
}

export interface TopicBrief extends PageBrief {
  kind: "topic";
  /** The names by which sources call it; the first is the title without any qualifier. */
  names: [string, ...string[]];
  /** The file or section that is named after it. A recurring name may have none. */
  home: (DatedSource & { startLine: number; endLine: number; isWholeSource: boolean }) | undefined;
  /** The other sources worth reading, most promising first. */
  sources: DatedSource[];
  /** The sources that say which person each id stands for. */
  directories?: Source[] | undefined;
  /** In an archive, the list that it belongs in. */
  group?: TopicGroup | undefined;
  person?: PersonBrief | undefined;
  /**
   * For one of several things with its name: the terms that point to it, those that point to the others,
   * and the sources in which the bare name means this one.
   */
  namesakes?: { cues: string[]; cuesAgainst: string[]; near: string[] } | undefined;
  /** For a file of code. */
  component?: Component | undefined;
  related: PagePointer[];
  /** In a large corpus: the folder of its region, and whether its bare name means something else there. */
  region?: string;
  isNamesake?: true;
  /** What the instructions ask for. Quotes that speak of it are preferred. */
  asked?: Matcher["names"];
}

/** With a date, it is part of an archive: what it says held on that day. */
export interface DatedSource extends Source {
  date?: string | undefined;
  /** It tells what happened on that day, as minutes and chats do. */
  isRecord?: boolean | undefined;
}

export interface PersonBrief {
  /** Someone else has the same name, so only an id or a handle shows who is meant. */
  sharesName: boolean;
  /** The lines that give them with their other names. */
  listings: (DatedSource & { line: number })[];
  wrote: DatedSource[];
}

/** Documents of one kind, with the fields that they give of themselves. */
export interface SeriesTable {
  /** Newest first. */
  rows: DatedSource[];
  /** False if older ones had no room. */
  isWhole: boolean;
  /** The keys of their fields. */
  columns: string[];
  directories: Source[];
}

export interface SeriesBrief extends PageBrief {
  kind: "series";
  table: SeriesTable;
}

export interface AreaBrief extends PageBrief {
  kind: "area";
  description: string;
  /** The README or index that introduces it. */
  introduction: Source | undefined;
  areas: PagePointer[];
  topics: PagePointer[];
  sources: Pointer[];
  listsEverySource: boolean;
  /** For one whose sources are documents of one kind. */
  table?: SeriesTable | undefined;
  /** For a package or a folder of code. */
  component?: Component | undefined;
}

/** Before a file's path, the identity of its page as a component. */
export const MODULE_IDENTITY = "module:";

/** What is known of a part of a program, from parsing it. */
export interface Component {
  /** For an area. Empty for the top of the corpus. */
  folder?: string;
  manifest?: Source | undefined;
  /** The files whose first comment may say what it is for. */
  introductions: Source[];
  types: PlacedSymbol[];
  entryPoints: PlacedSymbol[];
  /** Lines of other files that use its entry points. */
  examples: PlacedSymbol[];
  /** In an area, only those that have no page of their own. */
  files: string[];
  hasMoreFiles: boolean;
  dependsOn: Neighbours;
  usedBy: Neighbours;
  tests: string[];
  manual: SourcePointer[];
}

export interface PlacedSymbol extends Source {
  name: string;
  line: number;
}

export interface Neighbours {
  /** Those that share the most symbols first. */
  listed: Pointer[];
  /** The areas of the files that are left out. */
  moreIn: PagePointer[];
}

/** The page of one document. */
export interface SourceBrief extends PageBrief {
  kind: "source";
  source: Source;
  /** The statements to quote, by position. Without any subjects to look for, the writer sums the document up. */
  passages: { heading: string; statements: number[] }[] | undefined;
}

/** The page of one subject of the instructions. Code works out all of it but the words of its quotes. */
export interface SubjectBrief extends PageBrief {
  kind: "subject";
  description: string;
  quotes: { source: Source; label: string; statements: number[] }[];
  quotesHeading: string;
  lists: { heading: string; pointers: Pointer[] }[];
}

/** A page that code assembles from rows, each of which has its own writer. */
export interface TableBrief extends PageBrief, Table {
  kind: "table";
}

/** The identity of the table that has a column for each subject of the instructions. */
export const SUBJECTS_TABLE = "table:instructions";

export interface Table {
  /** A row for each source that these paths and globs select, or for each of these things. */
  rows: { sources: string[] } | { names: string[] };
  columns: Column[];
  /** The columns by whose values the rows are counted. */
  groupBy: string[];
}

export interface Column {
  name: string;
  /** What belongs in its cells, if the name does not say it all. */
  ask: string;
}

export type Pointer = PagePointer | SourcePointer;

export interface PagePointer extends PageLink {
  note: string;
}

export interface SourcePointer {
  source: string;
  note: string;
  /** Present if its opening words are to be quoted. */
  hash?: string;
  date?: string | undefined;
}

export function briefsOfKind<Kind extends Brief["kind"]>(
  briefs: Brief[],
  kind: Kind,
): Extract<Brief, { kind: Kind }>[] {
  return briefs.filter((brief): brief is Extract<Brief, { kind: Kind }> => brief.kind === kind);
}

/** The parts of a page that are code's, whoever writes it. */
export type PageFrame = Pick<Page, "name" | "type" | "title" | "source" | "language" | "parent">;

export function frameOf(brief: Brief): PageFrame {
  const { name, kind, title, language, parent } = brief;
  const type = name === INDEX_PAGE ? "index" : kind === "area" || kind === "source" ? kind : "topic";
  return { name, type, title, source: kind === "source" ? brief.source.id : undefined, language, parent };
}

export function pointerText(target: Pointer, words: Phrasebook): string {
  return pointer("page" in target ? wikiLink(target.page, target.label) : codeSpan(target.source), target.note, words);
}
