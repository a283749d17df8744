import fs from "node:fs";
import path from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { openWiki } from "../../dist/app/index.js";
import { isStopTerm } from "../../dist/wiki/text/stop-words.js";
import { termsOf } from "../../dist/wiki/text/terms.js";
import { median, percentile } from "./processes.js";

/** Model-written. `rightPath` is a pattern for the documents that answer the question, chosen before it was first asked. */
export const QUESTIONS: { question: string; rightPath?: string }[] = fs
  .readFileSync(path.join(import.meta.dirname, "questions.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

export const ROUNDS = 3;
export const LABELLED = QUESTIONS.filter(({ rightPath }) => rightPath).length;

export interface Answers {
  medianMs: number;
  p95Ms: number;
  /** How many of the labelled questions had a right document among their first five hits. */
  right: number;
}

/** Opens a search for ten hits, which remembers nothing of an earlier one. */
type Engine = () => { search(question: string): string[]; close(): unknown };

/** The engines take turns, so that a slow minute of the machine's falls on all. The first round only warms the disk cache. */
export async function askInTurn(engines: Engine[]): Promise<Answers[]> {
  const trials = engines.map((open) => ({ open, rounds: [] as number[][], hits: [] as string[][] }));
  for (let round = 0; round <= ROUNDS; round++) {
    for (const { open, rounds, hits } of trials) {
      const engine = open();
      const times = QUESTIONS.map(({ question }, at) => {
        const start = performance.now();
        hits[at] = engine.search(question);
        return performance.now() - start;
      });
      if (round > 0) rounds.push(times);
      await engine.close();
    }
  }
  return trials.map(({ rounds, hits }) => answersOf(rounds, hits));
}

/** `rounds` and `hits` have an entry for each question. */
export function answersOf(rounds: number[][], hits: string[][]): Answers {
  const right = QUESTIONS.filter(
    ({ rightPath }, at) => rightPath && hits[at]?.slice(0, 5).some((hit) => new RegExp(rightPath).test(hit)),
  );
  return {
    medianMs: median(rounds.map(median)),
    p95Ms: median(rounds.map((times) => percentile(times, 0.95))),
    right: right.length,
  };
}

export function baselineEngine(file: string): Engine {
  return () => {
    const database = new DatabaseSync(file, { readOnly: true });
    database.exec("PRAGMA cache_size = -256000");
    const best = database.prepare(
      "SELECT path FROM (SELECT rowid AS id FROM texts WHERE texts MATCH ? ORDER BY bm25(texts) LIMIT 10) JOIN files ON files.rowid = id",
    );
    const search = (question: string): string[] => {
      const quoted = keywordsOf(question).map((word) => `"${word}"`);
      return best.all(quoted.join(" OR ")).map((row) => row.path);
    };
    return { search, close: () => database.close() };
  };
}

export function wikiEngine(folder: string, mode: "search" | "both"): Engine {
  return () => {
    const wiki = openWiki(folder, { recordsUse: false });
    return {
      search: (question) => wiki.search(question, { mode }).passages.map(({ source }) => source),
      close: () => wiki.close(),
    };
  };
}

export function keywordsOf(question: string): string[] {
  return (question.match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !termsOf(word).every(isStopTerm));
}
