import type { WikiQuestion } from "../agents/results/questions.js";
import { isAnswered, isHeldBack, QUESTIONS, questionKey, questionsIn } from "../agents/results/questions.js";
import { Results } from "../agents/results/result-type.js";
import type { Storage } from "../search/index/indexes.js";
import { Searcher } from "../search/searcher.js";
import { valueHash } from "../wiki/content-hash.js";
import { DreamwikiError } from "../wiki/errors.js";
import type { Settings } from "../wiki/folder/settings.js";
import { BY_USER } from "../wiki/plan/brief.js";
import { Snapshot } from "../wiki/store/snapshot.js";
import type { Store } from "../wiki/store/store.js";
import type { BuildReport } from "./build-report.js";
import { readGate } from "./evaluation/gate.js";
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
  questions?: WikiQuestion[];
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
      addQuestions(store, questions);
      const scores: RoundScore[] = [];
      for (let round = 1; ; round++) {
        const [before, doneBefore] = [
          nextDraft(store).version - 1,
          typeof agents === "object" ? agents.tally().done : 0,
        ];
        const built = await makeVersion(storage, workers, { settings, agents, isDream: true, publishAs, gate });
        const heldBack = questionsIn(new Results(store.results.all())).filter(isHeldBack);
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

function addQuestions(store: Store, questions: WikiQuestion[]): void {
  const known = new Set(questionsIn(new Results(store.results.all())).map(questionKey));
  const fresh = questions.filter((question) => !known.has(questionKey(question)));
  if (fresh.length === 0) return;
  const value = { questions: fresh, sampled: [] };
  store.log.append(BY_USER, { type: "task-done", task: "pose questions", result: valueHash(value) }, () =>
    store.results.add({ type: QUESTIONS.name, task: "", author: BY_USER, replaces: [], value }),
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
