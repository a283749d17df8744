import { closeStorage, openStorage } from "../../dist/pipeline/run/open-storage.js";
import type { IndexQuery, PassageIndex, PassageRef } from "../../dist/search/index/passage-index.js";
import { Searcher } from "../../dist/search/searcher.js";
import { isStale } from "../../dist/wiki/store/changed-files.js";
import { Snapshot } from "../../dist/wiki/store/snapshot.js";
import { median } from "./processes.js";
import { QUESTIONS, ROUNDS } from "./queries.js";

/** One search in `both`: how long it took, how much of that in the index of sources, and what it asked of that. */
export interface Trace {
  ms: number;
  engineMs: number;
  calls: (IndexQuery & { taken: number })[];
}

/** A trace for each question, with the median times of several rounds. */
export async function traceSearches(wiki: string): Promise<Trace[]> {
  const rounds: Trace[][] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    const storage = openStorage(wiki, "read");
    const { store, indexes } = storage;
    const version = store.versions.live()?.version ?? 0;
    let trace: Trace;
    watch(indexes.sources, () => trace);
    const searcher = new Searcher(new Snapshot(store, version), indexes, (it) => isStale(store, version, it));
    rounds.push(
      QUESTIONS.map(({ question }) => {
        const start = performance.now();
        trace = { ms: 0, engineMs: 0, calls: [] };
        searcher.search(question, {});
        return { ...trace, ms: performance.now() - start };
      }),
    );
    await closeStorage(storage);
  }
  const [first = [], ...warm] = rounds;
  return first.map(({ calls }, at) => ({
    ms: median(warm.map((traces) => traces[at]?.ms ?? 0)),
    engineMs: median(warm.map((traces) => traces[at]?.engineMs ?? 0)),
    calls,
  }));
}

/** Counting a term is taken to cost another engine nothing, and so is a query that is asked again. */
function watch(index: PassageIndex, current: () => Trace): void {
  const timing = <Result>(work: () => Result): Result => {
    const start = performance.now();
    const result = work();
    current().engineMs += performance.now() - start;
    return result;
  };
  function* watched({ groups }: IndexQuery, matches: Generator<PassageRef>): Generator<PassageRef> {
    const { calls } = current();
    const call = calls.find((it) => JSON.stringify(it.groups) === JSON.stringify(groups)) ?? { groups, taken: 0 };
    if (!calls.includes(call)) calls.push(call);
    try {
      for (let taken = 1, next = timing(() => matches.next()); !next.done; next = timing(() => matches.next())) {
        call.taken = Math.max(call.taken, taken++);
        yield next.value;
      }
    } finally {
      matches.return(undefined);
    }
  }
  const { ranked, all, frequency, holds } = index;
  index.ranked = (query, rankedBy) => watched(query, ranked.call(index, query, rankedBy));
  index.all = (query) => watched(query, all.call(index, query));
  index.frequency = (term) => timing(() => frequency.call(index, term));
  index.holds = (term) => timing(() => holds.call(index, term));
}
