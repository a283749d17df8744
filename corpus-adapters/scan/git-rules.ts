import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { systemPath } from "./raw-names.js";

/** The rules of one ignore file, and the folder they are relative to. */
interface Layer {
  folder: string;
  rules: Ignore;
}

/** The ignore files that apply in one folder of a git work tree. Paths are absolute and real. */
export class GitRules {
  /** Innermost first, which is git's order of precedence. */
  private readonly layers: Layer[];

  private constructor(layers: Layer[]) {
    this.layers = layers;
  }

  /** The rules at the top of a work tree, before its `.gitignore`. */
  static atTop(folder: string): GitRules {
    return new GitRules([]).withFile(folder, join(folder, ".git", "info", "exclude"));
  }

  /** The rules that a corpus root inherits, or nothing when no work tree lies around it. */
  static above(root: string): GitRules | undefined {
    const ancestors: string[] = [];
    for (let folder = root; !existsSync(join(folder, ".git")); folder = dirname(folder)) {
      if (dirname(folder) === folder) return undefined;
      ancestors.unshift(dirname(folder));
    }
    const inherited = ancestors.reduce((rules, folder) => rules.inside(folder), GitRules.atTop(ancestors[0] ?? root));
    // Naming a root overrides rules that ignore it or, like "data/*", whatever it may hold.
    return inherited.ignores(join(root, "\u0001"), false) ? new GitRules([]) : inherited;
  }

  /** Adds the folder's own `.gitignore`. */
  inside(folder: string): GitRules {
    return this.withFile(folder, join(folder, ".gitignore"));
  }

  ignores(path: string, isFolder: boolean): boolean {
    for (const layer of this.layers) {
      const { ignored, unignored } = layer.rules.test(relativePath(layer, path) + (isFolder ? "/" : ""));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /** The rules for a folder that is not ignored. An outer file that was overruled must not still hide its contents. */
  admitting(folder: string): GitRules {
    const layers = this.layers.map((layer) => {
      const path = `${relativePath(layer, folder)}/`;
      if (!layer.rules.ignores(path)) return layer;
      const exception = `!/${path.replace(/[\\*?[\]]/g, "\\$&")}`;
      return { folder: layer.folder, rules: emptyRules().add(layer.rules).add(exception) };
    });
    return new GitRules(layers);
  }

  private withFile(folder: string, file: string): GitRules {
    try {
      // Reading a pipe would never return.
      if (!statSync(systemPath(file)).isFile()) return this;
      return new GitRules([
        { folder, rules: emptyRules().add(readFileSync(systemPath(file), "utf8")) },
        ...this.layers,
      ]);
    } catch {
      // Git, too, goes on without an ignore file that is missing or unreadable.
      return this;
    }
  }
}

function emptyRules(): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true });
}

function relativePath({ folder }: Layer, path: string): string {
  return path.slice(folder.length + (folder.endsWith(sep) ? 0 : 1)).replaceAll(sep, "/");
}
