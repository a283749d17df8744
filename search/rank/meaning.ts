import { bestFirst } from "../../wiki/ordering.js";
import { lineNumbers } from "../../wiki/page/page-lines.js";
import type { Meaning } from "../meaning/meaning.js";
import { citationsAt } from "../retrieve/page-excerpt.js";
import { takenApart } from "../retrieve/page-search.js";
import type { Candidate, SourcePassages } from "../retrieve/source-passages.js";
import { chanceOfAny, type Evidence, type NamedDocument } from "./signal.js";

const REACHED = 30;
const PLACES_REACHED = 10;
const MAX_PASSAGES_COMPARED = 600;
/** The rank at which a passage has half the signal of the nearest. Ranks mean the same for every model, and similarities do not. */
const HALF_RANK = 5;

/** A passage may answer in other words than the question has. */
export const meaning: Evidence = ({ passages, matches, meanings }, named) => {
  const meant = meanings?.of(passages.query.text);
  if (!meant) return undefined;
  const nearest = new Set<Candidate>();
  for (const ref of meant.nearest) {
    const candidate = nearest.size < REACHED && passages.at(ref);
    if (candidate) nearest.add(candidate);
  }
  const cited = citedByNearParts(meant, passages);
  const places = new Map(named.flatMap((document) => placesIn(document, meanings?.of(document.asked.text), passages)));
  return {
    reached: new Map([
      ...Array.from(cited, ([candidate, { page }]) => [candidate, `the meaning of the page ${page}`] as const),
      ...[...nearest, ...places.keys()].map((candidate) => [candidate, "its meaning"] as const),
    ]),
    measure(pool) {
      const similarities = new Map(pool.map((it) => [it, meant.similarity("sources", it.item)]));
      const ranked = bestFirst(pool, (it) => similarities.get(it) ?? -1);
      return (candidate) => {
        // A passage that is not embedded yet must not lose by that, so it stands where its words put it.
        const rank = (similarities.get(candidate) === undefined ? matches : ranked).indexOf(candidate);
        return {
          meaning: (1 - chanceOfAny(named)) * nearnessAt(rank),
          pageMeaning: cited.get(candidate)?.nearness,
          placeMeaning: places.get(candidate),
        };
      };
    },
  };
};

/** The nearest passages of one document, each by how far it stands above the middling one. */
function placesIn(
  { hash, chance }: NamedDocument,
  asked: Meaning | undefined,
  passages: SourcePassages,
): [Candidate, number][] {
  const count = Math.min(MAX_PASSAGES_COMPARED, passages.snapshot.documents.profile(hash).passages);
  const compared = Array.from({ length: count }, (_, ordinal) => ({
    ordinal,
    similarity: asked?.similarity("sources", { hash, ordinal }) ?? 0,
  }));
  const ranked = bestFirst(compared, ({ similarity }) => similarity);
  const [best = 0, middling = 0] = [ranked[0]?.similarity, ranked[count >> 1]?.similarity];
  return ranked.slice(0, PLACES_REACHED).flatMap(({ ordinal, similarity }): [Candidate, number][] => {
    const candidate = similarity > middling && passages.at({ hash, ordinal });
    return candidate ? [[candidate, (chance * (similarity - middling)) / (best - middling)]] : [];
  });
}

/** What the nearest rows and sections of pages cite, if those are as near as the passages that are brought in. */
function citedByNearParts(
  meant: Meaning,
  passages: SourcePassages,
): Map<Candidate, { page: string; nearness: number }> {
  const cited = new Map<Candidate, { page: string; nearness: number }>();
  for (const { hash, ordinal, similarity } of meant.nearestParts()) {
    const rank = meant.nearest.filter((it) => it.similarity > similarity).length;
    if (rank >= REACHED || cited.size >= REACHED) break;
    const page = passages.snapshot.pageByHash(hash);
    const open = page && takenApart(hash, page);
    const part = open?.parts[ordinal];
    if (!open || !part) continue;
    for (const { source, startLine } of citationsAt(open, lineNumbers(part))) {
      const candidate = passages.atLine(source, startLine);
      if (candidate && !cited.has(candidate))
        cited.set(candidate, { page: open.page.name, nearness: nearnessAt(rank) });
    }
  }
  return cited;
}

function nearnessAt(rank: number): number {
  return rank < 0 ? 0 : HALF_RANK / (HALF_RANK + rank);
}
