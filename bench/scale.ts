/**
 * Measures a build, refreshes and searches against a bare index. Linux only. The wiki goes into the temporary folder.
 *
 *   npm run bench:scale -- CORPUS [--one-in N] [--peer PYTHON] [--keep FOLDER]
 */
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { DatabaseSync } from "@photostructure/sqlite";
import { openWiki } from "../dist/app/index.js";
import { changeSomeFiles, linkSample, revise, walk } from "./scale/corpus.js";
import { type Load, underLoad } from "./scale/load.js";
import { measurePeer } from "./scale/peer.js";
import { DREAMWIKI, median, script, type Timing, timed } from "./scale/processes.js";
import { type Answers, askInTurn, baselineEngine, LABELLED, ROUNDS, wikiEngine } from "./scale/queries.js";

const QUIET_LOAD_MS = 15_000;

const text = { type: "string" } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { "one-in": { ...text, default: "1" }, peer: text, keep: text },
});
if (!positionals[0]) throw new Error("give the corpus as an argument; bench/large-corpus.sh makes one");
const original = path.resolve(positionals[0]);
const scratch = values.keep ?? fs.mkdtempSync(path.join(os.tmpdir(), "dreamwiki-bench-"));
const copies = fs.mkdtempSync(`${original}-bench-`);
process.on("exit", () => {
  for (const folder of values.keep ? [] : [scratch, copies]) fs.rmSync(folder, { recursive: true, force: true });
});
const corpus = path.join(copies, path.basename(original));
const [wiki, baselineFile] = [path.join(scratch, "wiki"), path.join(scratch, "baseline.sqlite")];
let nights = 0;

const row = (...cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);
const shown = (amount: number, unit: string): string => `${Number(amount.toPrecision(3)).toLocaleString("en")} ${unit}`;
const compare = (measure: string, ours: number, theirs: number, unit: string): void =>
  row(measure, shown(ours, unit), shown(theirs, unit), `${(ours / theirs).toPrecision(3)}×`);
const stagesOf = ({ stages }: Timing): string =>
  Object.entries(stages)
    .map(([stage, seconds]) => `${stage.toLowerCase()} ${shown(seconds, "s")}`)
    .join(", ");
const refresh = (...flags: string[]): Promise<Timing> => timed([...DREAMWIKI, "refresh", "--wiki", wiki, ...flags]);

fs.mkdirSync(scratch, { recursive: true });
linkSample(original, corpus, Number(values["one-in"]));
const { files, bytes } = walk(corpus);
console.log(`Node ${process.version}, ${os.availableParallelism()} cores of ${os.cpus()[0]?.model}`);
console.log(`${files.toLocaleString("en")} files, ${shown(bytes / 1e9, "GB")}\n`);
row("Measure", "dreamwiki", "Against", "Ratio");
row("---", "---", "---", "---");
const build = await measureBuild();
const search = await measureSearch();
if (values.peer) await comparePeer(values.peer);
await measureRefreshes();
await measureLoad();

async function measureBuild(): Promise<Timing> {
  const baseline = await timed([...script("baseline.ts"), corpus, baselineFile]);
  const ours = await timed([...DREAMWIKI, "build", corpus, "--wiki", wiki]);
  compare("Whole build, against the baseline", ours.seconds, baseline.seconds, "s");
  row("Its stages", stagesOf(ours), "", "");
  compare("Peak memory, against the baseline", ours.peakMb, baseline.peakMb, "MB");
  compare("Store, against the corpus", walk(path.join(wiki, ".dreamwiki")).bytes / 1e6, bytes / 1e6, "MB");
  row("Files", await coverage(), "", "");
  const { inputTokens, corpusTokens } = JSON.parse((await refresh("--dry-run", "--json")).stdout);
  compare("Model tokens that a dry run plans, against the corpus's", inputTokens / 1e6, corpusTokens / 1e6, "million");
  return ours;
}

async function coverage(): Promise<string> {
  const opened = openWiki(wiki);
  const [sources, skipped] = [new Set(opened.sources()), new Set(opened.status().skipped.map((it) => it.path))];
  // An archive or a file of records is indexed under the ids of its parts.
  const containers = new Set([...sources, ...skipped].map((id) => id.split("#")[0]));
  const { pages } = opened.status();
  await opened.close();
  const indexed = new DatabaseSync(baselineFile)
    .prepare("SELECT path FROM files")
    .all()
    .map((row): string => row.path);
  const lacking = indexed.filter((id) => !sources.has(id));
  const unreported = lacking.filter((id) => !skipped.has(id) && !containers.has(id));
  const reported = lacking.filter((id) => skipped.has(id));
  return `${sources.size} sources and ${pages} pages; of the baseline's ${indexed.length} files, ${reported.length} reported as skipped and ${unreported.length} missing`;
}

/** Returns what `--mode search` did. */
async function measureSearch(): Promise<Answers> {
  const engines = [baselineEngine(baselineFile), wikiEngine(wiki, "search"), wikiEngine(wiki, "both")];
  const [baseline, plain, both] = (await askInTurn(engines)) as [Answers, Answers, Answers];
  compareAnswers("`search`", "the baseline", plain, baseline);
  compareAnswers("`both`", "the baseline", both, baseline);
  return plain;
}

function compareAnswers(label: string, rival: string, ours: Answers, theirs: Answers): void {
  compare(`${label}, median, against ${rival}`, ours.medianMs, theirs.medianMs, "ms");
  compare(`${label}, 95th percentile`, ours.p95Ms, theirs.p95Ms, "ms");
  row(
    `${label}, right document in the first five`,
    ...[ours, theirs].map(({ right }) => `${right} of ${LABELLED}`),
    "",
  );
}

async function comparePeer(python: string): Promise<void> {
  const folder = path.join(scratch, "peer");
  const { seconds, cpuSeconds, bytes: indexBytes, answers, both } = await measurePeer(python, wiki, folder);
  fs.rmSync(folder, { recursive: true });
  compare("Whole build, against Tantivy's indexing", build.seconds, seconds, "s");
  row("Tantivy's processor time, and its index", "", `${shown(cpuSeconds, "s")}, ${shown(indexBytes / 1e6, "MB")}`, "");
  compareAnswers("`search`", "Tantivy", search, answers);
  compare("`both`, median, against itself with Tantivy's times for its engine", both.nowMs, both.withPeerMs, "ms");
  compare("The same, with an engine that took no time", both.nowMs, both.withoutEngineMs, "ms");
}

async function measureRefreshes(): Promise<void> {
  const after = async (change: () => void): Promise<Timing> => {
    const runs: Timing[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      change();
      runs.push(await refresh());
    }
    return runs.find(({ seconds }) => seconds === median(runs.map((run) => run.seconds))) as Timing;
  };
  const opened = openWiki(wiki);
  const cited = opened.pages().find(({ type, citations }) => type === "topic" && citations.length > 0)?.citations[0];
  await opened.close();
  const idle = await after(() => {});
  const oneFile = await after(() => revise(path.join(corpus, cited?.source ?? ""), ++nights));
  compare("Refresh with one cited file changed, against an idle one", oneFile.seconds, idle.seconds, "s");
  const night = await after(() => changeSomeFiles(corpus, ++nights));
  compare("Refresh with 1% of files changed, against a whole build", night.seconds, build.seconds, "s");
  row("Its stages", stagesOf(night), "", "");
}

async function measureLoad(): Promise<void> {
  const threads = [os.availableParallelism(), 1];
  for (const isQuiet of [true, false]) {
    const runs = threads.map((): Load[] => []);
    for (let round = 0; round < (isQuiet ? ROUNDS : 1); round++) {
      for (const [at, count] of threads.entries()) {
        if (!isQuiet) changeSomeFiles(corpus, ++nights);
        runs[at]?.push(await underLoad(wiki, count, isQuiet ? () => sleep(QUIET_LOAD_MS) : refresh));
      }
    }
    const [pool = [], single = []] = runs;
    const of = (loads: Load[], measure: keyof Load): number => median(loads.map((load) => load[measure]));
    const label = `50 clients${isQuiet ? "" : " during a refresh"}`;
    compare(`${label}, against one thread`, of(pool, "searchesPerSecond"), of(single, "searchesPerSecond"), "a second");
    compare("A page read meanwhile, median, against a search", of(pool, "readMs"), of(pool, "searchMs"), "ms");
    const errors = runs.flat().reduce((sum, load) => sum + load.errors, 0);
    const worst = `${shown(of(pool, "slowestReadMs"), "ms")}, ${shown(of(pool, "peakMb"), "MB")}, ${errors} errors`;
    row("The slowest read, the server's memory, and errors", worst, "", "");
  }
}
