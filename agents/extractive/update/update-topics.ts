import type { Subject } from "../../../graph/names/document-names.js";
import { bestFirst, uniqueBy } from "../../../wiki/ordering.js";
import type { PersonBrief, TopicBrief } from "../../../wiki/plan/brief.js";
import { nameKey, spellingKey } from "../../../wiki/text/names.js";
import { newestFirst } from "../plan/archive.js";
import type { MappedSource } from "../plan/corpus-map.js";
import { ownNames } from "../plan/link-targets.js";
import { datedSource, homeBrief, MAX_DOCUMENTS_LISTED, sourcesToRead } from "../plan/topic-brief.js";
import { type Home, homeStrength, homesIn } from "../plan/topic-candidates.js";
import type { ChangedCorpus } from "./changed-corpus.js";
import { type Newcomers, newcomersTo } from "./newcomers.js";

/** The topics with their sources as they are now. One that has lost its home, and finds no other, is left out. */
export function updatedTopics(topics: TopicBrief[], corpus: ChangedCorpus): TopicBrief[] {
  const newcomers = newcomersTo(topics, corpus);
  return topics.flatMap((topic) => {
    const own = newcomers.get(topic) ?? { about: [], mentioning: [], written: [] };
    const home = topic.home && corpus.isTouched(topic.home.id) ? homeNow(topic, topic.home, own, corpus) : topic.home;
    const sources = sourcesNow(topic, own, corpus).filter(({ id }) => id !== home?.id);
    const person = topic.person && personNow(topic, topic.person, own, corpus);
    const hasEvidence = sources.length + (person?.wrote.length ?? 0) > 0;
    if (!home && (!hasEvidence || (topic.home && !topic.group))) return [];
    const near = (ids: string[]): string[] => ids.flatMap((id) => corpus.successorOf(id)?.id ?? []);
    return {
      ...topic,
      ...(topic.home && home && home.id !== topic.home.id && placeAfterMove(topic, topic.home.id, home.id, corpus)),
      home,
      sources,
      person,
      namesakes: topic.namesakes && { ...topic.namesakes, near: near(topic.namesakes.near) },
      directories: topic.directories && corpus.followed(topic.directories),
    };
  });
}

/** A topic follows its home, and takes the identity that a whole plan would give it there, so that its page keeps its name. */
function placeAfterMove(topic: TopicBrief, from: string, to: string, corpus: ChangedCorpus): Partial<TopicBrief> {
  const region = corpus.regionOf(to)?.folder ?? "";
  const key = topic.identity.slice(`topic:${topic.region}:`.length).replace(`:${from}`, () => `:${to}`);
  const area = corpus.areaOf(from)?.name === topic.parent?.page ? corpus.areaOf(to) : undefined;
  return {
    identity: `topic:${region}:${key}`,
    region,
    ...(area && { parent: { page: area.name, label: area.title } }),
  };
}

/** Its own part of the source that was its home or, failing that, the best that another source has on it. */
function homeNow(
  topic: TopicBrief,
  home: NonNullable<TopicBrief["home"]>,
  { about }: Newcomers,
  corpus: ChangedCorpus,
): TopicBrief["home"] {
  const keyOf = (subject: Subject | undefined): string => (subject ? `${subject.role} ${nameKey(subject.name)}` : "");
  const was = corpus
    .before(home.id)
    ?.subjects.find((it) => it.startLine === home.startLine && it.endLine === home.endLine);
  const source = corpus.successorOf(home.id);
  const subject = source?.subjects.find((it) => keyOf(it) === keyOf(was));
  if (source && subject) return homeBrief({ source, subject });
  // A document that is known by its number keeps its page under any title.
  if (source && home.isWholeSource && (!was || topic.title.startsWith(`${topic.names[0]}: `)))
    return corpus.followed([home])[0];

  const keys = new Set(topic.names.map(nameKey));
  const others = [source, ...about, ...topic.sources.map(({ id }) => corpus.successorOf(id))];
  const homes = others.flatMap((other): Home[] => (other ? homesIn(other, undefined) : []));
  const [best] = bestFirst(
    homes.filter((it) => keys.has(nameKey(it.subject.name))),
    homeStrength,
  );
  return best && homeBrief(best);
}

function sourcesNow(topic: TopicBrief, { about, mentioning }: Newcomers, corpus: ChangedCorpus): TopicBrief["sources"] {
  const kept = corpus.followed(topic.sources);
  if (about.length + mentioning.length === 0) return kept;
  const known = kept.flatMap(({ id }): MappedSource | [] => corpus.source(id) ?? []);
  const witnesses = [...new Set([...about, ...known, ...mentioning])].filter(({ id }) => id !== topic.home?.id);
  return sourcesToRead(
    witnesses,
    kept.map(({ id }) => id),
  ).map(datedSource);
}

function personNow(
  { names }: TopicBrief,
  person: PersonBrief,
  { written }: Newcomers,
  corpus: ChangedCorpus,
): PersonBrief {
  const keys = new Set(ownNames({ names, person }).map(spellingKey));
  const listings = person.listings.flatMap((listing) => {
    const [now] = corpus.followed([listing]);
    if (!now || now.hash === listing.hash) return now ?? [];
    const { people = [] } = corpus.graph.provenance(now.hash);
    const listed = people.find(({ name, otherNames }) => [name, ...otherNames].some((it) => keys.has(spellingKey(it))));
    return listed ? [{ ...now, line: listed.line }] : [];
  });
  // An edited document is among those `written` if it is still theirs.
  const unedited = corpus.followed(person.wrote).filter(({ hash }) => person.wrote.some((it) => it.hash === hash));
  const wrote = uniqueBy([...unedited, ...written.map(datedSource)], ({ id }) => id);
  return { ...person, listings, wrote: newestFirst(wrote).slice(0, MAX_DOCUMENTS_LISTED) };
}
