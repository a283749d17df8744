import { groupBy } from "../../../wiki/ordering.js";
import { EXTRACTIVE_AUTHOR } from "../../../wiki/page/page.js";
import type { Language } from "../../../wiki/page/phrasebook.js";
import type { TopicBrief } from "../../../wiki/plan/brief.js";
import type { PlanLimits } from "../../../wiki/plan/size-budget.js";
import { nameKey } from "../../../wiki/text/names.js";
import { subjectKey } from "../../../wiki/text/words.js";
import { chooseTopics, OVERFLOW, type Topic } from "../plan/choose-topics.js";
import type { MappedSource } from "../plan/corpus-map.js";
import { namePages, titleTopics } from "../plan/page-names.js";
import { type PlanRequest, topicContext } from "../plan/planner.js";
import { MIN_SERIES_SOURCES } from "../plan/series.js";
import { evidenceFor } from "../plan/topic-brief.js";
import { type Candidate, candidatesWithHomes, homesIn } from "../plan/topic-candidates.js";
import type { Arrival, ChangedCorpus } from "./changed-corpus.js";

/** Each candidate is looked up in the index, so a night takes in only this many topics for each region. */
const MAX_NEW_TOPICS = 5;

/** What the new and edited sources are about, if that scores as well as the weakest topic of their region did. */
export function newTopics(
  planned: TopicBrief[],
  corpus: ChangedCorpus,
  request: PlanRequest,
  { limits, language }: { limits: PlanLimits; language: Language },
): TopicBrief[] {
  if (limits.isStrict) return [];
  const { graph } = corpus;
  const context = topicContext((hash) => corpus.source(graph.snapshot.holders(hash)[0] ?? ""), request, false);
  const plannedIn = groupBy(planned, ({ region }) => region);
  const byRegion = groupBy(corpus.arrivals.filter(hasNewSubject), ({ source }) => corpus.regionOf(source.id));
  const topics = [...byRegion].flatMap(([region, arrivals]): Topic[] => {
    const known = plannedIn.get(region?.folder) ?? [];
    const room = Math.min(MAX_NEW_TOPICS, Math.ceil(OVERFLOW * (region?.topics ?? 0)) - known.length);
    if (!region || room <= 0) return [];
    const sources = arrivals.map(({ source }) => source);
    for (const source of sources)
      source.linkedFrom = graph.linksTo(source.id).flatMap((id): MappedSource | [] => corpus.source(id) ?? []);
    const keys = new Set(known.flatMap(({ names }) => names.map(nameKey)));
    const candidates = candidatesWithHomes(sources, graph).filter(
      (it) => !keys.has(nameKey(it.names[0])) && !isKindOfDocument(it, corpus),
    );
    return chooseTopics(candidates, room, { ...context, wasTopic: () => false }).filter(
      ({ score }) => score >= region.leastScore,
    );
  });

  const titles = titleTopics(topics);
  const names = namePages(topics, titles, [], request.previousNames);
  return topics.map((topic): TopicBrief => {
    const area = corpus.areaOf(topic.home?.source.id ?? "");
    return {
      kind: "topic",
      name: names.get(topic) ?? "",
      identity: topic.identity,
      title: titles.get(topic) ?? topic.names[0],
      language,
      maxBytes: limits.bytesPerPage,
      parent: area && { page: area.name, label: area.title },
      askedBy: EXTRACTIVE_AUTHOR,
      why: `${topic.home?.source.id} is about it`,
      ...evidenceFor(topic, undefined),
      related: [],
      region: topic.region,
    };
  });
}

function hasNewSubject({ source, before }: Arrival): boolean {
  const known = new Set(before && homesIn(before, undefined).map(({ subject }) => subject.name));
  return homesIn(source, undefined).some(({ subject }) => !known.has(subject.name));
}

/** Its rivals for the name may be among the sources that have not changed. */
function isKindOfDocument({ names: [name], home }: Candidate, { graph }: ChangedCorpus): boolean {
  if (home?.subject.role !== "title") return false;
  const titled = new Set<string>();
  for (const { hash, line, source } of graph.definitionsOf(subjectKey(name)))
    if (line === 1 && source === undefined && titled.add(hash).size >= MIN_SERIES_SOURCES) return true;
  return false;
}
