import { bestFirst } from "../../wiki/ordering.js";
import type { Meaning } from "../meaning/meaning.js";
import type { Candidate, SourcePassages } from "../retrieve/source-passages.js";
import { chanceOfAny, type Evidence, type NamedDocument } from "./signal.js";

const REACHED = 30;
const PLACES_REACHED = 10;
const MAX_PASSAGES_COMPARED = 600;

/** A passage may answer in other words than the question has. */
export const meaning: Evidence = ({ passages, matches, meanings }, named) => {
  const { query } = passages;
  const meant = meanings?.of(query.text);
  if (!meant) return undefined;
  const nearest = new Set<Candidate>();
  for (const near of meant.nearest) {
    const candidate = nearest.size < REACHED && passages.at(near);
    if (candidate) nearest.add(candidate);
  }
  const places = new Map(named.map((it) => [it.hash, placesIn(it, meanings?.of(it.asked.text), passages)]));
  const nearestPlaces = [...places].flatMap(([hash, ordinals]) =>
    [...ordinals.keys()].slice(0, PLACES_REACHED).flatMap((ordinal) => passages.at({ hash, ordinal }) ?? []),
  );
  const unnamed = 1 - chanceOfAny(named);
  return {
    reached: new Map([...nearest, ...nearestPlaces].map((candidate) => [candidate, "its meaning"])),
    measure(pool) {
      const known = new Map(pool.map((candidate) => [candidate, meant.nearnessOf(candidate.item)]));
      const inOrder = bestFirst(
        [...known.values()].flatMap((nearness) => nearness ?? []),
        (nearness) => nearness,
      );
      return (candidate) => {
        const { hash, ordinal } = candidate.item;
        return {
          // A passage that is not embedded yet must not lose by that, so it counts as near as its words rank it.
          meaning: unnamed * (known.get(candidate) ?? inOrder[matches.indexOf(candidate)] ?? 0),
          placeMeaning: places.get(hash)?.get(ordinal),
          meaningOverWords: query.names.size === 0 ? (-unnamed * candidate.score) / (matches[0]?.score ?? 1) : 0,
        };
      };
    },
  };
};

/** By ordinal, nearest first: how far each passage of a document stands above its middling one, against its best. */
function placesIn(
  { hash, chance }: NamedDocument,
  asked: Meaning | undefined,
  passages: SourcePassages,
): Map<number, number> {
  const count = Math.min(MAX_PASSAGES_COMPARED, passages.snapshot.documents.profile(hash).passages);
  const compared = Array.from({ length: count }, (_, ordinal) => ordinal).flatMap((ordinal) => {
    const nearness = asked?.nearnessOf({ hash, ordinal });
    return nearness === undefined ? [] : { ordinal, nearness };
  });
  const ranked = bestFirst(compared, ({ nearness }) => nearness);
  const [best = 0, middling = 0] = [ranked[0]?.nearness, ranked[ranked.length >> 1]?.nearness];
  return new Map(
    ranked.map(({ ordinal, nearness }) => [
      ordinal,
      chance * Math.max(-1, (nearness - middling) / (best - middling || 1)),
    ]),
  );
}
