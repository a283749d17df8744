import { hash } from "node:crypto";

/** The first 128 bits of SHA-256, in hexadecimal. */
export function contentHash(content: string | Uint8Array): string {
  return hash("sha256", content).slice(0, 32);
}

/** For plain data whose keys are always built in the same order. */
export function valueHash(value: unknown): string {
  return contentHash(JSON.stringify(value));
}

const CONTENT_DIGITS = 28;

/** A document is its bytes and the way they are read. The first is told apart, so a file can be compared without an adapter. */
export function documentHash(adapterName: string, bytes: Uint8Array): string {
  return contentHash(bytes).slice(0, CONTENT_DIGITS) + contentHash(adapterName).slice(CONTENT_DIGITS);
}

export function isDocumentOf(document: string, bytes: Uint8Array): boolean {
  return document.startsWith(contentHash(bytes).slice(0, CONTENT_DIGITS));
}
