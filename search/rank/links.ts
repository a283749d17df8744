import { findChains, rankByChains, stepsOf } from "../expand/chains.js";
import { BRISK, THOROUGH } from "../expand/effort.js";
import type { Candidate, SourcePassages } from "../retrieve/source-passages.js";
import { coverageOf, type Evidence } from "./signal.js";

/** How many of the plain matches a chain may start from. */
export const CHAIN_STARTS = 40;
const FIRST_HITS = 10;
/** A first hit that holds this share of the query leaves nothing for a link to add, unless the list has room to spare. */
const ANSWERED = 0.9;
/** The chance below which a passage counts as being in no chain. */
const FLOOR = 0.0005;
/** Unless the question is one for chains, a passage that only a link leads to needs this chance. */
const WORTH_SHOWING = 0.01;
/** What the order of plain search counts for beside a chain's chance. */
const PLAIN_ORDER = 0.06;
const REACHED = 20;
/** Chains from a name settle the order once they have the inverse of this share of all chains. */
const SURE = 4;
/** A statement is looked up as it stands, and only a question asks for a further step. */
const QUESTION = /[?？]|\b(?:wh(?:o|om|ose|at|en|ere|ich|y)|how)\b|[谁哪吗]|什么/i;

/** The second document that a hard question needs may share no words with it, and only a name with the first. */
export const links: Evidence = ({ passages, matches, index }) => {
  const first = matches.slice(0, FIRST_HITS);
  const entries = first.filter((candidate) => isEntry(candidate, passages)).length / first.length;
  const isAmongEntries = entries >= 0.5;
  const [{ termScores }] = matches as [Candidate];
  const isFull = first.length === FIRST_HITS;
  if (isFull && !isAmongEntries && coverageOf(passages)((at) => (termScores[at] ?? 0) > 0) >= ANSWERED)
    return undefined;

  // A walk has candidates of its own, so that what else has been brought in does not crowd its links.
  const walk = passages.reworded(passages.query);
  const starts = matches.slice(0, CHAIN_STARTS).flatMap(({ item }) => walk.at(item) ?? []);
  const chains = findChains(starts, walk, index, isAmongEntries ? THOROUGH : BRISK);
  const hits = new Map(
    rankByChains(chains)
      .slice(0, REACHED)
      .flatMap((hit) => {
        const candidate = passages.at(hit.candidate.item);
        return candidate ? [[candidate, hit] as const] : [];
      }),
  );
  const best = chains.reduce((most, { score }) => Math.max(most, score), Number.NEGATIVE_INFINITY);
  const massOf = (some: typeof chains): number => some.reduce((sum, { score }) => sum + Math.exp(score - best), 0);
  const fromNames = chains.filter((chain) =>
    stepsOf(chain).some(({ features }) => features.named || features.aboutProperName),
  );
  const byName =
    isAmongEntries && QUESTION.test(passages.query.text) ? Math.min(1, (SURE * massOf(fromNames)) / massOf(chains)) : 0;
  return {
    reached: new Map(
      [...hits].flatMap(([candidate, { via, score }]) =>
        byName > 0.5 || score >= WORTH_SHOWING ? [[candidate, via]] : [],
      ),
    ),
    displaces: byName,
    measure: () => (candidate) => {
      const chance = hits.get(candidate)?.score ?? 0;
      const chain = onLogScale(chance);
      const rank = matches.indexOf(candidate);
      return {
        chain: chain * (1 - byName),
        chainFromName: byName * onLogScale(chance + (rank < 0 ? 0 : PLAIN_ORDER / (1 + rank))),

        chainEntries: chain * entries * (1 - byName),
      };
    },
  };
};

function onLogScale(chance: number): number {
  return Math.log(1 + chance / FLOOR) / Math.log(1 / FLOOR);
}

/** A short text about one thing, as in an encyclopedia or a catalogue. A question about two things needs two of them. */
function isEntry({ item: { hash } }: Candidate, { snapshot, scope }: SourcePassages): boolean {
  const { role, isRecord } = scope.kindOf(hash);
  return role === "prose" && !isRecord && snapshot.documents.profile(hash).passages <= 2;
}
