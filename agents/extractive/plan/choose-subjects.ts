import type { CorpusGraph } from "../../../graph/corpus-graph.js";
import { bestFirst, groupBy } from "../../../wiki/ordering.js";
import { nameKey } from "../../../wiki/text/names.js";
import { archiveIn, fromOtherProjects } from "./archive.js";
import { archiveTopics } from "./archive-topics.js";
import { chooseTopics, identityOf, type Topic, type TopicContext } from "./choose-topics.js";
import { type MappedSource, weightOf } from "./corpus-map.js";
import { directoriesOf, findPeople } from "./people.js";
import { findSeries, type Series } from "./series.js";
import { weighRenown } from "./standing.js";
import { type Candidate, candidatesWithHomes, recurringNames } from "./topic-candidates.js";

export interface Choices {
  /** Most important first. */
  topics: Topic[];
  series: Series[];
  /** The sources that say which person each id stands for. */
  directories: MappedSource[];
}

const SHARE_FOR_SERIES = 0.15;

/** Shares the places among the regions by the square root of what each has to say. */
export function chooseSubjects(
  sources: MappedSource[],
  places: number,
  graph: CorpusGraph,
  context: TopicContext,
  onProgress?: (share: number) => void,
): Choices {
  const regions = [...groupBy(sources, ({ region }) => region)].map(([region, members]) => {
    const share = Math.sqrt(members.reduce((sum, source) => sum + weightOf(source), 0));
    return { region, members, share };
  });
  const allShares = regions.reduce((sum, { share }) => sum + share, 0);
  let done = 0;
  // A manual may be in two regions, as its source and as HTML. Each of its pages is a topic of the larger one only.
  const told = new Set<string>();
  const chosen = bestFirst(regions, ({ share }) => share).map(({ region, members, share }) => {
    if (done > 0) onProgress?.(done);
    done += share / allShares;
    const own = chooseIn({ region, members, told }, Math.floor(places * (share / allShares)), graph, context);
    for (const topic of own.topics) if (topic.home?.source.isCode === false) told.add(textOf(topic));
    return own;
  });
  return {
    topics: bestFirst(
      chosen.flatMap(({ topics }) => topics),
      ({ score }) => score,
    ),
    series: chosen.flatMap(({ series }) => series),
    directories: chosen.flatMap(({ directories }) => directories),
  };
}

function textOf({ key, home }: Candidate): string {
  return `${key} ${home?.subject.opening}`;
}

function chooseIn(
  { region, members, told }: { region: string; members: MappedSource[]; told: Set<string> },
  places: number,
  graph: CorpusGraph,
  context: TopicContext,
): Choices {
  if (region !== "") weighRenown(members);
  const archive = archiveIn(members);
  for (const source of archive) source.isHistory = true;
  for (const source of fromOtherProjects(archive, graph)) source.isSide = true;
  const dated = archive.filter(({ isSide }) => !isSide);
  const series = findSeries(members, graph).slice(0, Math.ceil(SHARE_FOR_SERIES * places));
  const kinds = new Set(series.flatMap(({ kind }) => ("title" in kind ? [nameKey(kind.title)] : [])));
  const isOwnSubject = ({ names }: { names: string[] }): boolean => !kinds.has(nameKey(names[0] ?? ""));
  const candidates = candidatesWithHomes(members, graph).filter(
    (it) => isOwnSubject(it) && (!told.has(textOf(it)) || context.wasTopic(identityOf(it))),
  );
  const room = places - series.length;

  if (dated.length === 0) {
    const topics = chooseTopics(candidates, room, context);
    const known = new Set(candidates.flatMap(({ names }) => names.map(nameKey)));
    const recurring =
      topics.length < room ? recurringNames(members, graph).filter(({ names }) => !known.has(nameKey(names[0]))) : [];
    return {
      topics: [...topics, ...chooseTopics(recurring, Math.max(0, room - topics.length), context)],
      series,
      directories: [],
    };
  }
  const people = findPeople(members, graph);
  // Where documents of their own explain most things, as with numbered proposals, those come first.
  const explained = candidates.filter(({ home }) => home && home.source.linkedFrom.length > 1).length;
  const archiveRoom = explained > room ? room / 2 : room;
  const fromArchive = archiveTopics({ region, dated, people, candidates, kinds }, archiveRoom, graph, context);
  const taken = new Set(fromArchive.map(({ identity }) => identity));
  // A section of a standing document is told on that document's page.
  const standing = candidates.filter(
    ({ key, home }) => home?.subject.role !== "heading" && !taken.has(`topic:${region}:${key}`),
  );
  const topics = chooseTopics(standing, Math.max(0, room - fromArchive.length), context);
  return { topics: [...fromArchive, ...topics], series, directories: directoriesOf(people) };
}
