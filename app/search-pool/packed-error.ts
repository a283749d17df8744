import { WikiBusy } from "../../pipeline/run/open-storage.js";
import { DamagedIndex } from "../../search/index/indexes.js";
import { QueryTooCostly } from "../../search/query-limits.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { NotFound } from "../../wiki/read.js";
import { StoreDamaged } from "../../wiki/store/damage.js";
import { StoreOutdated } from "../../wiki/store/lmdb.js";
import { WikiUnavailable } from "../unpublished.js";

/** What reading a wiki can throw. A class stands before the one that it extends. */
const KINDS = [
  NotFound,
  QueryTooCostly,
  WikiBusy,
  DamagedIndex,
  StoreDamaged,
  StoreOutdated,
  WikiUnavailable,
  DreamwikiError,
];

/** An error on its way between threads, where it would lose its class, and so its status code. */
export interface PackedError {
  /** Its place in `KINDS`, or -1. */
  kind: number;
  message: string;
  /** Its name and stack, and such codes as the log shows. */
  fields: Record<string, unknown>;
}

export function packError(thrown: unknown): PackedError {
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  const codes = Object.entries(error).filter(([, value]) => typeof value === "string" || typeof value === "number");
  return {
    kind: KINDS.findIndex((Kind) => error instanceof Kind),
    message: error.message,
    fields: { ...Object.fromEntries(codes), name: error.name, stack: error.stack },
  };
}

export function unpackError({ kind, message, fields }: PackedError): Error {
  // The class's own constructor is passed over, since some would wrap the message a second time.
  return Object.assign(Reflect.construct(Error, [message], KINDS[kind] ?? Error), fields);
}
