import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { build } from "../../dist/app/index.js";
import { Indexes } from "../../dist/search/index/indexes.js";
import { Searcher } from "../../dist/search/searcher.js";
import { Snapshot } from "../../dist/wiki/store/snapshot.js";
import { Store } from "../../dist/wiki/store/store.js";
import type { Measure } from "./measures.js";

export interface RankingQuestion {
  question: string;
  gold: string[];
  /** For the measure `spans`: the text that answers. */
  spans?: string[];
}

export interface RankingSet {
  name: string;
  measure: Measure;
  wiki: string;
  questions: RankingQuestion[];
}

function records<Row>(file: string): Row[] {
  return fs
    .readFileSync(file, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/**
 * The folder has a `questions.jsonl`, and a `set.json` that names its measure unless that is recall in five.
 * Its corpus is `work/NAME`, which is written out from its `corpus.jsonl` if it has one. Its wiki is kept beside that.
 */
async function builtSet(folder: string, work: string, embeds: boolean): Promise<RankingSet> {
  const name = path.basename(folder);
  const [corpus, wiki] = [path.join(work, name), path.join(work, `${name}-wiki`)];
  const inSet = (file: string): string => path.join(folder, file);
  const isByPath = fs.existsSync(inSet("set.json"));
  if (!fs.existsSync(corpus)) {
    if (!fs.existsSync(inSet("corpus.jsonl")))
      throw new Error(`check the repository that ${inSet("set.json")} names out at ${corpus}`);
    for (const { id, path: file = `${id}.md`, title, text } of records<Record<string, string | undefined>>(
      inSet("corpus.jsonl"),
    )) {
      fs.mkdirSync(path.dirname(path.join(corpus, file)), { recursive: true });
      fs.writeFileSync(path.join(corpus, file), title === undefined ? `${text}` : `# ${title}\n\n${text}\n`);
    }
  }
  const { warnings } = await build({ corpus, wiki, embeddings: embeds });
  for (const warning of warnings) console.error(`${name}: ${warning}`);
  const questions = records<RankingQuestion>(inSet("questions.jsonl"));
  return isByPath
    ? { name, wiki, questions, measure: JSON.parse(fs.readFileSync(inSet("set.json"), "utf8")).measure }
    : {
        name,
        wiki,
        questions: questions.map((it) => ({ ...it, gold: it.gold.map((id) => `${id}.md`) })),
        measure: "recall5",
      };
}

interface Asked {
  sets: RankingSet[];
  /** The first of them. */
  fitted: RankingSet[];
  writes: boolean;
  embeds: boolean;
  holdsOut: boolean;
}

/** Builds the sets that the command line names. No weight is fitted to one that follows `--only-score`. */
export async function setsOfCommandLine(): Promise<Asked> {
  const options = {
    work: { type: "string" },
    "only-score": { type: "string", multiple: true },
    write: { type: "boolean", default: false },
    "held-out": { type: "boolean", default: false },
    embeddings: { type: "boolean", default: false },
  } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (!values.work || positionals.length === 0) throw new Error("give --work DIR and the folders of the sets");
  const sets: RankingSet[] = [];
  for (const folder of [...positionals, ...(values["only-score"] ?? [])])
    sets.push(await builtSet(folder, values.work, values.embeddings));
  return {
    sets,
    fitted: sets.slice(0, positionals.length),
    writes: values.write,
    embeds: values.embeddings,
    holdsOut: values["held-out"],
  };
}

export async function withSearcher<Result>({ wiki }: RankingSet, use: (searcher: Searcher) => Result): Promise<Result> {
  const [store, indexes] = [Store.openExisting(wiki), new Indexes(wiki)];
  try {
    return use(new Searcher(new Snapshot(store, store.versions.live()?.version ?? 0), indexes, () => false));
  } finally {
    indexes.close();
    await store.close();
  }
}

export function printRow<Column>(label: string, columns: Column[], cell: (column: Column) => string): void {
  console.log(`| ${[label, ...columns.map(cell)].join(" | ")} |`);
}
