import { bestFirst } from "../../wiki/ordering.js";
import type { Candidate } from "../retrieve/source-passages.js";
import { code } from "./code.js";
import { documents } from "./documents.js";
import { links } from "./links.js";
import { meaning } from "./meaning.js";
import { documentsNamedBy } from "./named-documents.js";
import { pages } from "./pages.js";
import { places } from "./places.js";
import type { Evidence, Search } from "./signal.js";
import { time } from "./time.js";
import { type SignalName, type Signals, WEIGHTS, type Weights } from "./weights.js";
import { wording } from "./wording.js";

/** Of several ways that lead to a passage, `via` tells the first. */
const EVIDENCE: Evidence[] = [wording, documents, places, code, time, pages, links, meaning];

/** What is left of the other evidence still breaks ties. */
const MAX_DISPLACED = 0.95;

export interface Measured {
  candidate: Candidate;
  signals: Signals;
  /** How it was reached, unless it is a plain match. */
  via: string | null;
  /** The line from which to show it, if not its first. */
  startLine?: number | undefined;
}

export interface Hit extends Measured {
  score: number;
}

/** The plain matches and all that each kind of evidence brings in, with every signal measured. */
export function measureAll(search: Search): Measured[] {
  const named = documentsNamedBy(search);
  const kinds = search.matches.length > 0 ? EVIDENCE : [pages, meaning];
  const findings = kinds.flatMap((evidence) => evidence(search, named) ?? []);
  const vias = new Map<Candidate, string | null>(search.matches.map((candidate) => [candidate, candidate.via ?? null]));
  for (const { reached = [] } of findings)
    for (const [candidate, via] of reached) if (!vias.has(candidate)) vias.set(candidate, via);
  const pool = [...vias.keys()];
  const displaced = MAX_DISPLACED * Math.max(0, ...findings.map(({ displaces = 0 }) => displaces));
  const measures = findings.map(({ measure, displaces }) => ({
    of: measure(pool),
    share: displaces ? 1 : 1 - displaced,
  }));
  return Array.from(vias, ([candidate, via]) => {
    const measured = measures.flatMap(({ of, share }) =>
      Object.entries(of(candidate)).map(([name, value = 0]) => [name, share * value]),
    );
    return {
      candidate,
      via,
      startLine: findings.map(({ startOf }) => startOf?.(candidate)).find(Boolean),
      signals: { ...Object.fromEntries(measured), userWeight: Math.log(search.weightOf(candidate.item.source)) },
    };
  });
}

/**
 * Best first, each with its chance of being the answer, and with what each signal added to the log-odds of that.
 * A source's later passages give way to other sources, unless the question names it.
 */
export function rank(measured: Measured[], weights: Weights = WEIGHTS): Hit[] {
  const earlierHits = new Map<string, number>();
  const weighed = bestFirst(measured, ({ signals }) => sumOf(weigh(signals, weights))).map(({ signals, ...hit }) => {
    const earlier = earlierHits.get(hit.candidate.item.hash) ?? 0;
    earlierHits.set(hit.candidate.item.hash, earlier + 1);
    const shares = weigh({ ...signals, sameSource: earlier * (1 - (signals.namedDocument ?? 0)) }, weights);
    return { ...hit, signals: shares, logOdds: sumOf(shares) };
  });
  const ranked = bestFirst(weighed, ({ logOdds }) => logOdds);
  const oddsOf = ({ logOdds }: { logOdds: number }): number => Math.exp(logOdds - (ranked[0]?.logOdds ?? 0));
  const total = ranked.reduce((sum, hit) => sum + oddsOf(hit), 0);
  return ranked.map((hit) => ({ ...hit, score: oddsOf(hit) / total }));
}

function weigh(signals: Signals, weights: Weights): Signals {
  return Object.fromEntries(
    Object.entries(signals).map(([name, value = 0]) => [name, value * weights[name as SignalName]]),
  );
}

function sumOf(signals: Signals): number {
  return Object.values(signals).reduce((sum: number, value = 0) => sum + value, 0);
}
