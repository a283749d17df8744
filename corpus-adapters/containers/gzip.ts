import { constants } from "node:buffer";
import { gunzipSync } from "node:zlib";
import { UnreadableFile } from "../adapter.js";
import { damaged } from "../refusals.js";
import type { Allowance, Opening, Part } from "./container.js";

/** The one file inside, which takes the place of the compressed one. */
export function* gzipParts(bytes: Uint8Array, { name, allowance }: Opening): Iterable<Part> {
  yield {
    kind: "file",
    record: undefined,
    name: name.replace(/\.(?:gz|gzip)$/i, ""),
    open: () => expand(bytes, allowance),
  };
}

function expand(bytes: Uint8Array, allowance: Allowance): Uint8Array {
  let expanded: Uint8Array;
  try {
    expanded = gunzipSync(bytes, { maxOutputLength: Math.min(allowance.remaining + 1, constants.MAX_LENGTH) });
  } catch (error) {
    throw error instanceof RangeError ? allowance.exhaust() : new UnreadableFile(damaged("gzip file", error));
  }
  allowance.spend(expanded.length);
  return expanded;
}
