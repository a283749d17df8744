import { FOLDER_FRONT_FILE } from "../../../graph/link-resolver.js";
import { GENERIC_NAME } from "../../../graph/names/wording.js";
import { bestFirst, groupBy } from "../../../wiki/ordering.js";
import type { MappedSource } from "./corpus-map.js";
import type { Home } from "./topic-candidates.js";

/** What a home counts for beside a whole page of a manual. Without a title, a file is only guessed to be about its name. */
const WORTH = { packageOverview: 1.25, fileComment: 0.85, typeComment: 0.62, partOfPage: 0.6, untitled: 0.5 };
/** A name that more districts than this speak of is more likely to be common than important. */
const MAX_DISTRICTS = 12;
/** In characters of prose. */
const LONG = { page: 20_000, comment: 8000 };
/** A title that generated files and legal texts have. */
const NO_SUBJECT = /\d\.\d+\.\d|\blicen[cs]e\b/i;
/** Prose seldom repeats a title such as "Control Group v2", so a long page counts as if this many sources did. */
const SUPPORT_OF_LONG_PAGE = 20;
/** More links than this come from a site's navigation. */
const MAX_LINKS = 150;
const MIN_CODE_SHARE = 0.15;
const CROWDING = 0.1;

/**
 * In a large corpus, thousands of names have all the support that counts. Those that make a map of it have a long and
 * renowned page in its manual, and are spoken of in many of its districts.
 */
export function standingOf(
  home: Home | undefined,
  support: Map<MappedSource, number>,
): { factor: number; ownSupport: number } {
  if (!home?.source.district) return { factor: 1, ownSupport: 0 };
  const { source, subject } = home;
  const districts = new Set<string>();
  for (const [{ district }, weight] of support) if (weight >= 0.5) districts.add(district);
  const [worth, length] = [worthOf(home), Math.min(1, subject.proseLength / LONG[source.isCode ? "comment" : "page"])];
  const renown = worth === 1 && subject.role === "title" ? source.renown : 1;
  return {
    factor: worth * renown * (1 + 0.4 * length) * (1 + Math.min(MAX_DISTRICTS, districts.size)) ** 0.08,
    ownSupport: subject.role === "title" || worth === WORTH.packageOverview ? SUPPORT_OF_LONG_PAGE * length : 0,
  };
}

function worthOf({ source: { id, isCode, title }, subject: { role, name } }: Home): number {
  if (NO_SUBJECT.test(name)) return 0;
  if (role === "heading" || role === "term") return WORTH.partOfPage;
  if (FOLDER_FRONT_FILE.test(id) && isCode) return WORTH.packageOverview;
  if (isCode) return role === "title" ? WORTH.fileComment : WORTH.typeComment;
  return title === undefined ? WORTH.untitled : 1;
}

/**
 * Gives each page of a region its renown. In a manual, that comes from the links to it. Beside code, it comes from the
 * files that have the page's name, lie directly in a folder that has, or import one that has.
 */
export function weighRenown(members: MappedSource[]): void {
  const code = members.filter(({ isCode, isSide }) => isCode && !isSide);
  const pages = members.filter(({ isCode }) => !isCode);
  if (code.length < MIN_CODE_SHARE * members.length) {
    for (const page of pages) page.renown = (1 + Math.min(MAX_LINKS, page.linkedFrom.length)) ** 0.12;
    return;
  }
  const counts = new Map<string, number>();
  for (const { id, linkedFrom } of code) {
    const [folder = "", stem = ""] = lastNames(id);
    counts.set(folder, (counts.get(folder) ?? 0) + 1);
    counts.set(stem, (counts.get(stem) ?? 0) + 1 + linkedFrom.length);
  }
  for (const page of pages) {
    const [folder = "", stem = ""] = lastNames(page.id);
    const name = FOLDER_FRONT_FILE.test(page.id) ? folder : stem.replace(/[-_]v\d$/, "");
    if (!GENERIC_NAME.test(name)) page.renown = 1 + 0.06 * Math.log2(1 + (counts.get(name) ?? 0));
  }
}

/** Lowers each score a little for every better topic of its district, or one well-commented corner would be the whole map. */
export function spreadOverDistricts(topics: { home: Home | undefined; score: number }[]): void {
  const ranked = bestFirst(topics, ({ score }) => score);
  for (const [district, own] of groupBy(ranked, ({ home }) => home?.source.district))
    for (const [rank, topic] of district ? own.entries() : []) topic.score /= (1 + rank) ** CROWDING;
}

function lastNames(id: string): string[] {
  return id
    .toLowerCase()
    .split("/")
    .slice(-2)
    .map((name) => name.replace(/\..*/, ""));
}
