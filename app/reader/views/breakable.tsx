import type { Child } from "hono/jsx";

/** A browser sees an identifier or a path as one word, and would break it at any letter. */
export function breakable(text: string): Child[] {
  return text.split(/(?<=[^_/][_/])(?=[^_/])/).flatMap((part, position) => (position === 0 ? [part] : [<wbr />, part]));
}
