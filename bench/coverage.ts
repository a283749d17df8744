// Usage: npm run bench:coverage -- --work DIR SET… [--only-score SET]…
// Asks each set's wiki its own questions and those of the other sets, and prints the coverage table of docs/benchmarks.md.
import { COVERAGE_WEIGHTS, type CoverageMeasures, coverageBy } from "../dist/search/coverage.js";
import type { Coverage } from "../dist/search/search-types.js";
import { fit } from "./chain-model.js";
import { printRow, type RankingSet, setsOfCommandLine, withSearcher } from "./ranking/sets.js";

interface Asked {
  corpus: RankingSet;
  from: RankingSet;
  measures: CoverageMeasures | Coverage;
}

const NAMES = Object.keys(COVERAGE_WEIGHTS) as (keyof CoverageMeasures)[];
/** Of each other set, so that none outweighs the rest. */
const OFF_TOPIC = 45;
/** Turning away a question that has an answer is this many times worse than taking one that has none. */
const COST_OF_DECLINING = 1.7;

const { sets, fitted } = await setsOfCommandLine();
const asked: Asked[] = [];
for (const corpus of sets) {
  await withSearcher(corpus, (searcher) => {
    for (const from of sets) {
      const step = from === corpus ? 1 : Math.ceil(from.questions.length / OFF_TOPIC);
      for (const { question } of from.questions.filter((_, at) => at % step === 0))
        asked.push({ corpus, from, measures: searcher.measureCoverage(question) });
    }
  });
}

function askedOf(corpus: RankingSet, isOwn: boolean): Asked[] {
  return asked.filter((it) => it.corpus === corpus && (it.from === corpus) === isOwn);
}

/** Each question is a choice between two: "about this corpus", with its measures, and "not", with none. */
function fitTo(some: RankingSet[]): CoverageMeasures {
  const examples = some.flatMap((corpus) =>
    [true, false].flatMap((isOwn) => {
      const group = askedOf(corpus, isOwn).filter(({ from }) => some.includes(from));
      return group.flatMap(({ measures }) =>
        typeof measures === "string"
          ? []
          : {
              importance: (isOwn ? COST_OF_DECLINING : 1) / group.length,
              features: [Float64Array.from(NAMES, (name) => measures[name]), new Float64Array(NAMES.length)],
              lengths: [1, 1],
              holders: [[isOwn ? 0 : 1]],
            },
      );
    }),
  );
  const { fitted: weights } = fit(examples, new Array(NAMES.length).fill(0), { shrinkage: 0.0001 });
  return Object.fromEntries(NAMES.map((name, at) => [name, Number(weights[at]?.toFixed(1))])) as CoverageMeasures;
}

function share(group: Asked[], coverage: Coverage, weights: CoverageMeasures): string {
  return (
    (100 * group.filter(({ measures }) => coverageBy(measures, weights) === coverage).length) /
    group.length
  ).toFixed(1);
}

console.error("Fitted to all:", fitTo(fitted));
const heldOut = new Map(sets.map((set) => [set, fitTo(fitted.filter((other) => other !== set))]));
printRow("", sets, ({ name }) => name);
printRow("---", sets, () => "---");
for (const [label, isOwn, coverage] of [
  ["Others' questions: not covered", false, "not covered"],
  ["Own questions: not covered", true, "not covered"],
  ["Own questions: partly", true, "partly"],
] as const) {
  printRow(label, sets, (set) => share(askedOf(set, isOwn), coverage, COVERAGE_WEIGHTS));
  printRow("Fitted to the other sets", sets, (set) =>
    share(askedOf(set, isOwn), coverage, heldOut.get(set) ?? COVERAGE_WEIGHTS),
  );
}
