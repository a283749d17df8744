import { WikiView } from "../../agents/wiki-view.js";
import type { Storage } from "../../search/index/indexes.js";
import { Searcher } from "../../search/searcher.js";
import { DreamwikiError } from "../../wiki/errors.js";
import type { Settings } from "../../wiki/folder/settings.js";
import { bestFirst, groupBy } from "../../wiki/ordering.js";
import { Snapshot } from "../../wiki/store/snapshot.js";
import { withoutEnding } from "../../wiki/store/source-table.js";
import { onPublishedSources } from "../dream-rounds.js";
import { makeVersion, withAgents } from "../make-version.js";
import type { ClaudeAgents } from "../models/claude-agents.js";
import type { Tally } from "../models/job.js";
import type { RunOptions } from "../options/run-options.js";
import { resolveAgent } from "../options/run-options.js";
import { nextDraft } from "../run/open-run.js";
import type { Workers } from "../run/workers.js";
import { publishAgain } from "../upkeep/promote.js";
import { type Check, Coverage, splitChecks } from "./checks.js";
import { type Miss, MissFinder, type MissReason } from "./misses.js";
import { reflectByRules, reflectWith } from "./reflect.js";

export interface TuneOptions extends RunOptions {
  checks: Check[];
  /** The most times that the instructions are rewritten. */
  rounds: number;
  /** Where to start. By default, the recorded instructions. */
  instructions?: string;
  onRound?(round: TuneRound): void;
}

export interface Score {
  covered: number;
  total: number;
}

export interface TuneRound {
  /** Round 0 has the instructions that it started from. */
  round: number;
  version: number;
  instructions: string;
  tuning: Score;
  heldBack: Score;
  /** The lines of the tuning checks that it missed, by reason. */
  misses: Partial<Record<MissReason, number[]>>;
  /** What a build with its instructions would warn of. */
  warnings: string[];
}

export interface TuneReport {
  rounds: TuneRound[];
  /** The round that covered most of the tuning checks. The held-back ones have no say in it. */
  best: number;
  /** The version that holds the best round's pages. */
  version: number;
  isLive: boolean;
  spentUsd: number;
  agents?: Tally;
}

/** Improves the instructions against checks, a draft version for each round. The live version and the settings stay as they are. */
export function tune(options: TuneOptions): Promise<TuneReport> {
  return onPublishedSources(options, (storage, settings, workers) =>
    withAgents(storage.store, workers, resolveAgent(options, settings), async (chosen) => {
      const claude = typeof chosen === "object" ? chosen : undefined;
      const rounds = await runRounds(storage, workers, settings, options, claude);
      const best = bestFirst(rounds, ({ tuning }) => tuning.covered)[0] as TuneRound;
      const agents = claude?.tally();
      return { rounds, best: best.round, ...keep(storage, best.version), spentUsd: agents?.spentUsd ?? 0, agents };
    }),
  );
}

async function runRounds(
  storage: Storage,
  workers: Workers,
  settings: Settings,
  options: TuneOptions,
  claude: ClaudeAgents | undefined,
): Promise<TuneRound[]> {
  const { store, indexes } = storage;
  const sources = nextDraft(store);
  const checks = withFullPaths(options.checks, sources);
  const { tuning, heldBack } = splitChecks(checks);
  if (heldBack.length === 0 || tuning.length === 0)
    throw new DreamwikiError("tune needs two different checks or more, since it holds some back");
  const finder = new MissFinder(sources, new Searcher(sources, indexes, () => false));
  const rounds: TuneRound[] = [];
  let instructions: string | undefined = (options.instructions ?? settings.instructions ?? "").trim();
  while (instructions !== undefined) {
    // No version is pruned meanwhile, since any of them may turn out to be the best.
    const trial: Settings = { ...settings, instructions, keepVersions: Number.POSITIVE_INFINITY };
    const { version, warnings } = await makeVersion(storage, workers, {
      skipsEmbedding: true,
      settings: trial,
      agents: undefined,
      publishAs: "trial",
    });
    const coverage = new Coverage(new Snapshot(store, version).pages());
    const matchers = store.plan.matchers(version)?.matchers ?? [];
    const misses = tuning.filter((check) => !coverage.covers(check)).map((check) => finder.explain(check, matchers));
    const round: TuneRound = {
      round: rounds.length,
      version,
      instructions,
      tuning: { covered: tuning.length - misses.length, total: tuning.length },
      heldBack: { covered: heldBack.filter((check) => coverage.covers(check)).length, total: heldBack.length },
      misses: linesByReason(misses),
      warnings,
    };
    rounds.push(round);
    options.onRound?.(round);
    if (round.round >= options.rounds || misses.length === 0) break;
    const failure = {
      instructions: round.instructions,
      misses,
      sample: finder.sample(),
      answers: tuning.flatMap(({ expected }) => expected ?? []),
      tried: rounds.map((it) => ({
        instructions: it.instructions,
        percent: Math.round((100 * it.tuning.covered) / it.tuning.total),
      })),
    };
    const next: string | undefined = claude
      ? await reflectWith(claude, store, new WikiView(storage, version, trial), failure)
      : reflectByRules(failure);
    instructions = rounds.some((it) => it.instructions === next) ? undefined : next;
  }
  return rounds;
}

/** The newest version is the one that awaits review, so the best is published again if a worse one came after it. */
function keep(storage: Storage, best: number): Pick<TuneReport, "version" | "isLive"> {
  const { versions } = storage.store;
  const isLive = versions.live()?.version === best;
  return {
    version: versions.newest()?.version === best ? best : publishAgain(storage, versions.get(best), isLive),
    isLive,
  };
}

/** As in `eval`, a source may be named without its extension. */
function withFullPaths(checks: Check[], snapshot: Snapshot): Check[] {
  const named = new Set(checks.flatMap(({ sources }) => sources));
  const paths = new Map<string, string>();
  for (const { id } of snapshot.sources()) {
    const bare = withoutEnding(id);
    if (named.has(bare) && !snapshot.sourceHash(bare)) paths.set(bare, id);
  }
  return checks.map((check) => ({ ...check, sources: check.sources.map((source) => paths.get(source) ?? source) }));
}

function linesByReason(misses: Miss[]): TuneRound["misses"] {
  const groups = [...groupBy(misses, ({ reason }) => reason)];
  return Object.fromEntries(groups.map(([reason, own]) => [reason, own.map(({ check }) => check.line)]));
}
