import { existsSync, type Stats, statSync } from "node:fs";
import { basename, resolve, sep } from "node:path";
import { GitRules } from "./scan/git-rules.js";
import { GlobList } from "./scan/globs.js";
import { childOf, isWithin, type Place } from "./scan/place.js";
import { type Entry, listFolder, realPathOf, systemPath } from "./scan/raw-names.js";

export interface CorpusRoot {
  name: string | undefined;
  /** Absolute; a folder or a single file. */
  path: string;
}

export interface ScanOptions {
  /** When there are any, a file must match one of these globs. */
  include: string[];
  exclude: string[];
  /** Never entered. It need not exist yet. */
  wikiFolder: string;
}

export interface CorpusFile {
  /** The path from the root, with `/`, after `NAME/` for a named root. */
  id: string;
  /** For `readCorpusFile` to open: where a name is not UTF-8, this is not what the system calls the file. */
  path: string;
  size: number;
  modifiedMs: number;
  changedMs: number;
}

export interface Scan {
  files: CorpusFile[];
  /** What should have been a source and cannot be. Each `path` is an id. */
  skipped: { path: string; reason: string }[];
  /** Files and folders left out by a glob or an ignore file, and links to folders. A folder counts once. */
  ignored: number;
}

/** Lists a corpus's files, sorted by id in code-unit order. It opens none of them but ignore files. */
export function scanCorpus(roots: CorpusRoot[], options: ScanOptions): Scan {
  const walker = new Walker(roots, options);
  for (const root of roots) walker.walkRoot(root);
  const { files, skipped, ignored } = walker;
  files.sort(compareFiles);
  if (renameClashes(files)) files.sort(compareFiles);
  skipped.sort((first, second) => compareCodeUnits(first.path, second.path));
  return { files, skipped, ignored };
}

function compareFiles(first: CorpusFile, second: CorpusFile): number {
  return compareCodeUnits(first.id, second.id) || compareCodeUnits(second.path, first.path);
}

/** An escaped name can equal one that is written that way. It then gets a number, before its ending. */
function renameClashes(sorted: CorpusFile[]): boolean {
  const clashing = sorted.filter(({ id }, index) => id === sorted[index - 1]?.id);
  const taken = new Set(clashing.length > 0 ? sorted.map(({ id }) => id) : []);
  for (const file of clashing) {
    const { id } = file;
    for (let number = 2; taken.has(file.id); number++) file.id = id.replace(/(?:\.[^./]*)?$/, `~${number}$&`);
    taken.add(file.id);
  }
  return clashing.length > 0;
}

const NEVER_ENTERED = new Set([".git", ".hg", ".svn", ".dreamwiki"]);

const REASON_BY_ERROR_CODE = new Map([
  ["EACCES", "permission denied"],
  ["EPERM", "permission denied"],
  ["ELOOP", "loop of symbolic links"],
  ["ENAMETOOLONG", "path too long for the system: shorten it, or name a deeper folder as a root"],
  ["ENOENT", "removed during the scan"],
]);

class Walker implements Scan {
  readonly files: Scan["files"] = [];
  readonly skipped: Scan["skipped"] = [];
  ignored = 0;

  private readonly include: GlobList;
  private readonly exclude: GlobList;
  private readonly wikiFolder: string;
  private readonly realRoots: string[];

  constructor(roots: CorpusRoot[], { include, exclude, wikiFolder }: ScanOptions) {
    this.include = new GlobList(include);
    this.exclude = new GlobList(exclude);
    this.wikiFolder = realPathIfAny(wikiFolder);
    this.realRoots = roots.map(({ path }) => realPathIfAny(path));
  }

  walkRoot({ name = "", path }: CorpusRoot): void {
    const root: Place = { id: name, relative: "", path, realPath: realPathIfAny(path) };
    this.attempt(root, () => {
      const stats = statSync(path);
      if (root.realPath === this.wikiFolder) return this.skip(root, "the wiki's own folder");
      if (stats.isDirectory()) return this.walkFolder(root, GitRules.above(root.realPath));
      const file = { ...childOf(root, basename(path)), path };
      if (this.isIgnored(file, false, undefined)) this.ignored++;
      else this.addFile(file, stats);
    });
  }

  private walkFolder(folder: Place, inherited: GitRules | undefined): void {
    const entries = listFolder(folder.path);
    const has = (wanted: string): boolean => entries.some(({ name }) => name === wanted);
    // Another wiki's pages would be quoted as if they were sources, unless it is what was asked for.
    if (folder.relative !== "" && has("dreamwiki.json") && has("dreamwiki.lock")) {
      this.ignored++;
      return;
    }
    const outer = has(".git") ? GitRules.atTop(folder.realPath) : inherited;
    const rules = has(".gitignore") ? outer?.inside(folder.realPath) : outer;
    for (const entry of entries) {
      const place = childOf(folder, entry.name);
      if (NEVER_ENTERED.has(entry.name) || place.realPath === this.wikiFolder) continue;
      this.attempt(place, () => this.visit(place, entry, rules));
    }
  }

  private visit(place: Place, entry: Entry, rules: GitRules | undefined): void {
    if (this.isIgnored(place, entry.isDirectory(), rules)) this.ignored++;
    else if (entry.isDirectory()) this.walkFolder(place, rules?.admitting(place.realPath));
    else if (entry.isSymbolicLink()) this.followLink(place);
    else this.addFile(place, statSync(systemPath(place.path)));
  }

  private isIgnored({ id, relative, realPath }: Place, isFolder: boolean, rules: GitRules | undefined): boolean {
    const names = id === relative ? [id] : [id, relative];
    if (this.exclude.verdict(names, isFolder)) return true;
    if (!isFolder && !(this.include.verdict(names, false) ?? !this.include.selects)) return true;
    return rules?.ignores(realPath, isFolder) ?? false;
  }

  private followLink(link: Place): void {
    if (!existsSync(systemPath(link.path))) {
      this.skip(link, "broken symbolic link");
      return;
    }
    const target = realPathOf(link.path);
    const stats = statSync(systemPath(target));
    const root = this.realRoots.find((candidate) => isWithin(target, candidate));
    if (isWithin(target, this.wikiFolder)) this.skip(link, "symbolic link into the wiki folder");
    else if (root === undefined || isNeverEntered(target.slice(root.length))) {
      this.skip(link, "symbolic link out of the corpus");
    }
    // The folder is listed under its own name, and not following links rules out cycles.
    else if (stats.isDirectory()) this.ignored++;
    else this.addFile(link, stats);
  }

  private addFile(place: Place, stats: Stats): void {
    const { id, path } = place;
    if (stats.isFile())
      this.files.push({ id, path, size: stats.size, modifiedMs: stats.mtimeMs, changedMs: stats.ctimeMs });
    else this.skip(place, stats.isFIFO() ? "named pipe" : stats.isSocket() ? "socket" : "not a regular file");
  }

  /** Turns a file system error into a skipped entry. Any other error is a bug, and is passed on. */
  private attempt(place: Place, action: () => void): void {
    try {
      action();
    } catch (error) {
      if (!(error instanceof Error && "syscall" in error && "code" in error)) throw error;
      this.skip(place, REASON_BY_ERROR_CODE.get(String(error.code)) ?? `cannot be read (${error.code})`);
    }
  }

  private skip({ id }: Place, reason: string): void {
    this.skipped.push({ path: id || ".", reason });
  }
}

function isNeverEntered(path: string): boolean {
  return path.split(sep).some((name) => NEVER_ENTERED.has(name));
}

function realPathIfAny(path: string): string {
  return existsSync(path) ? realPathOf(path) : resolve(path);
}

function compareCodeUnits(first: string, second: string): number {
  return first < second ? -1 : first > second ? 1 : 0;
}
