import picomatch from "picomatch";

interface Glob {
  isNegated: boolean;
  matchesFile: RegExp;
  matchesFolder: RegExp;
}

/** A list of globs read as in `.gitignore`, with braces as well. The last one that matches a path decides. */
export class GlobList {
  private readonly globs: Glob[];

  constructor(patterns: string[]) {
    this.globs = patterns.filter((pattern) => pattern !== "" && pattern !== "!").map(compile);
  }

  /** Whether the list names anything, rather than only taking things away. */
  get selects(): boolean {
    return this.globs.some(({ isNegated }) => !isNegated);
  }

  /** `paths` are the names of one file or folder. Returns nothing when no glob speaks of it. */
  verdict(paths: string[], isFolder: boolean): boolean | undefined {
    const decisive = this.globs.findLast((glob) =>
      paths.some((path) => (isFolder ? glob.matchesFolder : glob.matchesFile).test(path)),
    );
    return decisive && !decisive.isNegated;
  }
}

function compile(pattern: string): Glob {
  const isNegated = pattern.startsWith("!");
  const written = isNegated ? pattern.slice(1) : pattern;
  const foldersOnly = written.endsWith("/");
  const path = foldersOnly ? written.slice(0, -1) : written;
  const relative = path.replace(/^\.?\/|^\.$/, "").replace(/(?<!\\)[()|]/g, "\\$&");
  const glob = relative === "" ? "**" : path.includes("/") ? relative : `**/${relative}`;

  const toSource = (text: string): string => picomatch.makeRe(text, { dot: true, nonegate: true }).source;
  const [itself, beneath] = [toSource(glob), toSource(`${glob}/**/*`)];
  const matchesFolder = new RegExp(`${itself}|${beneath}`, "s");
  return { isNegated, matchesFolder, matchesFile: foldersOnly ? new RegExp(beneath, "s") : matchesFolder };
}
