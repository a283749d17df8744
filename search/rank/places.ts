import { bestFirst } from "../../wiki/ordering.js";
import type { TitledPassage } from "../../wiki/store/document.js";
import { contentTerms } from "../../wiki/text/stop-words.js";
import { spacedTerms } from "../../wiki/text/terms.js";
import type { Query } from "../retrieve/query.js";
import { occurrences, saturated } from "../retrieve/ranker.js";
import type { Candidate, SourcePassages } from "../retrieve/source-passages.js";
import { chanceOfAny, type Evidence } from "./signal.js";

/** How well a passage answers a query among those of its own document. Each is from 0 to 1. */
interface Place {
  match: number;
  heading: number;
}

type Sought = [phrase: string, weight: number][];

/** Of a longer document, only the passages that the index proposes are read. */
const MAX_PASSAGES_READ = 600;
const SHORTLIST = 100;
const PLACES_TAKEN = 25;
const PAIR_WEIGHT = 0.5;
/** A longer word that starts with a term of this many letters counts as part of that term. */
const MIN_ROOT = 5;
const KIN_WEIGHT = 0.5;
/** A clause's own heading, as in "9.5 Specific Performance.", or a term that it defines. */
const RUN_IN_HEADING =
  /^[^\S\n]*(?:#+|(?:section |article )?\(?\w{0,4}[\d.)]+)?\s{0,20}(\p{Lu}[^.:\n]{2,70})(?:[.:]|$)|[“"]([^”"\n]{3,60})[”"]\)?,? (?:shall )?mean/gimu;

/** Within a document that the question names, the words that are left find the place. */
export const places: Evidence = ({ passages, matches }, named) => {
  if (named.length === 0) return undefined;
  const found = new Map(named.flatMap(({ hash, asked }) => [...placesIn(hash, asked, passages)]));
  return {
    reached: new Map(Array.from(found.keys(), (candidate) => [candidate, `a search within ${candidate.item.source}`])),
    measure: () => (candidate) => {
      const chance = named.find(({ hash }) => hash === candidate.item.hash)?.chance ?? 0;
      const place = found.get(candidate);
      return {
        namedDocument: chance,
        namingWords: (-chanceOfAny(named) * candidate.score) / (matches[0]?.score ?? 1),
        place: chance * (place?.match ?? 0),
        placeHeading: chance * (place?.heading ?? 0),
      };
    },
  };
};

/** The passages of one document that best match `query`. */
function placesIn(hash: string, query: Query, passages: SourcePassages): Map<Candidate, Place> {
  const count = passages.snapshot.documents.profile(hash).passages;
  const ordinals =
    count <= MAX_PASSAGES_READ
      ? Array.from({ length: count }, (_, ordinal) => ordinal)
      : passages
          .reworded(query)
          .search(SHORTLIST, [], (_, ref) => ref.hash === hash)
          .map(({ item }) => item.ordinal);
  const read = ordinals.flatMap((ordinal) => {
    const passage = passages.read({ hash, ordinal });
    return passage
      ? [{ ordinal, passage, terms: ` ${spacedTerms(`${passage.headings.join(" ")} ${passage.text}`)}` }]
      : [];
  });
  // A word that the whole document uses tells nothing of where in it to look, however rare it is elsewhere.
  const rarity = (phrase: string): number => {
    const holders = read.filter(({ terms }) => countIn(terms, phrase) > 0).length;
    return holders === 0 ? 0 : Math.log(1 + (count - holders + 0.5) / (holders + 0.5));
  };
  const sought: Sought = [
    ...query.terms.map((term): Sought[0] => [term, Math.sqrt(rarity(term) * passages.ranker.weight(term))]),
    ...query.pairs.map((pair): Sought[0] => [pair.join(" "), PAIR_WEIGHT * rarity(pair.join(" "))]),
  ];
  const averageLength = read.reduce((sum, { terms }) => sum + terms.length, 0) / read.length;
  const scores = new Map(
    read.map(({ ordinal, terms }) => [
      ordinal,
      sought.reduce(
        (sum, [phrase, weight]) => sum + weight * saturated(countIn(terms, phrase), terms.length / averageLength),
        0,
      ),
    ]),
  );
  const best = Math.max(...scores.values()) || 1;
  const matchAt = (ordinal: number): number => (scores.get(ordinal) ?? 0) / best;

  const shortlist = bestFirst(read, ({ ordinal }) => matchAt(ordinal))
    .slice(0, SHORTLIST)
    .map(({ ordinal, passage }) => ({
      ordinal,
      place: {
        match: matchAt(ordinal),
        heading: headingMatch(passage, query, sought),
      },
    }));
  const taken = bestFirst(shortlist, ({ place }) => place.match + place.heading).slice(0, PLACES_TAKEN);
  return new Map(
    taken.flatMap(({ ordinal, place }): [Candidate, Place][] => {
      const candidate = place.match > 0 && passages.at({ hash, ordinal });
      return candidate ? [[candidate, place]] : [];
    }),
  );
}

/** A question asks about competing where a contract has "competitor", and the stemmer keeps such kin apart. */
function countIn(terms: string, phrase: string): number {
  const exact = occurrences(terms, phrase);
  return phrase.length < MIN_ROOT ? exact : exact + KIN_WEIGHT * (terms.split(` ${phrase}`).length - 1 - exact);
}

/** How much of the query the best of its headings holds, discounted for that heading's other words. */
function headingMatch({ headings, text }: TitledPassage, query: Query, sought: Sought): number {
  const total = sought.reduce((sum, [, weight]) => sum + weight, 0) || 1;
  const runIn = Array.from(text.matchAll(RUN_IN_HEADING), ([, heading, defined = heading ?? ""]) => defined);
  const matches = [...headings, ...runIn].map((heading) => {
    const [spaced, own] = [` ${spacedTerms(heading)}`, [...contentTerms(heading)]];
    const held = sought.reduce((sum, [phrase, weight]) => sum + (countIn(spaced, phrase) > 0 ? weight : 0), 0);
    return (
      (held / total) * Math.sqrt(own.filter((term) => query.terms.includes(term)).length / Math.max(1, own.length))
    );
  });
  return Math.max(0, ...matches);
}
