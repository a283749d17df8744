// Usage: npm run bench:ranking -- --work DIR SET… [--only-score SET]… [--embeddings] [--held-out] [--write]
// Prints the ranking tables of docs/benchmarks.md. With --write, it first fits search/rank/weights.ts to the SETs.
// --held-out adds the scores under weights that were fitted without each SET, which is slow.
import fs from "node:fs";
import { type Measured, rank } from "../dist/search/rank/rank.js";
import { type SignalName, WEIGHTS, type Weights } from "../dist/search/rank/weights.js";
import { NO_USER_WORDS } from "../dist/search/retrieve/user-words.js";
import { type Example, fit } from "./chain-model.js";
import { MEASURES, type Shown } from "./ranking/measures.js";
import { printRow, type RankingQuestion, type RankingSet, setsOfCommandLine, withSearcher } from "./ranking/sets.js";

interface Trial extends RankingSet {
  /** For each question. */
  pools: Measured[][];
  /** The same with embeddings, if those were asked for. */
  meaningPools: Measured[][];
  plain: Shown[][];
}

const NAMES = Object.keys(WEIGHTS) as SignalName[];
/** These say what users have asked for, what no set tests or what must prevail, so they are set and not fitted. */
const SET_BY_DESIGN: SignalName[] = [
  "recurrence",
  "documentName",
  "namingWords",
  "meaningOverWords",
  "definition",
  "userWeight",
  "sameSource",
  "namedPath",
  "test",
  "page",
  "writtenPage",
  "chainFromName",
];
/** These are fitted last, with the others held, since most wikis have no embeddings. */
const OF_MEANING = NAMES.filter((name) => /meaning/i.test(name));
const OF_WORDS = NAMES.filter((name) => !OF_MEANING.includes(name));
const LIMIT = 30;
/** A passage with this share of a question's answer counts as answering it. */
const MIN_SHARE_OF_ANSWER = 0.15;
/** A set counts as its number of questions does, up to this many. */
const FULL_SET = 200;

const { sets, fitted, writes, embeds, holdsOut } = await setsOfCommandLine();

function trialOf(set: RankingSet): Promise<Trial> {
  const asked = set.questions.map(({ question }) => question);
  return withSearcher(set, (searcher) => ({
    ...set,
    pools: asked.map((question) => searcher.measure(question)),
    meaningPools: embeds
      ? asked.map((question) => searcher.measure(question, { ...NO_USER_WORDS, usesMeaning: true }))
      : [],
    plain: asked.map(
      (question) => searcher.search(question, { mode: "search", limit: LIMIT, maxTokens: 100_000 }).passages,
    ),
  }));
}

function shownOf({ candidate: { item } }: Measured): Shown {
  return { source: item.source, text: item.passage.text.trim() };
}

function percent({ measure, questions }: Trial, shown: (at: number) => Shown[]): number {
  return (
    (100 * questions.reduce((sum, question, at) => sum + MEASURES[measure](question, shown(at)), 0)) / questions.length
  );
}

function scoreOf(trial: Trial, weights: Weights, pools = trial.pools): number {
  return percent(trial, (at) =>
    rank(pools[at] ?? [], weights)
      .slice(0, LIMIT)
      .map(shownOf),
  );
}

function examplesOf({ measure, questions }: Trial, pools: Measured[][]): Example[] {
  return questions.map((question: RankingQuestion, at) => {
    const pool = pools[at] ?? [];
    const placesWhere = (test: (shown: Shown) => boolean): number[] =>
      pool.flatMap((it, place) => (test(shownOf(it)) ? [place] : []));
    const holders = {
      spans: () =>
        placesWhere((shown) => MEASURES.spans(question, [shown]) >= MIN_SHARE_OF_ANSWER).map((place) => [place]),
      hit3: () => [placesWhere(({ source }) => question.gold.includes(source))],
      each: () => question.gold.map((gold) => placesWhere(({ source }) => source === gold)),
    }[measure === "spans" || measure === "hit3" ? measure : "each"]();
    return {
      importance: Math.sqrt(Math.min(FULL_SET, questions.length)) / questions.length,
      features: pool.map(({ signals }) => Float64Array.from(NAMES, (name) => signals[name] ?? 0)),
      lengths: pool.map(() => 1),
      holders: holders.filter(({ length }) => length > 0),
    };
  });
}

/** Changes only the `free` weights. Each keeps its sign, so that a signal means what its name says. */
function fitSome(free: SignalName[], examples: Example[], held: Weights): Weights {
  const limit = (weight: number, at: number): number => {
    const name = NAMES[at] as SignalName;
    if (!free.includes(name) || SET_BY_DESIGN.includes(name)) return held[name];
    return held[name] < 0 ? Math.min(0, weight) : Math.max(0, weight);
  };
  const found = fit(examples, NAMES.map((name) => (name === "match" ? 5 : 0)).map(limit), { limit }).fitted;
  return Object.fromEntries(NAMES.map((name, at) => [name, Math.round(10 * (found[at] ?? 0)) / 10])) as Weights;
}

function fitTo(some: Trial[]): Weights {
  const ofWords = fitSome(
    OF_WORDS,
    some.flatMap((trial) => examplesOf(trial, trial.pools)),
    WEIGHTS,
  );
  return embeds
    ? fitSome(
        OF_MEANING,
        some.flatMap((trial) => examplesOf(trial, trial.meaningPools)),
        ofWords,
      )
    : ofWords;
}

const trials: Trial[] = [];
for (const set of sets) trials.push(await trialOf(set));
const fittedTrials = trials.slice(0, fitted.length);
const weights = writes ? fitTo(fittedTrials) : WEIGHTS;
if (writes) {
  const file = new URL("../search/rank/weights.ts", import.meta.url);
  const source = fs.readFileSync(file, "utf8");
  fs.writeFileSync(
    file,
    source.replace(/^( {2}(\w+): )-?[\d.]+,$/gm, (_, key, name: SignalName) => `${key}${weights[name]},`),
  );
}

const heldOut = new Map(
  (holdsOut ? fittedTrials : []).map((left) => [left, fitTo(fittedTrials.filter((trial) => trial !== left))]),
);

function printScores(label: string, ablated: SignalName[], poolsOf: (trial: Trial) => Measured[][]): void {
  const scores = new Map(trials.map((trial) => [trial, scoreOf(trial, weights, poolsOf(trial))]));
  printRow(label, trials, (trial) => scores.get(trial)?.toFixed(1) ?? "");
  if (holdsOut)
    printRow("Fitted to the other sets", trials, (trial) =>
      heldOut.has(trial) ? scoreOf(trial, heldOut.get(trial) ?? weights, poolsOf(trial)).toFixed(1) : "",
    );
  for (const name of ablated) {
    printRow(`Without \`${name}\``, trials, (trial) => {
      const change = scoreOf(trial, { ...weights, [name]: 0 }, poolsOf(trial)) - (scores.get(trial) ?? 0);
      return Math.abs(change) < 0.05 ? "" : change.toFixed(1);
    });
  }
}

printRow("", trials, ({ name }) => name);
printRow("---", trials, () => "---");
printRow("`search`", trials, (trial) => percent(trial, (at) => trial.plain[at] ?? []).toFixed(1));
printScores("`both`", OF_WORDS, ({ pools }) => pools);
if (embeds) printScores("`both`, with embeddings", OF_MEANING, ({ meaningPools }) => meaningPools);
