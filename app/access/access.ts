import { createHash, timingSafeEqual } from "node:crypto";

/** Who sent a request, and what they may do. */
export interface Caller {
  /** The name of their token, if it has one. */
  name?: string;
  mayRead(wiki: string): boolean;
  mayWrite(wiki: string): boolean;
  maySeeMetrics: boolean;
}

/** The caller whom a token stands for, or nothing if a request with it must be refused. */
export type Access = (token: string | undefined) => Caller | undefined;

/** Only a named token can write, so that the log says who did. */
const READER_OF_ALL: Caller = { mayRead: () => true, mayWrite: () => false, maySeeMetrics: true };

export const openAccess: Access = () => READER_OF_ALL;

export function sharedTokenAccess(expected: string): Access {
  const hash = tokenHash(expected);
  return (token) => (token !== undefined && hasHash(token, hash) ? READER_OF_ALL : undefined);
}

export function tokenHash(token: string): string {
  return createHash("sha256").update(token).digest("hex");
}

/** Hashes have one length, so the time taken tells nothing about the token, not even its size. */
export function hasHash(token: string, hash: string): boolean {
  return timingSafeEqual(Buffer.from(tokenHash(token)), Buffer.from(hash));
}
