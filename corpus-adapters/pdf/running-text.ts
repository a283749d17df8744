import type { Line } from "./lines.js";

/** How many lines from the top or the bottom of a page can be its header or its footer. */
const EDGE_LINES = 3;
const PAGE_NUMBER = /^(?:page |p\. ?)?[-–—[(]? ?(?:[A-Z]-)?(\d{1,4}) ?[-–—\])]?(?: ?(?:of|\/) ?\d{1,4})?$/i;
const ROMAN_PAGE_NUMBER = /^[-–—]? ?(?=[ivx])x{0,2}(?:i[vx]|v?i{0,3}) ?[-–—]?$/;
/** Page numbers lie further apart than this many lines; those of a list or a table do not. */
const MIN_PAGE_LINES = 6;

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
  return [text, ...counting].map((key) => `${place} ${key}`);
}

function isApart(line: Line | undefined, neighbour: Line | undefined): boolean {
  return !line || !neighbour || Math.abs(line.y - neighbour.y) > 1.6 * Math.min(line.size, neighbour.size);
}

/** Numbers that stand alone and count up. A document printed from a web page has its first printing's in mid-page. */
function pageNumbers(pages: Line[][]): Set<Line> {
  const numbers = new Set<Line>();
  const lastSeen = new Map<number, { line: Line; position: number; atEdge: boolean; chain: Line[] }>();
  let position = 0;
  for (const lines of pages) {
    const top = lines.reduce((least, { y }) => Math.min(least, y), Number.POSITIVE_INFINITY);
    const bottom = lines.reduce((most, { y }) => Math.max(most, y), Number.NEGATIVE_INFINITY);
    for (const [index, line] of lines.entries()) {
      position++;
      const [before, after] = [lines[index - 1], lines[index + 1]];
      const atEdge = line.y === top || line.y === bottom;
      if (!isApart(line, before) && !isApart(line, after)) continue;
      if (atEdge && ROMAN_PAGE_NUMBER.test(line.text)) numbers.add(line);
      const written = PAGE_NUMBER.exec(line.text)?.[1];
      if (written === undefined || (/^[[(]/.test(line.text) && !atEdge)) continue;
      const value = Number(written);
      if (/^(?:page|[-–—].*[-–—]$)/i.test(line.text) || (atEdge && value === line.page)) numbers.add(line);

      const previous = lastSeen.get(value - 1) ?? lastSeen.get(value - 2);
      const follows = previous && (position - previous.position > MIN_PAGE_LINES || previous.line.page < line.page);
      const chain = follows ? [...previous.chain.slice(-2), line] : [line];
      if (chain.length >= 3 || (follows && atEdge && previous.atEdge)) for (const member of chain) numbers.add(member);
      lastSeen.set(value, { line, position, atEdge, chain });
    }
  }
  return numbers;
}
