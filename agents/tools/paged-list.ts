import { z } from "zod";
import { DreamwikiError } from "../../wiki/errors.js";
import { clipped, linesWithin, roomBeside } from "./reply.js";

/** More than the longest path, and little enough that every reply gets further down its list. */
const MAX_ITEM_BYTES = 5000;

export const offsetSchema = z.int().min(0).optional().describe("Where to continue a long list, as its reply says");

export interface PagedList {
  heading: string;
  /** One line each. */
  items: string[];
  offset: number | undefined;
  /** The call that continues the list after this many items. */
  continuation(offset: number): string;
}

/** As much of a list as a reply holds, and the call that gets the rest. */
export function describeList({ heading, items, offset = 0, continuation }: PagedList): string {
  if (offset > 0 && offset >= items.length) {
    throw new DreamwikiError(`offset ${offset} is past the end of the list, whose length is ${items.length}`);
  }
  const footer = (end: number): string => `Shown: ${offset + 1}-${end} of ${items.length}. Next: ${continuation(end)}`;
  const lines = linesWithin(bulleted(items.slice(offset)), roomBeside(heading, footer(items.length)));
  const end = offset + lines.length;
  return [heading, ...lines, ...(end < items.length ? [footer(end)] : [])].join("\n");
}

function* bulleted(items: string[]): Generator<string> {
  for (const item of items) yield `- ${clipped(item, MAX_ITEM_BYTES)}`;
}
