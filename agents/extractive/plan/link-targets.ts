import type { CorpusGraph } from "../../../graph/corpus-graph.js";
import type { LinkTarget } from "../../../wiki/page/link-mentions.js";
import type { TopicBrief } from "../../../wiki/plan/brief.js";
import { nameKey } from "../../../wiki/text/names.js";
import { linksTo, type Topic } from "./choose-topics.js";

export function linkTarget(topic: Topic, page: string): LinkTarget {
  const { names, home, mentionedBy, isNamesake, region, person } = topic;
  const sources = new Set([...(home ? [home.source] : []), ...mentionedBy, ...linksTo(topic)].map(({ id }) => id));
  return {
    page,
    names: person?.sharesName ? person.otherNames : names,
    home: home?.subject.role === "title" ? home.source.id : undefined,
    sources,
    scope: isNamesake ? undefined : region,
  };
}

/** From the briefs alone, so that a plan which was only updated links as it did. A source is looked at when a page cites it. */
export function linkTargetsInLargeCorpus(topics: TopicBrief[], graph: CorpusGraph): LinkTarget[] {
  const read = new Map<string, { keys: Set<string>; links: string[] }>();
  const saidBy = (source: string): { keys: Set<string>; links: string[] } => {
    const known = read.get(source);
    if (known) return known;
    const hash = graph.snapshot.sourceHash(source);
    const said = {
      keys: new Set(hash === undefined ? [] : graph.names(hash).marked.map(nameKey)),
      links: graph.linksFrom(source),
    };
    read.set(source, said);
    return said;
  };
  return topics.map((topic) => {
    const { name, names, home, region = "" } = topic;
    const has = (source: string): boolean =>
      source === home?.id ||
      (source.startsWith(region) &&
        ((home?.isWholeSource === true && saidBy(source).links.includes(home.id)) ||
          (!mayBeAnother(topic) && names.some((it) => saidBy(source).keys.has(nameKey(it))))));
    return {
      page: name,
      names: ownNames(topic),
      home: home?.isWholeSource ? home.id : undefined,
      sources: { has },
      scope: mayBeAnother(topic) ? undefined : region,
    };
  });
}

/** Whether the bare name may stand for something else. */
export function mayBeAnother({ isNamesake, namesakes }: TopicBrief): boolean {
  return isNamesake === true || namesakes !== undefined;
}

/** A topic's names, less the one that a person shares with somebody else. */
export function ownNames({ names, person }: Pick<TopicBrief, "names" | "person">): string[] {
  return names.slice(person?.sharesName ? 1 : 0);
}
