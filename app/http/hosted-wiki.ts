import type { Caller } from "../access/access.js";
import type { RequestRecord } from "../operations/request-log.js";
import type { ServedWiki } from "../served-wiki.js";

/** A wiki as a server offers it. */
export interface HostedWiki {
  /** What tokens, the log and the metrics call it. */
  name: string;
  /** Where its routes start: `/` if it is the server's one unnamed wiki, and otherwise `/wikis/NAME/`. */
  root: string;
  served: ServedWiki;
}

/** What a wiki's routes are handed with each request. Its caller may read that wiki. */
export interface WikiEnv {
  Bindings: { caller: Caller; record: RequestRecord };
}

export function rootOfNamed(name: string): string {
  return `/wikis/${name}/`;
}

/** Splits the path of a named wiki's route. Any other path has no name. */
export function splitPath(path: string): { name?: string; route: string } {
  const [, name, route = path] = /^\/wikis\/([^/]*)(.*)$/s.exec(path) ?? [];
  return { name, route };
}
