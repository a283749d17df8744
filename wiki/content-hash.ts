import { hash } from "node:crypto";

/** The first 128 bits of SHA-256, in hexadecimal. */
export function contentHash(content: string | Uint8Array): string {
  return hash("sha256", content).slice(0, 32);
}

/** For plain data whose keys are always built in the same order. */
export function valueHash(value: unknown): string {
  return contentHash(JSON.stringify(value));
}

/** A document is its bytes and the way they are read. */
export function documentHash(adapterName: string, bytesHash: string): string {
  return contentHash(`${adapterName}:${bytesHash}`);
}
