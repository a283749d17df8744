import type { GrepOptions, GrepResult } from "../../search/explore/grep.js";
import type { Filters, SearchOptions, SearchResult } from "../../search/search-types.js";
import type { CancelFlag } from "../../wiki/cancellation.js";
import type { OpenOptions } from "../wiki-types.js";
import type { PackedError } from "./packed-error.js";

/** The methods of a wiki that can be slow, and so run on a search thread. */
export interface SlowCalls {
  search: { options: SearchOptions & Pick<OpenOptions, "recordsUse">; result: SearchResult };
  files: { options: Filters; result: string[] };
  grep: { options: GrepOptions; result: GrepResult };
}

export type SlowMethod = keyof SlowCalls;

export interface Call<Method extends SlowMethod = SlowMethod> {
  method: Method;
  query: string;
  options: SlowCalls[Method]["options"];
}

/** Tells one set of a wiki's files from those that a prune, a purge, a repair or a restore puts in their place. */
export interface FilesIdentity {
  identity: string;
  /** Not on a read-only disk, nor for a user who may only read. */
  holdsLocks: boolean;
}

export interface SearchTask<Method extends SlowMethod = SlowMethod> extends Call<Method> {
  folder: string;
  cancelFlag: CancelFlag;
  /** Those that the main thread has open. */
  files: FilesIdentity;
}

export type Outcome<Method extends SlowMethod = SlowMethod> =
  | { kind: "answered"; result: SlowCalls[Method]["result"]; usedPages: string[] }
  | { kind: "failed"; error: PackedError }
  | { kind: "files-replaced" };
