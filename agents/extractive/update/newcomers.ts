import { addToGroup, groupBy } from "../../../wiki/ordering.js";
import type { TopicBrief } from "../../../wiki/plan/brief.js";
import { nameKey } from "../../../wiki/text/names.js";
import { spacedTerms } from "../../../wiki/text/terms.js";
import type { MappedSource } from "../plan/corpus-map.js";
import { mayBeAnother, ownNames } from "../plan/link-targets.js";
import { homesIn } from "../plan/topic-candidates.js";
import type { Arrival, ChangedCorpus } from "./changed-corpus.js";

/** The new and edited sources that have something new for a topic. */
export interface Newcomers {
  /** They have a title, a section or a definition for it. */
  about: MappedSource[];
  mentioning: MappedSource[];
  /** By the person whose topic it is. */
  written: MappedSource[];
}

export function newcomersTo(topics: TopicBrief[], corpus: ChangedCorpus): Map<TopicBrief, Newcomers> {
  const newcomers = new Map<TopicBrief, Newcomers>();
  const regions = groupBy(topics, ({ region }) => region);
  const arrivals = corpus.arrivals.filter(({ source }) => !source.isCopy && !source.isSide);
  for (const [region, own] of groupBy(arrivals, ({ source }) => source.region)) {
    const names = new TopicsByName(regions.get(region) ?? []);
    for (const arrival of own) {
      for (const [kind, reached] of topicsReachedBy(arrival, names, corpus)) {
        for (const topic of new Set(reached)) {
          const lists = newcomers.get(topic) ?? { about: [], mentioning: [], written: [] };
          lists[kind].push(arrival.source);
          newcomers.set(topic, lists);
        }
      }
    }
  }
  return newcomers;
}

function topicsReachedBy(
  { source, before }: Arrival,
  names: TopicsByName,
  { graph }: ChangedCorpus,
): [keyof Newcomers, TopicBrief[]][] {
  // What a source said before has been weighed already.
  const newly = (namesIn: (it: MappedSource) => string[]): TopicBrief[] => {
    const known = new Set(before && namesIn(before));
    return names.called(namesIn(source).filter((name) => !known.has(name)));
  };
  const { authors = [], speakers = [] } = graph.provenance(source.hash);
  const isPerson = ({ person }: TopicBrief): boolean => person !== undefined;
  // A record sets few names apart, and one that has grown is the latest word on all that it mentions.
  const mentioned = source.isHistory
    ? [...names.within(graph.snapshot.documents.text(source.hash)), ...names.called(speakers).filter(isPerson)]
    : newly(({ hash }) => graph.names(hash).marked);
  return [
    ["about", newly((it) => homesIn(it, undefined).map(({ subject }) => subject.name))],
    ["mentioning", mentioned],
    ["written", names.called(authors).filter(isPerson)],
  ];
}

/** The topics of one region, less those whose names may mean something else. */
class TopicsByName {
  readonly #byKey = new Map<string, TopicBrief[]>();
  readonly #byFirstTerm = new Map<string, { phrase: string; topic: TopicBrief }[]>();

  constructor(topics: TopicBrief[]) {
    for (const topic of topics.filter((it) => !mayBeAnother(it))) {
      for (const name of ownNames(topic)) {
        const phrase = spacedTerms(name);
        addToGroup(this.#byKey, nameKey(name), topic);
        if (phrase && !topic.person) addToGroup(this.#byFirstTerm, phrase.split(" ")[0], { phrase, topic });
      }
    }
  }

  called(names: string[]): TopicBrief[] {
    return names.flatMap((name) => this.#byKey.get(nameKey(name)) ?? []);
  }

  within(text: string): TopicBrief[] {
    const terms = ` ${spacedTerms(text)}`;
    return [...new Set(terms.split(" "))]
      .flatMap((term) => this.#byFirstTerm.get(term) ?? [])
      .flatMap(({ phrase, topic }) => (terms.includes(` ${phrase}`) ? [topic] : []));
  }
}
