import fs from "node:fs";
import path from "node:path";
import { Snapshot } from "../../dist/wiki/store/snapshot.js";
import { Store } from "../../dist/wiki/store/store.js";
import { walk } from "./corpus.js";
import { traceSearches } from "./engine-trace.js";
import { median, timed } from "./processes.js";
import { type Answers, answersOf, keywordsOf, QUESTIONS } from "./queries.js";

export interface Peer {
  seconds: number;
  cpuSeconds: number;
  bytes: number;
  answers: Answers;
  /** The median of `both` as it is, and with Tantivy's time for each of its calls to the engine in place of FTS5's. */
  both: { nowMs: number; withPeerMs: number; withoutEngineMs: number };
}

interface Report extends Pick<Peer, "seconds" | "cpuSeconds"> {
  hits: string[][];
  rounds: number[][];
  replayRounds: number[][];
}

/** Tantivy, through the package that `python` has. It is handed the wiki's passages, already parsed. */
export async function measurePeer(python: string, wiki: string, folder: string): Promise<Peer> {
  const [passages = "", index = "", queries = ""] = ["passages.jsonl", "index", "queries.json"].map((name) =>
    path.join(folder, name),
  );
  fs.mkdirSync(index, { recursive: true });
  await writePassages(wiki, passages);
  const traces = await traceSearches(wiki);
  const asked = QUESTIONS.map(({ question }, at) => ({ keywords: keywordsOf(question), calls: traces[at]?.calls }));
  fs.writeFileSync(queries, JSON.stringify(asked));

  const { stdout } = await timed([python, path.join(import.meta.dirname, "tantivy_peer.py"), passages, index, queries]);
  const { seconds, cpuSeconds, hits, rounds, replayRounds }: Report = JSON.parse(stdout);
  const replayMs = (at: number): number => median(replayRounds.map((times) => times[at] ?? 0));
  const both = {
    nowMs: median(traces.map(({ ms }) => ms)),
    withPeerMs: median(traces.map(({ ms, engineMs }, at) => ms - engineMs + replayMs(at))),
    withoutEngineMs: median(traces.map(({ ms, engineMs }) => ms - engineMs)),
  };
  return { seconds, cpuSeconds, bytes: walk(index).bytes, answers: answersOf(rounds, hits), both };
}

async function writePassages(wiki: string, file: string): Promise<void> {
  const store = Store.openExisting(wiki, "read");
  const snapshot = new Snapshot(store, store.versions.live()?.version ?? 0);
  const descriptor = fs.openSync(file, "w");
  for (const hash of new Set(Array.from(snapshot.sources(), (source) => source.hash))) {
    const [source] = snapshot.holders(hash);
    const lines = Array.from(
      store.documents.passages(hash),
      ({ title = "", headings, text }) =>
        `${JSON.stringify({ source, title: title.toWellFormed(), headings: headings.join(" ").toWellFormed(), body: text })}\n`,
    );
    fs.writeSync(descriptor, lines.join(""));
  }
  fs.closeSync(descriptor);
  await store.close();
}
