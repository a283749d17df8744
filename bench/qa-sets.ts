import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { build } from "../app/index.js";
import { type Question, readQuestions } from "../pipeline/evaluation/questions.js";

export interface QaSet {
  name: string;
  isTitled: boolean;
  wiki: string;
  /** Weights are fitted to the questions on odd lines. Those on even lines are held out. */
  tuning: Question[];
  heldOut: Question[];
}

/**
 * Builds a wiki for each subfolder of `folder` that has a `corpus.jsonl` of `{id, title, text}` and a
 * `questions.jsonl`: once with each document's title as its heading, and once without.
 */
export async function* builtQaSets(folder: string | undefined): AsyncGenerator<QaSet> {
  if (!folder) throw new Error("give the folder of question sets as an argument");
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "dreamwiki-bench-"));
  process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));
  const names = fs.readdirSync(folder).filter((name) => fs.existsSync(path.join(folder, name, "corpus.jsonl")));

  for (const isTitled of [true, false]) {
    for (const name of names.sort()) {
      const corpus = fs.mkdtempSync(path.join(scratch, "corpus-"));
      for (const line of fs
        .readFileSync(path.join(folder, name, "corpus.jsonl"), "utf8")
        .split("\n")
        .filter(Boolean)) {
        const { id, title, text } = JSON.parse(line);
        fs.writeFileSync(
          path.join(corpus, `${encodeURIComponent(id)}.md`),
          `${isTitled ? `# ${title}\n\n` : ""}${text}\n`,
        );
      }
      const wiki = `${corpus}-wiki`;
      await build({ corpus, wiki });
      const questions = readQuestions(path.join(folder, name, "questions.jsonl"));
      const half = (parity: number): Question[] => questions.filter((_, index) => index % 2 === parity);
      yield { name, isTitled, wiki, tuning: half(0), heldOut: half(1) };
    }
  }
}
