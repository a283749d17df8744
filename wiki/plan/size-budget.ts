import type { Settings } from "../folder/settings.js";
import { LARGE_CORPUS } from "./regions.js";

const ALWAYS_ALLOWED_BYTES = 64_000;
const MIN_PAGE_BYTES = 2000;
/** Past a few pages, fuller ones serve a reader better than more of them. */
const FULL_PAGE_BYTES = 3500;
const FEW_PAGES = 30;
const MAX_PAGE_BYTES = 7000;
/** A page's allowance moves in steps, so that a little more text does not change every page's brief. */
const PAGE_BYTES_STEP = 500;

/** The rest is kept for the two front pages and for what dreams add. */
const PLANNED_SHARE = 0.8;
/** Few topics fill their allowance, which leaves this much for tables. */
const SERIES_SHARE = 0.25;
const FRONT_PAGE_SHARE = 0.08;
const FRONT_PAGES = 2;
const FRONT_PAGE_BYTES = { fixed: 1200, forEachPage: 300 };
/** Beside source pages that sum their documents up, topics and areas get this share of the room. */
const SHARE_BESIDE_SUMMARIES = 0.4;

export interface PlanLimits {
  maxTopics: number;
  maxAreas: number;
  bytesPerPage: number;
  /** For the tables of documents of one kind, together. */
  seriesBytes: number;
  /** Whether the user set the number of pages. */
  isStrict: boolean;
  /** Whether the size budget, rather than the corpus, set the number of pages. */
  isCutForSpace: boolean;
}

/** With `pagesPlanned`, the room that the plan did not use goes to the pages that it has. */
export interface CorpusSize {
  sources: number;
  textBytes: number;
  pagesPlanned?: number;
}

export function wikiAllowance(textBytes: number, { maxSizePercent }: Settings): number {
  return Math.max(ALWAYS_ALLOWED_BYTES, Math.floor((textBytes * maxSizePercent) / 100));
}

/** For all pages but the front ones, which list at most `listed` topics and areas. */
export function contentAllowance(textBytes: number, settings: Settings, listed: number): number {
  const frontPage = Math.min(
    frontPageAllowance(textBytes, settings),
    FRONT_PAGE_BYTES.fixed + listed * FRONT_PAGE_BYTES.forEachPage,
  );
  return wikiAllowance(textBytes, settings) - FRONT_PAGES * frontPage;
}

export function frontPageAllowance(textBytes: number, settings: Settings): number {
  return FRONT_PAGE_SHARE * wikiAllowance(textBytes, settings);
}

/** Pages grow with the square root of the sources, as far as the settings leave room. */
export function planLimits(
  { sources, textBytes, pagesPlanned = Number.POSITIVE_INFINITY }: CorpusSize,
  settings: Settings,
  subjects: number,
  tables: number,
): PlanLimits {
  const bytes = (settings.sourcePages ? SHARE_BESIDE_SUMMARIES : PLANNED_SHARE) * wikiAllowance(textBytes, settings);
  const allowed = settings.maxPages === undefined ? pagesFor(sources) : settings.maxPages - FRONT_PAGES;
  // A few places stay free for the pages that dreams and agents add.
  const wanted = Math.min(allowed, 1.25 * pagesPlanned + 4);
  const pages = Math.floor(
    Math.min(wanted, Math.max(bytes / FULL_PAGE_BYTES, Math.min(bytes / MIN_PAGE_BYTES, FEW_PAGES))),
  );
  const maxAreas = Math.ceil(pages / (sources >= LARGE_CORPUS ? 5 : 6));
  const bytesPerPage = Math.min(MAX_PAGE_BYTES, PAGE_BYTES_STEP * Math.floor(bytes / pages / PAGE_BYTES_STEP));
  const shared = { maxAreas, seriesBytes: SERIES_SHARE * bytes, isStrict: settings.maxPages !== undefined };
  // Source pages that quote what was asked for need all the room, and the subjects are then the only topics.
  if (settings.sourcePages && subjects > 0)
    return { ...shared, maxTopics: 0, bytesPerPage: MIN_PAGE_BYTES, isCutForSpace: false };
  return {
    ...shared,
    maxTopics: Math.max(0, pages - maxAreas - subjects - tables),
    bytesPerPage,
    isCutForSpace: pages < Math.floor(wanted),
  };
}

/** Each page is a task for a model, and the last topics of a large corpus are slight, so there they grow more slowly. */
function pagesFor(sources: number): number {
  return 28 + 3.4 * Math.sqrt(sources) - 1.1 * Math.max(0, Math.sqrt(sources) - Math.sqrt(LARGE_CORPUS));
}
