import fs from "node:fs";
import path from "node:path";
import { GENERIC_FOLDER } from "../agents/extractive/wording.js";
import type { CorpusRoot } from "../corpus-adapters/scan.js";
import { DreamwikiError } from "../wiki/errors.js";
import { parseSettings, readSettings, type Settings } from "../wiki/settings.js";

/** The choices that shape a wiki. Each is recorded in `dreamwiki.json`, and holds for later builds until changed. */
export interface BuildChoices {
  /** A folder or file, or several by name. A named root's sources have ids that start with `NAME/`. */
  corpus: string | Record<string, string>;
  /** By default, the name of the corpus's folder. */
  title?: string;
  /** Globs: only matching files are read. */
  include?: string[];
  /** Globs: matching files and folders are left out. */
  exclude?: string[];
  maxPages?: number;
  /** The wiki's greatest size, as a percentage of the corpus's text. By default 25. */
  maxSizePercent?: number;
}

export const ROOT_NAME = /^[\p{L}\p{N}][\p{L}\p{N}._-]*$/u;

/** Checks the corpus's roots, and lays the given choices over the recorded ones. Changes nothing. */
export function resolveSettings(
  wikiFolder: string,
  choices: BuildChoices,
): { roots: CorpusRoot[]; settings: Settings; warnings: string[] } {
  const { corpus } = choices;
  const given = typeof corpus === "string" ? [[undefined, corpus] as const] : Object.entries(corpus);
  if (given.length === 0) throw new DreamwikiError("no corpus was given");
  const roots = given.map(([name, root]) => checkedRoot(name, root, wikiFolder));

  const recordedRoots = roots.map(({ name, path: root }) => ({ name, path: pathToRecord(root, wikiFolder) }));
  const recorded = readSettings(wikiFolder);
  const title = roots.map(titleOf).join(", ");
  const formerRoots =
    recorded?.roots.map(({ name, path: root }) => ({ name, path: path.resolve(wikiFolder, root) })) ?? roots;
  const isOtherCorpus = formerRoots.map(titleOf).join(", ") !== title;
  const values = {
    title: choices.title ?? (isOtherCorpus ? undefined : recorded?.title) ?? title,
    roots: recordedRoots,
    include: choices.include ?? recorded?.include,
    exclude: choices.exclude ?? recorded?.exclude,
    maxSizePercent: choices.maxSizePercent ?? recorded?.maxSizePercent,
    models: recorded?.models,
    prices: recorded?.prices,
    maxPages: choices.maxPages ?? recorded?.maxPages,
  };
  const settings = parseSettings(values, "invalid option");
  const lifted = recorded?.exclude.filter((glob) => !settings.exclude.includes(glob)) ?? [];
  const warnings = [
    isOtherCorpus &&
      `This wiki was built from ${formerRoots.map((root) => root.path).join(", ")}; the new corpus has replaced that one.`,
    lifted.length > 0 && `No longer excluded, since --exclude replaces the recorded globs: ${lifted.join(" ")}`,
  ];
  return { roots, settings, warnings: warnings.filter((warning) => warning !== false) };
}

function checkedRoot(name: string | undefined, given: string, wikiFolder: string): CorpusRoot {
  if (name !== undefined && !ROOT_NAME.test(name)) {
    throw new DreamwikiError(`"${name}" cannot name a root; use letters, digits, dots, hyphens and underscores`);
  }
  if (!fs.existsSync(given)) throw new DreamwikiError(`the corpus ${given} does not exist`);
  if (fs.existsSync(wikiFolder) && isWithin(fs.realpathSync(given), fs.realpathSync(wikiFolder))) {
    throw new DreamwikiError(`the corpus ${given} lies within the wiki's own folder; pass another folder as --wiki`);
  }
  return { name, path: path.resolve(given) };
}

/** Within one project the path is relative, so that the project can be moved or cloned with its wiki. */
function pathToRecord(root: string, wikiFolder: string): string {
  const isOneProject = isWithin(root, process.cwd()) && isWithin(wikiFolder, process.cwd());
  return isOneProject ? path.relative(wikiFolder, root).replaceAll(path.sep, "/") : root;
}

function isWithin(inner: string, outer: string): boolean {
  const relative = path.relative(outer, inner);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

/** The last folder that says something: `electron` for `electron/docs/v2`. */
function titleOf({ name, path: root }: CorpusRoot): string {
  const folders = root.split(path.sep).filter(Boolean);
  return name ?? folders.slice(-3).findLast((folder) => !GENERIC_FOLDER.test(folder)) ?? folders.at(-1) ?? "Wiki";
}
