// Usage: npm run bench:meaning -- CORPUS QUESTIONS.jsonl. Prints the time that embeddings add to a build and to a query.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { build, openWiki } from "../dist/app/index.js";

const [corpus, questionsFile] = process.argv.slice(2);
if (!corpus || !questionsFile) throw new Error("give a corpus and a file of questions");
const lines = fs.readFileSync(questionsFile, "utf8").split("\n").filter(Boolean);
const questions: string[] = lines.map((line) => JSON.parse(line).question);

async function millisecondsOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function timesOf(corpus: string, embeddings: boolean): Promise<Record<string, number>> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "dreamwiki-bench-"));
  const built = await millisecondsOf(() => build({ corpus, wiki: folder, embeddings }));
  const wiki = await openWiki(folder);
  const times: number[] = [];
  for (const question of questions) times.push(await millisecondsOf(() => wiki.search(question)));
  await wiki.close();
  fs.rmSync(folder, { recursive: true });
  const [first = 0] = times;
  return { Build: built, "First query": first, "Median query": times.sort((a, b) => a - b)[times.length >> 1] ?? 0 };
}

const [without, embedded] = [await timesOf(corpus, false), await timesOf(corpus, true)];
for (const [name, plain] of Object.entries(without)) {
  const time = embedded[name] ?? 0;
  console.log(`| ${name} | ${plain.toFixed(0)} ms | ${time.toFixed(0)} ms | ${(time / plain).toFixed(1)}× |`);
}
