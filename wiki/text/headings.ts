import type { Heading } from "../../corpus-adapters/adapter.js";
import { shortened } from "./markdown-text.js";

const MAX_HEADING_LENGTH = 200;

/** The headings that a line stands under, outermost first, without the document's title. */
export function headingsAbove(headings: Heading[], line: number, title: string | undefined): string[] {
  const open: Heading[] = [];
  for (const heading of headings.filter((it) => it.line <= line)) {
    while ((open.at(-1)?.depth ?? 0) >= heading.depth && open.length > 0) open.pop();
    open.push(heading);
  }
  return open.filter(({ text }, at) => at > 0 || text !== title).map(({ text }) => clippedHeading(text));
}

/** A whole paragraph may be marked as a heading, and every hit under it would repeat it. */
export function clippedHeading(text: string): string {
  return shortened(text, MAX_HEADING_LENGTH);
}
