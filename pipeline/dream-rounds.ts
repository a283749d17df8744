import { isAnswered, isHeldBack, questionsIn } from "../agents/results/questions.js";
import { Results } from "../agents/results/result-type.js";
import type { Storage } from "../search/index/indexes.js";
import { Searcher } from "../search/searcher.js";
import { DreamwikiError } from "../wiki/errors.js";
import type { Settings } from "../wiki/folder/settings.js";
import { Snapshot } from "../wiki/store/snapshot.js";
import type { BuildReport } from "./build-report.js";
import { readGate } from "./evaluation/gate.js";
import { poseQuestions } from "./evaluation/pose-questions.js";
import type { Question } from "./evaluation/questions.js";
import { makeVersion, withAgents } from "./make-version.js";
import type { RunOptions } from "./options/run-options.js";
import { folderOf, resolveAgent } from "./options/run-options.js";
import { nextDraft, onBuiltWiki } from "./run/open-run.js";
import { COORDINATOR, type Workers } from "./run/workers.js";
import { chooseFavourites } from "./upkeep/page-use.js";
import { finishPurge } from "./upkeep/purge.js";

export interface DreamOptions extends RunOptions {
  /** By default 1. It ends sooner when the budget does. */
  rounds?: number;
  /** Questions of the user's, to try the wiki on and to mend it from. */
  questions?: Question[];
  /** Called once each round is published. Spend and tasks are counted from the first round. */
  onRound?(report: DreamReport, round: number): void | Promise<void>;
}

/** How the wiki alone did on the questions that no repair is made from. */
export interface RoundScore {
  round: number;
  version: number;
  heldBack: number;
  /** How many of them it answered before the round, and how many after it. */
  answeredBefore: number;
  answered: number;
}

export interface DreamReport extends BuildReport {
  /** One for each round so far, once there are questions. */
  rounds: RoundScore[];
}

/** Improves a built wiki round by round, without reading the corpus again. Returns the last round's report. */
export async function dreamRounds(options: DreamOptions): Promise<DreamReport> {
  const gate = readGate(options.gate);
  await finishPurge(folderOf(options));
  const { rounds = 1, questions = [], onRound } = options;
  const publishAs = options.promote === false ? "review" : "live";
  return onPublishedSources(options, (storage, settings, workers) =>
    withAgents(storage.store, workers, resolveAgent(options, settings), async (agents) => {
      const { store } = storage;
      chooseFavourites(store, nextDraft(store));
      poseQuestions(store, settings, questions);
      const scores: RoundScore[] = [];
      for (let round = 1; ; round++) {
        const [before, doneBefore] = [
          nextDraft(store).version - 1,
          typeof agents === "object" ? agents.tally().done : 0,
        ];
        const built = await makeVersion(storage, workers, { settings, agents, isDream: true, publishAs, gate });
        const heldBack = questionsIn(new Results(store.results.all()), store.wikiFolder).filter(isHeldBack);
        const answeredIn = (version: number): number => {
          const searcher = new Searcher(new Snapshot(store, version), storage.indexes, () => false);
          return heldBack.filter((question) => isAnswered(question, searcher)).length;
        };
        if (heldBack.length > 0) {
          const score = {
            version: built.version,
            heldBack: heldBack.length,
            answeredBefore: answeredIn(before),
            answered: answeredIn(built.version),
          };
          store.log.append(COORDINATOR, { type: "round-scored", ...score });
          scores.push({ round, ...score });
        }
        const report = { ...built, rounds: scores };
        await onRound?.(report, round);
        if (round >= rounds || typeof agents !== "object" || agents.tally().stop || agents.tally().done === doneBefore)
          return report;
      }
    }),
  );
}

export function onPublishedSources<Outcome>(
  options: RunOptions,
  work: (storage: Storage, settings: Settings, workers: Workers) => Promise<Outcome>,
): Promise<Outcome> {
  return onBuiltWiki(options, (storage, settings, workers) => {
    const { store } = storage;
    // Half of an update must not be published as if it were the corpus.
    if (!store.versions.newest() || store.sources.hashes.hasChanges(nextDraft(store).version))
      throw new DreamwikiError(
        `a build of ${store.wikiFolder} has read changes and not published them; run it again first`,
      );
    return work(storage, settings, workers);
  });
}
