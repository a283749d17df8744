import { constants } from "node:buffer";
import { gunzipSync } from "node:zlib";
import { UnreadableFile } from "../adapter.js";
import { asBuffer } from "../decode.js";
import { damaged } from "../refusals.js";
import type { Allowance, Opening, Part } from "./container.js";

/** Deflate cannot shrink anything by more than this. */
const MAX_RATIO = 1032;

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
  // The last four bytes state the size, which saves unpacking in vain. In a file cut short they are noise.
  const stated = bytes.length < 4 ? 0 : asBuffer(bytes).readUInt32LE(bytes.length - 4);
  if (stated > allowance.remaining && stated <= bytes.length * MAX_RATIO) {
    throw new UnreadableFile(`${allowance.refusal().message}, unless \`gzip -t FILE\` finds it damaged`);
  }
  let expanded: Uint8Array;
  try {
    expanded = gunzipSync(bytes, { maxOutputLength: Math.min(allowance.remaining + 1, constants.MAX_LENGTH) });
  } catch (error) {
    throw error instanceof RangeError ? allowance.exhaust() : new UnreadableFile(damaged("gzip file", error));
  }
  allowance.spend(expanded.length);
  return expanded;
}
