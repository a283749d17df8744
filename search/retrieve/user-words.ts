import fs from "node:fs";
import path from "node:path";
import { GlobList } from "../../corpus-adapters/scan/globs.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { PLAIN_FILE_NAME, SETTINGS_FILE, settingsText, textOf } from "../../wiki/folder/files.js";

/** What the user has told search about their corpus. It is read for each query, so a change needs no build. */
export interface UserWords {
  /** Each group's members stand for one another. */
  synonyms: string[][];
  /** How many times its usual worth a source has. */
  weightOf(source: string): number;
  usesMeaning: boolean;
  /** Why they could not be read. */
  problem?: string;
}

export const NO_USER_WORDS: UserWords = { synonyms: [], weightOf: () => 1, usesMeaning: false };

/** A slip in a file that people edit must not stop a server that is running, so it is told and not thrown. */
export function readUserWords(wikiFolder: string): UserWords {
  try {
    return wordsInSettings(wikiFolder);
  } catch (error) {
    if (!(error instanceof DreamwikiError)) throw error;
    return {
      ...NO_USER_WORDS,
      problem: `No synonyms, weights or embeddings were used: ${error.message.replaceAll(wikiFolder + path.sep, "")}.`,
    };
  }
}

function wordsInSettings(wikiFolder: string): UserWords {
  const { file, weights, usesMeaning } = readSettings(wikiFolder);
  const globs = weights.map(([glob, weight]) => ({ list: new GlobList([glob]), weight }));
  return {
    synonyms: file === undefined ? [] : readSynonyms(wikiFolder, file),
    usesMeaning,
    weightOf: (source) =>
      globs.findLast(({ list }) => list.verdict([source, source.replace(/#[^/]*$/, "")], false))?.weight ?? 1,
  };
}

function readSynonyms(wikiFolder: string, name: string): string[][] {
  const file = path.join(wikiFolder, name);
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new DreamwikiError(`the file of synonyms, ${name}, is not in the wiki's folder`);
  const text = textOf(file);
  if (/[\0\ufffd]/.test(text)) throw new DreamwikiError(`the file of synonyms, ${name}, must be saved as UTF-8`);
  return parseSynonyms(text);
}

/** The schema's library would take longer to load than a search takes to run, so these are checked here. */
function readSettings(wikiFolder: string): {
  file: string | undefined;
  weights: [glob: string, weight: number][];
  usesMeaning: boolean;
} {
  let settings: { synonyms?: unknown; weights?: object; embeddings?: unknown } | null;
  try {
    settings = JSON.parse(settingsText(wikiFolder) ?? "{}");
  } catch {
    throw new DreamwikiError(`${SETTINGS_FILE} is not valid JSON`);
  }
  const [file, weights] = [settings?.synonyms, Object.entries(settings?.weights ?? {})];
  if (file !== undefined && (typeof file !== "string" || !PLAIN_FILE_NAME.test(file)))
    throw new DreamwikiError("synonyms must be the name of a file in the wiki's folder");
  if (!weights.every(([, weight]) => typeof weight === "number" && weight > 0))
    throw new DreamwikiError("each of weights must be a number above 0");
  return { file, weights, usesMeaning: Boolean(settings?.embeddings) };
}

/** A group on each line, parted as a person or a spreadsheet would part it. */
export function parseSynonyms(text: string): string[][] {
  return text
    .split(/[\r\n]+/)
    .filter((line) => !/^\W*#(?!\w)/.test(line))
    .map((line) =>
      line
        .split(/=>|[,;\t=|，、；]/)
        .map((name) => name.replace(/^[\s"\ufeff]+|[\s"]+$/g, ""))
        .filter(Boolean),
    )
    .filter(({ length }) => length > 1);
}
