import { sep } from "node:path";
import { printableName } from "./raw-names.js";

/** A file or folder by all of its names. */
export interface Place {
  id: string;
  /** The path within its root; empty for the root. */
  relative: string;
  path: string;
  /** With no symbolic link among its folders. */
  realPath: string;
}

export function childOf({ id, relative, path, realPath }: Place, name: string): Place {
  const printable = printableName(name);
  return {
    id: append(id, "/", printable),
    relative: append(relative, "/", printable),
    path: append(path, sep, name),
    realPath: append(realPath, sep, name),
  };
}

/** Much faster than `path.join`, which normalises what is normal already. */
function append(parent: string, separator: string, name: string): string {
  return parent === "" || parent.endsWith(separator) ? parent + name : parent + separator + name;
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(append(folder, sep, ""));
}
