import { commonest } from "../../../wiki/ordering.js";
import type { DatedSource, TopicBrief } from "../../../wiki/plan/brief.js";
import type { Choices } from "../../../wiki/plan/choices.js";
import { newestFirst, spreadOverTime } from "./archive.js";
import type { Topic } from "./choose-topics.js";
import type { MappedSource } from "./corpus-map.js";
import { keepChosen } from "./keep-choices.js";
import type { KnownPerson } from "./people.js";
import { type Area, REMAINDER } from "./plan-areas.js";
import type { Home } from "./topic-candidates.js";

const MAX_SOURCES_READ = 20;
const MAX_BYTES_READ = 600_000;
/** A new source is read at once if it is among this many of the most promising. */
const SURE_SOURCES = 3;
/** Of a dated source, only the parts that name the topic are read. */
const DATED = { sources: 48, latest: 8, reports: 8, bytes: 2_000_000 };
export const MAX_DOCUMENTS_LISTED = 12;

type Evidence = Pick<TopicBrief, "names" | "home" | "sources" | "person" | "namesakes">;

/** What a topic's writer is given to read. */
export function evidenceFor(topic: Topic, earlier: Choices | undefined): Evidence {
  const { names, home, witnesses, person } = topic;
  const sources = sourcesToRead(witnesses, earlier?.lists.sources ?? []);
  return {
    names,
    home: home && homeBrief(home),
    sources: sources.map(datedSource),
    person: person && personBrief(person),
    namesakes: namesakesBrief(topic, sources),
  };
}

export function homeBrief({ source, subject: { startLine, endLine, role } }: Home): TopicBrief["home"] {
  return { ...datedSource(source), startLine, endLine, isWholeSource: role === "title" };
}

/** `witnesses` come most promising first. Those that were read `earlier` stay. */
export function sourcesToRead(witnesses: MappedSource[], earlier: string[]): MappedSource[] {
  const readable = witnesses.filter(({ proseLength, isRecord }) => proseLength > 0 || isRecord);
  const standing = readable.filter(({ isHistory }) => !isHistory);
  return [
    ...withinReadingLimit(keepChosen(standing, earlier, ({ id }) => id, MAX_SOURCES_READ, SURE_SOURCES)),
    ...datedToRead(readable.filter(({ isHistory }) => isHistory)),
  ];
}

/** Newest first: the best of each period, and the best reports, which may say what the topic is. */
function datedToRead(ranked: MappedSource[]): MappedSource[] {
  const typicalBytes = ranked[0]?.textBytes ?? 1;
  const count = Math.max(DATED.latest + 2, Math.min(DATED.sources, Math.floor(DATED.bytes / typicalBytes)));
  const reports = ranked.filter(({ isRecord }) => !isRecord).slice(0, DATED.reports);
  return newestFirst(
    new Set([...spreadOverTime(ranked, count, count < DATED.sources ? DATED.latest / 2 : DATED.latest), ...reports]),
  );
}

export function datedSource({ id, hash, date, isHistory, isRecord }: MappedSource): DatedSource {
  return isHistory ? { id, hash, date, isRecord } : { id, hash };
}

function personBrief({ listings, wrote, sharesName }: KnownPerson): TopicBrief["person"] {
  const dated = listings.filter(({ source }) => source.isHistory);
  const standing = listings.find(({ source }) => !source.isHistory);
  const shown = new Set([standing, dated.at(-1), dated[0]].flatMap((listing) => listing ?? []));
  return {
    sharesName,
    listings: Array.from(shown, ({ source, line }) => ({ ...datedSource(source), line })),
    wrote: newestFirst(wrote).slice(0, MAX_DOCUMENTS_LISTED).map(datedSource),
  };
}

function namesakesBrief(topic: Topic, sources: MappedSource[]): TopicBrief["namesakes"] {
  const { namesakes, original = topic } = topic;
  if (!namesakes || namesakes.renowned) return undefined;
  const near = sources.filter((source) => namesakes.nearestTo(source) === original).map(({ id }) => id);
  return { cues: namesakes.cuesOf(original), cuesAgainst: namesakes.cuesAgainst(original), near };
}

function withinReadingLimit(sources: MappedSource[]): MappedSource[] {
  let bytes = 0;
  return sources.filter(({ textBytes }, position) => {
    const fits = position === 0 || bytes + textBytes <= MAX_BYTES_READ;
    if (fits) bytes += textBytes;
    return fits;
  });
}

export function areaOfTopic({ home, witnesses }: Topic, areaOf: Map<MappedSource, Area>): Area | undefined {
  const homeArea = home && areaOf.get(home.source);
  if (homeArea && (home.subject.role === "title" || homeArea.identity !== REMAINDER)) return homeArea;
  // A term from a glossary at the top of the corpus belongs where it is used.
  return commonest(witnesses.slice(0, MAX_SOURCES_READ).map((source) => areaOf.get(source))) ?? homeArea;
}
