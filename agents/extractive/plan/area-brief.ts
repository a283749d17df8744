import { bestFirst } from "../../../wiki/ordering.js";
import type { Phrasebook } from "../../../wiki/page/phrasebook.js";
import type { AreaBrief, PagePointer, SourcePointer } from "../../../wiki/plan/brief.js";
import type { Choices } from "../../../wiki/plan/choices.js";
import type { Topic } from "./choose-topics.js";
import { type MappedSource, weightOf } from "./corpus-map.js";
import { keepChosen } from "./keep-choices.js";
import { type Area, REMAINDER } from "./plan-areas.js";

export const MAX_KEY_SOURCES = 12;
const MAX_SYMBOLS = 4;
const MIN_LANDMARK_PROSE = 300;

type AreaContents = Pick<
  AreaBrief,
  "description" | "introduction" | "areas" | "topics" | "sources" | "listsEverySource"
>;

/** What an area's page lists: the areas within it, its topics, and the best of the sources that are no topic's home. */
export function areaBrief(
  area: Area,
  within: { areas: Area[]; topics: Topic[] },
  pointerTo: (it: Topic | Area, note?: string) => PagePointer,
  words: Phrasebook,
  earlier: Choices | undefined,
  tabled: MappedSource[] = [],
): AreaContents {
  const homes = new Set(within.topics.flatMap(({ home }) => (home?.subject.role === "title" ? [home.source] : [])));
  const isWorthNaming = (source: MappedSource): boolean =>
    !homes.has(source) && source !== area.introduction && (source.district === "" || isLandmark(source));
  const inTable = new Set(tabled);
  const own = area.sources.filter((source) => !inTable.has(source));
  const listsEverySource = own.length <= MAX_KEY_SOURCES;
  const listed = earlier?.lists.sources ?? [];
  const keySources = listsEverySource
    ? own
    : keepChosen(bestFirst(own.filter(isWorthNaming), prominence), listed, ({ id }) => id, MAX_KEY_SOURCES);
  return {
    description: describeArea(area, words),
    introduction: area.introduction && { id: area.introduction.id, hash: area.introduction.hash },
    areas: within.areas.map((inner) => pointerTo(inner, describeArea(inner, words))),
    topics: within.topics.map((topic) => pointerTo(topic)),
    sources: keySources.map((source) => sourcePointer(source, source !== area.introduction)),
    listsEverySource,
  };
}

function describeArea({ group, folder, identity }: Area, words: Phrasebook): string {
  if (group) return words.groups[group].description;
  if (folder !== undefined) return words.sourcesIn(folder);
  return identity === REMAINDER ? words.remainder : words.cluster;
}

/** A large corpus has thousands of stubs and headers, and a list of them helps nobody. */
function isLandmark({ isSide, isCopy, subjects }: MappedSource): boolean {
  return !isSide && !isCopy && subjects.some((it) => it.role !== "term" && it.proseLength >= MIN_LANDMARK_PROSE);
}

function prominence(source: MappedSource): number {
  return (weightOf(source) + source.proseLength / 1e6) * Math.log2(2 + source.linkedFrom.length);
}

export function sourcePointer(
  { id, hash, title, subjects, date, isHistory }: MappedSource,
  isQuoted: boolean,
): SourcePointer {
  const symbols = subjects.filter(({ role }) => role === "symbol").slice(0, MAX_SYMBOLS);
  const note = title?.slice(0, 120) ?? symbols.map(({ name }) => name).join(", ");
  return { source: id, note, ...(isQuoted && { hash, date: isHistory ? date : undefined }) };
}
