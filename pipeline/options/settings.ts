import fs from "node:fs";
import path from "node:path";
import { DEFAULT_LIMITS, type Limits, type ReadingOptions } from "../../corpus-adapters/reading-options.js";
import type { CorpusRoot } from "../../corpus-adapters/scan.js";
import { GENERIC_FOLDER } from "../../graph/names/wording.js";
import { DEFAULT_MODEL, isFolderName } from "../../search/meaning/model.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { parseSettings, readSettings, type Settings } from "../../wiki/folder/settings.js";
import { withoutLogin } from "../../wiki/folder/url-template.js";
import { exclusionsAfter, purgedUnder } from "./exclusions.js";

/** A folder or file, or several by name. A named root's sources have ids that start with `NAME/`. */
export type Corpus = string | Record<string, string>;

/** The choices that shape a wiki. Each is recorded in `dreamwiki.json`, and holds for later builds until changed. */
export interface BuildChoices {
  /** By default, the name of the corpus's folder. */
  title?: string;
  /** Globs: only matching files are read. */
  include?: string[];
  /** Globs: matching files and folders are left out. They are added to the recorded ones. */
  exclude?: string[];
  /** Recorded exclusions to lift. */
  unexclude?: string[];
  /** What the wiki is for, in plain words. An empty string removes them. */
  instructions?: string;
  /** Give each document a page of its own. */
  sourcePages?: boolean;
  maxPages?: number;
  /** The wiki's greatest size, as a percentage of the corpus's text. By default 25. */
  maxSizePercent?: number;
  /** How many versions to keep when old ones are pruned. By default 10. */
  keepVersions?: number;
  /** For how many days `serve` and `mcp` keep questions and feedback. By default 0, which keeps none. */
  keepQuestionsDays?: number;
  /** By a root's name, or `""` for an unnamed one: the URL of its files, with placeholders such as `{path}` or `{page}`. */
  sourceUrls?: Record<string, string>;
  /** Also search by meaning, with this model or, for `true`, the recorded or the default one. */
  embeddings?: string | boolean;
  limits?: Partial<Limits>;
  /** The fields of a JSON Lines record that hold its id, title and text. */
  recordFields?: ReadingOptions["recordFields"];
  /** Have Tesseract read scans and images, in these languages, such as `eng+deu`. `true` is English. */
  ocr?: string | boolean;
  /** Have LibreOffice convert what cannot be read otherwise, such as `.ppt`. */
  libreOffice?: boolean;
  /** Read `.env` files, private keys and the like too, and mask no credentials. */
  readSecrets?: boolean;
  /** Modules whose default export is an adapter of your own. They run code, so every run must name them. */
  adapters?: string[];
  /** Go on although a root has vanished or lost most of its files. It is not recorded. */
  allowRemovals?: boolean;
  /** Go on although the corpus has little in common with the one that the wiki was built from. It is not recorded. */
  replaceCorpus?: boolean;
}

/** What to read and what to make of it, with every choice settled. Nothing past this point looks at an option. */
export interface ResolvedCorpus {
  roots: CorpusRoot[];
  settings: Settings;
  reading: ReadingOptions;
  /** Far fewer files than last time are no cause for alarm: the user has said so, or has asked for other files. */
  mayShrink: boolean;
  /** Where the wiki was built from, if that was elsewhere. The corpus must then be the same one, or `replacesCorpus`. */
  formerRoots?: CorpusRoot[];
  replacesCorpus: boolean;
  /** The instructions come from this run's options, and not from the settings' file. */
  givesInstructions: boolean;
  /** The same for the choice of an embedding model, or of none. */
  givesEmbeddings: boolean;
  /** The globs that this corpus has not been held to before. */
  freshGlobs: string[];
  warnings: string[];
}

const ROOT_NAME = /^[\p{L}\p{N}][\p{L}\p{N}._-]*$/u;

/** For a build: `corpus` replaces the recorded roots. Changes nothing. */
export function resolveBuild(wikiFolder: string, corpus: Corpus, choices: BuildChoices): ResolvedCorpus {
  const recorded = readSettings(wikiFolder);
  const roots = rootsOf(corpus);
  const formerRoots = recorded ? recordedRoots(recorded, wikiFolder) : roots;
  const isRenamed = titleOf(formerRoots) !== titleOf(roots);
  const title = choices.title ?? (isRenamed ? undefined : recorded?.title) ?? titleOf(roots);
  const resolved = resolve(wikiFolder, roots, recorded, { ...choices, title });
  if (!isRenamed) return resolved;
  // A corpus from elsewhere is compared with the old one. A part of the old one is not, and may be a slip.
  const replaced = `This wiki was built from ${formerRoots.map((root) => root.path).join(", ")}; the new corpus has replaced that one.`;
  return {
    ...resolved,
    mayShrink: true,
    warnings: [...(resolved.formerRoots ? [] : [replaced]), ...resolved.warnings],
  };
}

/** For a refresh: `moved` says where some of the recorded roots are now. Changes nothing. */
export function resolveRefresh(wikiFolder: string, moved: Corpus | undefined, choices: BuildChoices): ResolvedCorpus {
  const recorded = readSettings(wikiFolder);
  if (!recorded)
    throw new DreamwikiError(`no wiki has been built in ${wikiFolder}; run "dreamwiki build CORPUS", or pass --wiki`);
  const roots = recordedRoots(recorded, wikiFolder);
  for (const { name, path: now } of moved === undefined ? [] : rootsOf(moved)) {
    const root = roots.find((it) => it.name === name || (name === undefined && roots.length === 1));
    if (!root)
      throw new DreamwikiError(
        `the wiki's roots are ${roots.map((it) => it.name ?? "unnamed").join(", ")}; say which has moved as NAME=PATH`,
      );
    root.path = now;
  }
  const missing = roots.find((root) => !fs.existsSync(root.path));
  if (missing && !choices.allowRemovals) {
    throw new DreamwikiError(
      `the corpus ${missing.path} does not exist; pass --corpus if it has moved${roots.length > 1 ? ", or --allow-removals if it is gone for good" : ""}`,
    );
  }
  return resolve(wikiFolder, roots, recorded, choices);
}

function resolve(
  wikiFolder: string,
  roots: CorpusRoot[],
  recorded: Settings | undefined,
  choices: BuildChoices,
): ResolvedCorpus {
  for (const root of roots)
    if (!choices.allowRemovals || fs.existsSync(root.path) || !recorded) assertRoot(root, wikiFolder);
  const { title, include, sourcePages, maxPages, maxSizePercent, keepVersions, readSecrets } = choices;
  const adapters = adapterModules(choices.adapters ?? [], recorded);
  const sourceUrls = Object.entries(overlaid(recorded?.sourceUrls, choices.sourceUrls) ?? {});
  const formerRoots = recorded ? recordedRoots(recorded, wikiFolder) : roots;
  const given = {
    ...(recorded && purgedUnder(roots, formerRoots, recorded)),
    title,
    sourcePages,
    instructions: choices.instructions?.trim(),
    include,
    exclude: exclusionsAfter(recorded?.exclude ?? [], choices.exclude, choices.unexclude),
    maxPages,
    maxSizePercent,
    keepVersions,
    keepQuestionsDays: choices.keepQuestionsDays,
    readSecrets,
    ocr: choices.ocr === true ? recorded?.ocr || "eng" : choices.ocr,
    libreOffice: choices.libreOffice,
    roots: roots.map((root) => ({ name: root.name, path: pathToRecord(root, recorded, wikiFolder) })),
    sourceUrls:
      sourceUrls.length > 0
        ? Object.fromEntries(sourceUrls.map(([name, url]) => [name, withoutLogin(url)]))
        : undefined,
    limits: overlaid(recorded?.limits, choices.limits),
    recordFields: overlaid(recorded?.recordFields, choices.recordFields),
    adapters: adapters.length > 0 ? adapters.map((file) => path.basename(file)) : undefined,
  };
  const embeddings = embeddingsAfter(recorded?.embeddings, choices.embeddings);
  const settings = parseSettings({ ...overlaid<object>(recorded, given), embeddings }, "invalid option");
  const stray = Object.keys(choices.sourceUrls ?? {}).find((name) => !roots.some((root) => (root.name ?? "") === name));
  if (stray !== undefined)
    throw new DreamwikiError(
      `--source-url must name one of the roots, as NAME=URL${stray && `; none is called ${stray}`}`,
    );
  const isElsewhere = !roots.some((root) =>
    formerRoots.some((former) => isWithin(root.path, former.path) || isWithin(former.path, root.path)),
  );
  const selectsAnew =
    String([settings.include, "", settings.exclude]) !== String([recorded?.include, "", recorded?.exclude]);
  return {
    roots,
    settings,
    reading: {
      limits: { ...DEFAULT_LIMITS, ...settings.limits },
      recordFields: settings.recordFields ?? {},
      encodings: settings.encodings,
      ocr: settings.ocr || undefined,
      libreOffice: settings.libreOffice || undefined,
      adapters,
      readsSecrets: settings.readSecrets ?? false,
    },
    mayShrink: Boolean(choices.allowRemovals || choices.replaceCorpus || selectsAnew),
    formerRoots: isElsewhere ? formerRoots : undefined,
    replacesCorpus: isElsewhere && choices.replaceCorpus === true,
    givesInstructions: choices.instructions !== undefined,
    givesEmbeddings: choices.embeddings !== undefined,
    freshGlobs:
      JSON.stringify(roots) === JSON.stringify(formerRoots)
        ? [...(include ?? []), ...(choices.exclude ?? [])]
        : [...settings.include, ...settings.exclude],
    warnings: sourceUrls.some(([, url]) => withoutLogin(url) !== url)
      ? ["The login in --source-url was left out, since every page and export would show it."]
      : [],
  };
}

/** Another model starts without the last one's prefixes. A folder that is typed starts where the command was. */
function embeddingsAfter(recorded: Settings["embeddings"], choice: BuildChoices["embeddings"]): Settings["embeddings"] {
  if (choice === undefined) return recorded;
  if (typeof choice === "boolean") return choice ? (recorded ?? { model: DEFAULT_MODEL }) : undefined;
  const model = isFolderName(choice) ? path.resolve(choice) : choice;
  return model === recorded?.model ? recorded : { model, minutes: recorded?.minutes };
}

/** Nothing, if neither has anything. */
function overlaid<Values extends object>(under: Values | undefined, over: Values | undefined): Values | undefined {
  const entries = [under, over]
    .flatMap((values) => Object.entries(values ?? {}))
    .filter(([, value]) => value !== undefined);
  return entries.length > 0 ? (Object.fromEntries(entries) as Values) : undefined;
}

/** Without an adapter that it was built with, a wiki would silently lose or misread that adapter's files. */
function adapterModules(given: string[], recorded: Settings | undefined): string[] {
  const absent = given.find((file) => !fs.existsSync(file));
  if (absent) throw new DreamwikiError(`the adapter ${absent} does not exist`);
  const forgotten = recorded?.adapters?.find((name) => !given.some((file) => path.basename(file) === name));
  if (forgotten)
    throw new DreamwikiError(
      `this wiki was built with the adapter ${forgotten}; pass --adapter again, or take it out of dreamwiki.json`,
    );
  return given.map((file) => path.resolve(file));
}

function rootsOf(corpus: Corpus): CorpusRoot[] {
  const given = typeof corpus === "string" ? [[undefined, corpus] as const] : Object.entries(corpus);
  if (given.length === 0) throw new DreamwikiError("no corpus was given");
  return given.map(([name, root]) => ({ name, path: path.resolve(root) }));
}

function recordedRoots({ roots }: Settings, wikiFolder: string): CorpusRoot[] {
  return roots.map(({ name, path: root }) => ({ name, path: path.resolve(wikiFolder, root) }));
}

function assertRoot({ name, path: root }: CorpusRoot, wikiFolder: string): void {
  if (name !== undefined && !ROOT_NAME.test(name)) {
    throw new DreamwikiError(`"${name}" cannot name a root; use letters, digits, dots, hyphens and underscores`);
  }
  if (!fs.existsSync(root)) throw new DreamwikiError(`the corpus ${root} does not exist`);
  if (fs.existsSync(wikiFolder) && isWithin(fs.realpathSync(root), fs.realpathSync(wikiFolder))) {
    throw new DreamwikiError(`the corpus ${root} lies within the wiki's own folder; pass another folder as --wiki`);
  }
}

/** Within one project the path is relative, so that the project can be moved or cloned with its wiki. */
function pathToRecord({ path: root }: CorpusRoot, recorded: Settings | undefined, wikiFolder: string): string {
  const asRecorded = recorded?.roots.find((it) => path.resolve(wikiFolder, it.path) === root);
  const isOneProject = isWithin(root, process.cwd()) && isWithin(wikiFolder, process.cwd());
  return asRecorded?.path ?? (isOneProject ? path.relative(wikiFolder, root).replaceAll(path.sep, "/") : root);
}

export function isWithin(inner: string, outer: string): boolean {
  const relative = path.relative(outer, inner);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

/** For each root, the last folder that says something: `electron` for `electron/docs/v2`. */
function titleOf(roots: CorpusRoot[]): string {
  const titles = roots.map(({ name, path: root }) => {
    const folders = root.split(path.sep).filter(Boolean);
    return name ?? folders.slice(-3).findLast((folder) => !GENERIC_FOLDER.test(folder)) ?? folders.at(-1) ?? "Wiki";
  });
  return titles.join(", ");
}
