// Usage: npm run bench:nights -- FOLDER [NIGHTS]. Edits, adds, moves and deletes files in a copy of a folder of Markdown, night after night.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { build, openWiki, refresh } from "../app/index.js";
import { filesUnder, walk } from "./scale/corpus.js";
import { percentile } from "./scale/processes.js";

const [folder, nights = "100"] = process.argv.slice(2);
if (!folder) throw new Error("give a folder of Markdown files as an argument");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "dreamwiki-bench-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));
const [corpus, wiki] = [path.join(scratch, "corpus"), path.join(scratch, "wiki")];
fs.cpSync(folder, corpus, { recursive: true, dereference: true });

const EDITS_PER_NIGHT = 6;
const NIGHTS_PER_ROW = 20;
let seed = 1;

const buildSeconds = await secondsFor(() => build({ corpus, wiki }));
const builtBytes = storeBytes();
let logged = await logBytes();
console.log(`A build takes ${buildSeconds.toFixed(1)} s, and its store ${(builtBytes / 1e6).toFixed(1)} MB.\n`);
console.log(
  "| Nights | Median refresh, against a build | Store, against a build's | Log, a night | Top ten shared with a fresh build |",
);
console.log("| --- | --- | --- | --- | --- |");
for (let first = 1; first <= Number(nights); first += NIGHTS_PER_ROW) {
  const times: number[] = [];
  for (let night = first; night < first + NIGHTS_PER_ROW; night++) {
    changeFiles(night);
    times.push(await secondsFor(() => refresh({ wiki })));
  }
  const before = logged;
  logged = await logBytes();
  const cells = [
    `${first}–${first + NIGHTS_PER_ROW - 1}`,
    `${(percentile(times, 0.5) / buildSeconds).toFixed(2)}×`,
    `${(storeBytes() / builtBytes).toFixed(2)}×`,
    `${((logged - before) / NIGHTS_PER_ROW / 1000).toFixed(1)} KB`,
    `${(100 * (await agreementWithFreshBuild())).toFixed(1)}%`,
  ];
  console.log(`| ${cells.join(" | ")} |`);
}

function pick<Item>(items: Item[]): Item {
  seed = (seed * 48_271) % 2_147_483_647;
  return items[seed % items.length] as Item;
}

/** Paragraphs trade places between files, so that the corpus keeps its size and its kind of text. */
function changeFiles(night: number): void {
  const anyFile = (): string =>
    path.join(corpus, pick([...filesUnder(corpus)].filter((id) => id.endsWith(".md")).sort()));
  const paragraphsOf = (file: string): string[] => fs.readFileSync(file, "utf8").split("\n\n");
  const edit = (file: string): string => {
    const own = paragraphsOf(file);
    return own.with(pick([...own.keys()]), pick(paragraphsOf(anyFile()))).join("\n\n");
  };
  for (const file of Array.from({ length: EDITS_PER_NIGHT }, anyFile)) fs.writeFileSync(file, edit(file));
  const [moved, replaced] = [anyFile(), anyFile()];
  fs.writeFileSync(path.join(path.dirname(replaced), `new-${night}.md`), edit(replaced));
  fs.renameSync(moved, path.join(path.dirname(moved), `moved-${night}.md`));
  fs.rmSync(replaced, { force: true });
}

async function agreementWithFreshBuild(): Promise<number> {
  const freshFolder = fs.mkdtempSync(path.join(scratch, "fresh-"));
  await build({ corpus, wiki: freshFolder });
  const [aged, fresh] = [openWiki(wiki, { recordsUse: false }), openWiki(freshFolder)];
  const problems = aged.check();
  if (problems.length > 0) throw new Error(`check found damage: ${JSON.stringify(problems)}`);
  let [shared, total] = [0, 0];
  for (const { title } of fresh.pages()) {
    const [ours = [], theirs = []] = [aged, fresh].map((it) =>
      it
        .search(title, { mode: "search", maxTokens: 20_000 })
        .passages.map(({ source, startLine }) => `${source}:${startLine}`),
    );
    shared += theirs.filter((hit) => ours.includes(hit)).length;
    total += theirs.length;
  }
  await Promise.all([aged.close(), fresh.close()]);
  return shared / total;
}

async function logBytes(): Promise<number> {
  const opened = openWiki(wiki);
  const bytes = JSON.stringify([...opened.log()]).length;
  await opened.close();
  return bytes;
}

function storeBytes(): number {
  return walk(path.join(wiki, ".dreamwiki")).bytes;
}

async function secondsFor(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}
