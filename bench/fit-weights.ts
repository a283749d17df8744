// Usage: npm run bench:fit -- FOLDER. Fits search/expand/weights.ts to the tuning half of each question set.
import fs from "node:fs";
import { CorpusGraph } from "../graph/corpus-graph.js";
import { isSource } from "../pipeline/evaluation/question-result.js";
import type { Question } from "../pipeline/evaluation/questions.js";
import { findChains, stepsOf } from "../search/expand/chains.js";
import { THOROUGH } from "../search/expand/effort.js";
import { WEIGHTS, type Weights } from "../search/expand/weights.js";
import { Indexes } from "../search/index/indexes.js";
import { CHAIN_STARTS } from "../search/rank/links.js";
import { parseQuery } from "../search/retrieve/query.js";
import { Ranker } from "../search/retrieve/ranker.js";
import { Scope } from "../search/retrieve/scope.js";
import { SourcePassages } from "../search/retrieve/source-passages.js";
import { Snapshot } from "../wiki/store/snapshot.js";
import { Store } from "../wiki/store/store.js";
import { type Example, fit } from "./chain-model.js";
import { builtQaSets, type QaSet } from "./qa-sets.js";

/** The beam follows the weights, so the chains are gathered again after each fit. */
const ROUNDS = 3;
const NAMES = Object.keys(WEIGHTS) as (keyof Weights)[];

async function examplesOf({ wiki, tuning }: QaSet, weights: Weights): Promise<Example[]> {
  const store = Store.openExisting(wiki);
  const indexes = new Indexes(wiki);
  const ranker = new Ranker(indexes.sources);
  const graph = new CorpusGraph(indexes.graph, new Snapshot(store, 1));
  const exampleFor = ({ question, gold }: Question): Example => {
    const passages = new SourcePassages(parseQuery(question), graph, ranker, new Scope(graph, {}));
    const chains = findChains(passages.search(CHAIN_STARTS), passages, indexes.sources, THOROUGH, weights).map(stepsOf);
    return {
      // Each set counts the same, however many questions it has.
      importance: 1 / tuning.length,
      features: chains.map((steps) =>
        Float64Array.from(NAMES, (name) => steps.reduce((sum, step) => sum + (step.features[name] ?? 0), 0)),
      ),
      lengths: chains.map(({ length }) => length),
      holders: (gold ?? []).map((wanted) =>
        chains.flatMap((steps, index) => (steps.some(({ last }) => isSource(wanted, last.item.source)) ? [index] : [])),
      ),
    };
  };
  const examples = tuning.map(exampleFor);
  indexes.close();
  await store.close();
  return examples;
}

const sets: QaSet[] = [];
for await (const set of builtQaSets(process.argv[2])) sets.push(set);

const weights = { ...WEIGHTS };
for (let round = 1; round <= ROUNDS; round++) {
  const examples: Example[] = [];
  for (const set of sets) examples.push(...(await examplesOf(set, weights)));
  const { fitted, loss } = fit(
    examples,
    NAMES.map((name) => weights[name]),
  );
  for (const [index, name] of NAMES.entries()) weights[name] = Math.round(10 * (fitted[index] ?? 0)) / 10;
  console.log(`round ${round}: loss ${loss.toFixed(3)}`);
}

const file = new URL("../search/expand/weights.ts", import.meta.url);
const source = fs.readFileSync(file, "utf8");
fs.writeFileSync(
  file,
  source.replace(/^( {2}(\w+): )-?[\d.]+,$/gm, (_, key, name: keyof Weights) => `${key}${weights[name]},`),
);
console.log("Rewrote search/expand/weights.ts");
