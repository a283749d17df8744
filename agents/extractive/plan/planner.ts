import type { CorpusGraph } from "../../../graph/corpus-graph.js";
import { documentsMentioning } from "../../../search/index/mentions.js";
import type { PassageIndex } from "../../../search/index/passage-index.js";
import { compareText, groupBy } from "../../../wiki/ordering.js";
import type { LinkTarget } from "../../../wiki/page/link-mentions.js";
import type { PageLink } from "../../../wiki/page/page.js";
import { EXTRACTIVE_AUTHOR } from "../../../wiki/page/page.js";
import { type Language, PHRASEBOOKS, TOPIC_GROUPS } from "../../../wiki/page/phrasebook.js";
import type { AreaBrief, PageBrief, PagePointer, SeriesBrief, TopicBrief } from "../../../wiki/plan/brief.js";
import type { Choices } from "../../../wiki/plan/choices.js";
import { LARGE_CORPUS, type Region, type Regions } from "../../../wiki/plan/regions.js";
import type { CorpusSize, PlanLimits } from "../../../wiki/plan/size-budget.js";
import type { Snapshot } from "../../../wiki/store/snapshot.js";
import { PageNamer } from "../../../wiki/text/names.js";
import { mapCode } from "../code/code-map.js";
import { planComponentAreas } from "../code/component-areas.js";
import { ComponentBriefs } from "../code/component-briefs.js";
import { chooseInRepository } from "../code/module-topics.js";
import { areaBrief } from "./area-brief.js";
import { chooseSubjects } from "./choose-subjects.js";
import type { Topic, TopicContext } from "./choose-topics.js";
import { relatedTopics } from "./choose-topics.js";
import { type MappedSource, mapCorpus } from "./corpus-map.js";
import { inEarlierOrder, keepChosen, keptAllowance, MAX_RELATED } from "./keep-choices.js";
import { linkTarget, linkTargetsInLargeCorpus } from "./link-targets.js";
import { namePages, titleTopics } from "./page-names.js";
import { type Area, groupArea, planAreas, topAreaOf } from "./plan-areas.js";
import { isAllOf } from "./series.js";
import { seriesBrief, tablesWithin } from "./series-brief.js";
import { areaOfTopic, evidenceFor } from "./topic-brief.js";

export interface PlanRequest {
  graph: CorpusGraph;
  index: PassageIndex;
  title: string;
  limitsFor(corpus: CorpusSize): PlanLimits;
  /** The page name of each identity in the last published version. */
  previousNames: Map<string, string>;
  /** What that version chose, in its order. */
  earlier: Choices[];
  /** Told how far it has come, from 0 to 1. */
  onProgress?(share: number): void;
  /** From 0 to 1: how much a name, whose home may be that source, has to do with the instructions. */
  relevance?(name: string, home: string | undefined): number;
}

/** The topics and areas that the graph calls for, and what each is to be written from. */
export interface TopicsAndAreas {
  language: Language;
  sources: number;
  textBytes: number;
  limits: PlanLimits;
  /** Most important first. */
  topics: TopicBrief[];
  series: SeriesBrief[];
  /** Their lists of topics have no notes yet: those come from the written pages. */
  areas: AreaBrief[];
  linkTargets: LinkTarget[];
  /** The area that each source belongs to. A plan that was only updated does not know. */
  areasOfSources?(): Map<string, PageLink | undefined>;
  /** Present if the next plan can be an update of this one. */
  regions: Omit<Regions, "planner" | "overlay"> | undefined;
}

/** In a repository, this share of the topics' places may go to folders instead. */
const SHARE_FOR_FOLDERS = 0.15;
/** Of the time that planning takes. Choosing topics takes most of the rest. */
const MAPPING_SHARE = 0.35;

export function planTopicsAndAreas(request: PlanRequest): TopicsAndAreas {
  const { graph, previousNames } = request;
  const { snapshot } = graph;
  const { sources, sides } = mapCorpus(graph, (share) => request.onProgress?.(MAPPING_SHARE * share));
  const textBytes = sources.reduce((sum, source) => sum + source.textBytes, 0);
  const corpus = { sources: sources.length, textBytes };
  const places = request.limitsFor(corpus);
  const language = languageOf(sources, snapshot);
  const words = PHRASEBOOKS[language];

  const code = mapCode(
    sources,
    graph,
    request.earlier.some(({ isComponent }) => isComponent),
  );
  const naming = { wikiTitle: request.title, words };
  const folders =
    code.length > 0
      ? planComponentAreas(sources, code, {
          ...naming,
          maxAreas: places.maxAreas + Math.floor(SHARE_FOR_FOLDERS * places.maxTopics),
          earlier: request.earlier.map(({ identity }) => identity),
        })
      : planAreas(sources, snapshot, { ...naming, maxAreas: places.maxAreas, earlier: [...previousNames.keys()] });
  const areaOf = new Map(folders.flatMap((area) => area.sources.map((source): [MappedSource, Area] => [source, area])));
  const isLarge = sources.length >= LARGE_CORPUS;
  // A repository is planned from what its files use of each other, and only one of a limited size is parsed.
  const isUpdatable = isLarge && code.length === 0;
  for (const area of isLarge ? folders : []) {
    const region = topAreaOf(area).root ?? "";
    for (const source of area.sources) [source.region, source.district] = [region, area.root ?? ""];
  }
  const originals = new Map(sources.filter(({ isCopy }) => !isCopy).map((source) => [source.hash, source]));
  const context = topicContext((hash) => originals.get(hash), request, places.isStrict);
  const placesLeft = Math.max(0, places.maxTopics + Math.min(0, places.maxAreas - folders.length));
  const chosen =
    code.length > 0
      ? chooseInRepository({ sources, code, areas: folders }, placesLeft, graph, context)
      : chooseSubjects(places.maxTopics === 0 ? [] : sources, places.maxTopics, graph, context, (share) =>
          request.onProgress?.(MAPPING_SHARE + (1 - MAPPING_SHARE) * share),
        );
  const earlier = new Map(request.earlier.map((choices) => [choices.identity, choices]));
  const topics = inEarlierOrder(chosen.topics, [...earlier.keys()], ({ identity }) => identity);
  const groups = TOPIC_GROUPS.filter((group) => topics.some((topic) => topic.group === group)).map((group) =>
    groupArea(group, words),
  );
  const areas = [...groups, ...inEarlierOrder(folders, [...earlier.keys()], ({ identity }) => identity)];
  const limits = request.limitsFor({ ...corpus, pagesPlanned: topics.length + chosen.series.length + areas.length });

  const titles = titleTopics(topics);
  const names = namePages(topics, titles, areas, previousNames);
  const pointerTo = (it: Topic | Area, note = ""): PagePointer => ({
    page: names.get(it) ?? "",
    label: "title" in it ? it.title : (titles.get(it) ?? it.names[0]),
    note,
  });
  const parentAt = (area: Area | undefined): TopicBrief["parent"] =>
    area && { page: names.get(area) ?? "", label: area.title };
  const frameOf = (it: Topic | Area, parent: Area | undefined): Omit<PageBrief, "why"> => ({
    name: pointerTo(it).page,
    identity: it.identity,
    title: pointerTo(it).label,
    language,
    maxBytes: keptAllowance(limits.bytesPerPage, earlier.get(it.identity)),
    parent: parentAt(parent),
    askedBy: EXTRACTIVE_AUTHOR,
  });
  const placeOf = (topic: Topic): Area | undefined =>
    groups.find(({ group }) => group === topic.group) ??
    (topic.home ? undefined : areas.find((area) => names.get(area) === earlier.get(topic.identity)?.parent)) ??
    areaOfTopic(topic, areaOf);

  const components = new ComponentBriefs(code, graph, { sources, areaOf, topics, pointerTo });
  const related = relatedTopics(topics);
  const directories = chosen.directories.map(({ id, hash }) => ({ id, hash }));
  const topicBrief = (topic: Topic): TopicBrief => {
    const before = earlier.get(topic.identity);
    const pointers = (related.get(topic) ?? []).map((other) => pointerTo(other));
    const evidence = evidenceFor(topic, before);
    return {
      kind: "topic",
      ...frameOf(topic, placeOf(topic)),
      why: topic.home ? `${topic.home.source.id} is about it` : "several sources name it",
      ...evidence,
      component: topic.module && components.ofModule(topic.module, before),
      group: topic.group,
      directories: topic.person || evidence.sources.some(({ date }) => date) ? directories : undefined,
      related: keepChosen(pointers, before?.lists.related ?? [], ({ page }) => page, MAX_RELATED),
      ...(isUpdatable && { region: topic.region, ...(topic.isNamesake && { isNamesake: true }) }),
    };
  };

  const topicsByArea = groupBy(topics, placeOf);
  const namer = new PageNamer([...previousNames.values(), ...names.values()]);
  const tables = tablesWithin(limits.seriesBytes, chosen.series, directories);
  const seriesOf = new Map(folders.map((area) => [area, chosen.series.find((it) => isAllOf(area, it))]));
  const series = [...tables].flatMap(([it, table]) =>
    [...seriesOf.values()].includes(it)
      ? []
      : [seriesBrief(it, table, { language, title: request.title }, { previousNames, namer })],
  );
  const briefs = topics.map(topicBrief);
  return {
    language,
    sources: sources.length,
    textBytes,
    limits,
    topics: briefs,
    series,
    areas: areas.map((area) => {
      const within = { areas: areas.filter(({ parent }) => parent === area), topics: topicsByArea.get(area) ?? [] };
      const own = seriesOf.get(area);
      const held = series.filter(({ table }) => area.sources.some(({ id }) => id === table.rows[0]?.id));
      const tabled = chosen.series.flatMap((it) =>
        it === own || held.some(({ identity }) => identity === it.identity) ? it.sources : [],
      );
      const contents = areaBrief(area, within, pointerTo, words, earlier.get(area.identity), tabled);
      return {
        kind: "area",
        ...frameOf(area, area.parent),
        why: area.root === undefined ? "it groups what no folder does" : `it stands for ${area.root}/`,
        ...contents,
        topics: [...held.map(({ name, title }) => ({ page: name, label: title, note: "" })), ...contents.topics],
        component: components.ofArea(area, earlier.get(area.identity)),
        ...(own && { table: tables.get(own), maxBytes: Number.MAX_SAFE_INTEGER }),
      };
    }),
    linkTargets: isUpdatable
      ? linkTargetsInLargeCorpus(briefs, graph)
      : topics.map((topic) => linkTarget(topic, pointerTo(topic).page)),
    regions: isUpdatable ? { isUpdated: false, sides, all: regionsOf(sources, topics) } : undefined,
    areasOfSources: () => new Map(sources.map((source) => [source.id, parentAt(areaOf.get(source))])),
  };
}

function regionsOf(sources: MappedSource[], topics: Topic[]): Region[] {
  const members = groupBy(sources, ({ region }) => region);
  return Array.from(new Set([...members.keys(), ""]), (folder) => {
    const scores = topics.flatMap(({ region, score, group }) => (region === folder && !group ? [score] : []));
    return {
      folder,
      sources: members.get(folder)?.length ?? 0,
      isArchive: members.get(folder)?.some(({ isHistory }) => isHistory) ?? false,
      topics: topics.filter(({ region }) => region === folder).length,
      leastScore: scores.length > 0 ? Math.min(...scores) : 0,
      drift: 0,
    };
  });
}

/** `originalOf` gives the source that stands for a document of this version. */
export function topicContext(
  originalOf: (hash: string) => MappedSource | undefined,
  { index, earlier, relevance }: PlanRequest,
  isStrict: boolean,
): TopicContext {
  const published = new Map(
    earlier.flatMap(({ identity, group, isPublished }) => (isPublished ? [[identity, group]] : [])),
  );
  return {
    isStrict,
    wasTopic: (identity) => published.has(identity),
    earlierGroup: (identity) => published.get(identity),
    relevance: ({ names, home }) => relevance?.(names[0], home?.source.id) ?? 0,
    findMentions(name, region) {
      const found = [...documentsMentioning(name, index, (hash) => originalOf(hash) !== undefined)].flatMap(
        ([hash, passages]) => {
          const source = originalOf(hash);
          return source && source.region === region ? [{ source, passages }] : [];
        },
      );
      found.sort((a, b) => compareText(a.source.id, b.source.id));
      return new Map(found.map(({ source, passages }) => [source, passages]));
    },
  };
}

function languageOf(sources: MappedSource[], snapshot: Snapshot): Language {
  const prosaic = sources.filter(({ proseLength }) => proseLength > 0);
  const sample = prosaic.filter((_, position) => position % Math.ceil(prosaic.length / 50) === 0);
  const isChinese = ({ hash }: MappedSource): boolean => {
    const text = snapshot.documents.passage(hash, 0)?.text ?? "";
    return (text.match(/\p{sc=Han}/gu)?.length ?? 0) > text.length / 20 && !/\p{sc=Hiragana}/u.test(text);
  };
  return sample.filter(isChinese).length > sample.length / 2 ? "zh" : "en";
}
