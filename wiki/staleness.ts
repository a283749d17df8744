import fs from "node:fs";
import path from "node:path";
import { isDocumentOf } from "./content-hash.js";
import type { Source } from "./snapshot.js";
import type { Store } from "./store.js";

/**
 * Whether a source's file has changed or gone since it was captured. When the corpus itself is out of reach,
 * as it is for a wiki that was copied to another machine, nothing is known and nothing is called stale.
 */
export function isStale(store: Store, version: number, { id, hash }: Source): boolean {
  const root = store.roots().find(({ name }) => name === undefined || id.startsWith(`${name}/`));
  const rootPath = root && path.resolve(store.wikiFolder, root.path);
  const rootStats = rootPath === undefined ? undefined : statIfReachable(rootPath);
  if (!root || !rootPath || !rootStats) return false;

  const file = rootStats.isDirectory() ? path.join(rootPath, id.slice(root.name ? root.name.length + 1 : 0)) : rootPath;
  const stats = statIfReachable(file);
  if (!stats?.isFile()) return true;
  // The stamp is of the last reading, which a build under way may have made for the next version.
  const stamp = { size: stats.size, modifiedMs: stats.mtimeMs, changedMs: stats.ctimeMs };
  if (store.sources.isUntouched(id, stamp)) return store.sources.hashes.get(id, version + 1) !== hash;
  try {
    return !isDocumentOf(hash, fs.readFileSync(file));
  } catch {
    return true;
  }
}

function statIfReachable(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file);
  } catch {
    return undefined;
  }
}
