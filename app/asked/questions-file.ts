import fs from "node:fs";
import path from "node:path";
import { whyTooCostly } from "../../pipeline/evaluation/questions.js";
import { isWithin } from "../../pipeline/options/settings.js";
import { recordedSettings } from "../../pipeline/run/open-run.js";
import { DreamwikiError } from "../../wiki/errors.js";
import type { AskedQuestion } from "./summary.js";

export interface Destination {
  file: string;
  /** Whether it may take the place of a file that is there, which someone may have worked on. */
  replaces: boolean;
}

/** Writes the questions as `eval` and `dream --questions` take them, and returns how many. */
export function writeQuestionsFile(wiki: string, { file, replaces }: Destination, questions: AskedQuestion[]): number {
  assertOutOfWiki(file, path.resolve(wiki));
  if (fs.statSync(file, { throwIfNoEntry: false })?.isDirectory())
    throw new DreamwikiError(`${file} is a folder; name a file`);
  const lines = questions.filter(({ question }) => !whyTooCostly(question)).map(lineFor);
  if (!replaces && fs.existsSync(file)) throw new DreamwikiError(`${file} exists; pass --force to replace it`);
  fs.writeFileSync(file, lines.join(""), { mode: 0o600 });
  return lines.length;
}

/** The wiki's folder is committed, and a file in the corpus would be indexed, quoted, and found as the answer to itself. */
function assertOutOfWiki(file: string, wikiFolder: string): void {
  const { roots } = recordedSettings(wikiFolder);
  const folder = path.dirname(path.resolve(file));
  if (!fs.existsSync(folder)) throw new DreamwikiError(`the folder ${folder} does not exist`);
  const holder = [wikiFolder, ...roots.map((root) => path.resolve(wikiFolder, root.path))].find(
    (taken) => fs.existsSync(taken) && isWithin(fs.realpathSync(folder), fs.realpathSync(taken)),
  );
  if (holder)
    throw new DreamwikiError(`questions must not get into the wiki or its corpus; write them outside ${holder}`);
}

function lineFor({ question, gold, answer, coverage, isMissed, times, lastAsked }: AskedQuestion): string {
  const known = { ...(gold.length > 0 && { gold }), ...(answer !== null && { answer }) };
  // One that was covered and did not help would pass on its verdict, so it is left with nothing to be scored on.
  const isScoredOnVerdict = Object.keys(known).length === 0 && !(isMissed && coverage === "covered");
  return `${JSON.stringify({ question, ...known, ...(isScoredOnVerdict && { coverage: "covered" }), times, lastAsked })}\n`;
}
