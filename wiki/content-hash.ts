import { createHash } from "node:crypto";

/** The first 128 bits of SHA-256 over `parts`, in hexadecimal. */
export function contentHash(...parts: (string | Uint8Array)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part);
  return hash.digest("hex").slice(0, 32);
}

/** For plain data whose keys are always built in the same order. */
export function valueHash(value: unknown): string {
  return contentHash(JSON.stringify(value));
}
