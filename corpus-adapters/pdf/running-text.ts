import { isApart, type Line } from "./lines.js";
import { PAGE_NUMBER, pageNumbers } from "./page-numbers.js";

/** How many lines from the top or the bottom of a page can be its header or its footer. */
const EDGE_LINES = 4;
/** A page printed from the web has its footer wherever its text ends. */
const ANY_HEIGHT = "anywhere";

/** Drops running headers, footers and page numbers. A header stays where it opens the document. */
export function withoutRunningText(pages: Line[][]): Line[][] {
  const repeated = repeatedAtEdges(pages);
  const kept = pages.map((lines) => lines.filter((line) => !repeated.has(line)));
  const numbers = pageNumbers(kept);
  return kept.map((lines) =>
    lines.flatMap((line, index) => {
      if (numbers.has(line)) return [];
      const above = lines[index - 1];
      return [above && numbers.has(above) ? { ...line, followsPageNumber: true } : line];
    }),
  );
}

function repeatedAtEdges(pages: Line[][]): Set<Line> {
  const edges = pages.flatMap((lines) => {
    const downwards = lines.toSorted((first, second) => first.y - second.y);
    return [downwards, downwards.toReversed()].map((inwards, side) => ({ side, inwards, page: lines[0]?.page }));
  });
  const pagesByKey = new Map<string, Set<number>>();
  for (const { side, inwards } of edges) {
    for (const line of inwards.slice(0, EDGE_LINES)) {
      for (const key of keysOf(line, side)) pagesByKey.set(key, (pagesByKey.get(key) ?? new Set()).add(line.page));
    }
  }
  const pageCount = pages.filter((lines) => lines.length > 0).length;
  const isRepeated = (key: string): boolean => {
    const on = [...(pagesByKey.get(key) ?? [])];
    if (key.startsWith(ANY_HEIGHT)) return on.length >= Math.max(3, pageCount * 0.6);
    // A chapter's header is on few pages of a book, but on all or every other one of a stretch.
    const stretch = (on.at(-1) ?? 0) - (on[0] ?? 0) + 1;
    return on.length >= 3 ? on.length >= stretch * 0.4 : on.length === 2 && pageCount <= 3;
  };
  const repeatedKeys = new Set([...pagesByKey.keys()].filter(isRepeated));

  const running = new Set<Line>();
  for (const { side, inwards, page } of edges) {
    const outer = inwards.slice(0, EDGE_LINES);
    const end = outer.findIndex(
      (line) => !keysOf(line, side).some((key) => repeatedKeys.has(key)) && !PAGE_NUMBER.test(line.text),
    );
    let count = end < 0 ? outer.length : end;
    // Like lines that run straight into the body belong to it, as a table's header or a form's first line does.
    while (count > 0 && !isApart(inwards[count - 1], inwards[count])) count--;
    for (const line of outer.slice(0, count)) {
      const opensDocument = page === 1 && side === 0 && !/\bpage \d/i.test(line.text);
      if (!opensDocument && !PAGE_NUMBER.test(line.text)) running.add(line);
    }
  }
  return running;
}

/** What a running line has in common with its repeats: its place and its text, or that with one number counting pages. */
function keysOf({ text, page, y, size }: Line, side: number): string[] {
  const place = `${side} ${Math.round(y / 6)} ${Math.round(size)}`;
  const counting =
    /^(?:article|section|chapter|exhibit|schedule|slide|step)\b[^|]{0,6}(?:$|[.:–—-] )/i.test(text) || text.length > 200
      ? []
      : Array.from(
          text.matchAll(/\d+/g),
          ({ 0: digits, index }) =>
            `${text.slice(0, index)}{${Number(digits) - page}}${text.slice(index + digits.length)}`,
        );
  return [text, ...counting].flatMap((key) => [`${place} ${key}`, `${ANY_HEIGHT} ${side} ${key}`]);
}
