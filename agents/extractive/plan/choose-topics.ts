import { NOT_A_NOUN } from "../../../graph/names/wording.js";
import { bestFirst, groupBy } from "../../../wiki/ordering.js";
import type { TopicGroup } from "../../../wiki/page/phrasebook.js";
import { isEverydayWord } from "../../../wiki/text/names.js";
import type { CodeFile } from "../code/code-map.js";
import { folderDistance, type MappedSource } from "./corpus-map.js";
import type { KnownPerson } from "./people.js";
import { spreadOverDistricts, standingOf } from "./standing.js";
import { type Candidate, homeStrength, isFileOf } from "./topic-candidates.js";

export interface Topic extends Candidate {
  identity: string;
  score: number;
  /** The other sources that speak of it, most promising first. */
  witnesses: MappedSource[];
  /** The candidate that it was made from, as its namesakes know it. */
  original?: Candidate;
  /** In an archive, the list that it belongs in, whatever folders speak of it. */
  group?: TopicGroup;
  person?: KnownPerson;
  module?: CodeFile;
}

export interface TopicContext {
  /** The sources of a region that mention a name, with how many of their passages do. */
  findMentions(name: string, region: string): Map<MappedSource, number>;
  /** Whether the previous version had a page for it. */
  wasTopic(identity: string): boolean;
  earlierGroup(identity: string): TopicGroup | undefined;
  /** The user has set the number of pages, so there is no room beyond the places. */
  isStrict: boolean;
  /** From 0 to 1: how much a name, or the source that is its home, has to do with the instructions. */
  relevance(candidate: Candidate): number;
}

/** How many candidates for each place are looked up in the index. */
const SHORTLIST_FACTOR = 2;
const MIN_SHORTLIST = 200;
/** A small corpus gets this many topics even if each rests on one source. */
const FEW_TOPICS = 8;
/** Earlier topics stay beside those that have overtaken them, up to this many times the places. */
export const OVERFLOW = 1.25;
const MIN_HEADER_PROSE = 10_000;

/** The best `count` candidates: those with a clear home, that many other sources speak of. */
export function chooseTopics(candidates: Candidate[], count: number, context: TopicContext): Topic[] {
  const depth = Math.max(SHORTLIST_FACTOR * count, Math.min(MIN_SHORTLIST, 8 * count));
  const shortlist = bestFirst(candidates, (candidate) =>
    scoreOf(candidate, supportFor(candidate, new Map()), context),
  ).filter((candidate, rank) => rank < depth || context.wasTopic(identityOf(candidate)));
  const assessed = shortlist.map((candidate) => assess(candidate, context));
  spreadOverDistricts(assessed);
  const topics = bestFirst(assessed, ({ score }) => score);
  const joined = topics.filter(({ witnesses }) => witnesses.length > 0);
  const solitary = topics.filter(({ witnesses, home }) => witnesses.length === 0 && home?.subject.role !== "term");
  const solitaryPlaces = joined.length < 3 ? FEW_TOPICS : Math.min(joined.length, count) / 4;
  const worthy = new Set([...joined, ...solitary.slice(0, solitaryPlaces)]);
  return admit(topics, count, context, (topic) => worthy.has(topic));
}

/**
 * The first `count` that are worthy, and every earlier topic: a page does not vanish because a score moved.
 * When those fill the room, it is the newcomers that wait.
 */
export function admit(ranked: Topic[], count: number, context: TopicContext, isWorthy = (_: Topic) => true): Topic[] {
  const earlier = ranked.filter(({ identity }) => context.wasTopic(identity));
  const room = context.isStrict ? count : Math.max(earlier.length, Math.floor(OVERFLOW * count));
  const chosen = new Set([...new Set([...earlier, ...ranked.filter(isWorthy).slice(0, count)])].slice(0, room));
  return ranked.filter((topic) => chosen.has(topic));
}

export function identityOf({ region, key, home, isNamesake }: Candidate): string {
  return `topic:${region}:${key}${isNamesake ? `:${home?.source.id}` : ""}`;
}

function assess(candidate: Candidate, context: TopicContext): Topic {
  const { names, region, home, isNamesake, namesakes } = candidate;
  const isSearchable = namesakes ? (namesakes.renowned ?? candidate) === candidate : !isNamesake;
  const mentions = names
    .filter((name) => isSearchable && !isEverydayWord(name))
    .flatMap((name) => [...context.findMentions(name, region)])
    .filter(([source]) => namesakes?.meantBy(source).includes(candidate) ?? true);
  const support = supportFor(candidate, new Map(mentions));
  const promise = ([source, weight]: [MappedSource, number]): number =>
    weight + (source.isCode ? 0 : 0.5) - (home ? Math.min(1, 0.1 * folderDistance(source.id, home.source.id)) : 0);
  return {
    ...candidate,
    identity: identityOf(candidate),
    original: candidate,
    score: scoreOf(candidate, support, context),
    witnesses: bestFirst(support, promise).map(([source]) => source),
  };
}

/** How strongly each other source speaks of the candidate. */
function supportFor(candidate: Candidate, mentions: Map<MappedSource, number>): Map<MappedSource, number> {
  const { home, alsoAbout, mentionedBy } = candidate;
  const support = new Map<MappedSource, number>();
  const add = (source: MappedSource, weight: number): void => {
    if (source === home?.source || (source.proseLength === 0 && !source.isCode)) return;
    support.set(source, (support.get(source) ?? 0) + weight * (source.isSide ? 0.1 : 1));
  };
  for (const source of new Set(alsoAbout)) add(source, 1.5);
  for (const source of new Set(mentionedBy)) add(source, 1);
  // An everyday word gets no support from search, so the links to its home have to speak for it.
  const linkWeight = isEverydayWord(candidate.names[0]) ? 1.5 : 0.5;
  for (const source of linksTo(candidate)) add(source, linkWeight);
  for (const [source, passages] of mentions)
    if (source.proseLength > 0) add(source, (source.isCode ? 0.1 : 0.3) * Math.min(passages, 4));
  return support;
}

/** A link to a file speaks for its subject only if the whole file is about it. */
export function linksTo({ home }: Candidate): MappedSource[] {
  return home && isFileOf(home.subject, home.source) ? home.source.linkedFrom : [];
}

function scoreOf(candidate: Candidate, support: Map<MappedSource, number>, context: TopicContext): number {
  const { factor, ownSupport } = standingOf(candidate.home, support);
  const total = [...support.values()].reduce((sum, weight) => sum + Math.min(weight, 2), ownSupport);
  // Past a few dozen sources, a name is more likely to be common than important.
  return (
    (1 + 3 * context.relevance(candidate)) *
    strengthOf(candidate) *
    factor *
    Math.log2(2 + Math.min(total, 40) + Math.log2(1 + total))
  );
}

function strengthOf({ home, names, isKindOfDocument }: Candidate): number {
  if (!home) return 0.3;
  const { role, proseLength } = home.subject;
  const isVague = isEverydayWord(names[0]) && role !== "title";
  const isPrivate = role === "symbol" && /^_|^[a-z]+[A-Z]/.test(names[0]);
  // A header is imported by all who need a line of it, which makes it useful and not a subject.
  const isMereInclude = role === "title" && /\.h(?:h|pp|xx)?$/.test(home.source.id) && proseLength < MIN_HEADER_PROSE;
  const isPoorSubject = isMereInclude || isKindOfDocument || isPrivate || NOT_A_NOUN.test(names[0]);
  return homeStrength(home) * (isVague ? 0.75 : 1) * (isPoorSubject ? 0.55 : 1);
}

/** For each topic, the others that the same sources speak of, closest first. */
export function relatedTopics(topics: Topic[]): Map<Topic, Topic[]> {
  const sourcesOf = ({ home, witnesses, group, mentionedBy }: Topic): MappedSource[] => [
    ...(home ? [home.source] : []),
    ...(group ? mentionedBy : witnesses).slice(0, 100),
  ];
  const pairs = topics.flatMap((topic) => sourcesOf(topic).map((source) => ({ topic, source })));
  const bySource = groupBy(pairs, ({ source }) => source);
  return new Map(
    topics.map((topic) => {
      // A table of contents or a changelog puts everything beside everything.
      const together = sourcesOf(topic)
        .map((source) => bySource.get(source) ?? [])
        .filter(({ length }) => length <= 24);
      const shared = [...groupBy(together.flat(), (pair) => pair.topic)]
        .filter(([other, { length }]) => other !== topic && length >= 2 && !other.person)
        .map(([other, { length }]): [Topic, number] => [other, length]);
      return [
        topic,
        bestFirst(shared, ([other, count]) => count / Math.sqrt(sourcesOf(other).length)).map(([other]) => other),
      ];
    }),
  );
}
