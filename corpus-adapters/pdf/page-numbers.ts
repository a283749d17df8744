import { commonest, isApart, type Line } from "./lines.js";

export const PAGE_NUMBER = /^(?:page |p\. ?)?[-–—[(]? ?(?:[A-Z]-)?(\d{1,4}) ?[-–—\])]?(?: ?(?:of|\/) ?\d{1,4})?$/i;
const ROMAN_PAGE_NUMBER = /^[-–—]? ?(?=[ivx])x{0,2}(?:i[vx]|v?i{0,3}) ?[-–—]?$/;
/** Page numbers lie further apart than this many lines; those of a list or a table do not. */
const MIN_PAGE_LINES = 12;
const MIN_SEQUENCE = 3;

/** The lines that only number a page, and the headers and footers that carry such a number. */
export function pageNumbers(pages: Line[][]): Set<Line> {
  return new Set([...atEdges(pages), ...countingUp(pages.flat())]);
}

/** A book's numbers lag behind the file's pages by the length of its front matter. */
function atEdges(pages: Line[][]): Line[] {
  const edges = pages.flatMap((lines) => {
    const downwards = lines.toSorted((first, second) => first.y - second.y);
    const [top, bottom] = [downwards.slice(0, 2), downwards.slice(-2).reverse()];
    return [top, bottom].flatMap(([line, neighbour]) => (line && isApart(line, neighbour) ? [line] : []));
  });
  const numbered = edges.flatMap((line) => {
    const ends = line.cells.length <= 3 ? [line.cells.at(-1), line.cells[0]] : [];
    const written = ends.map((cell) => PAGE_NUMBER.exec(cell?.text ?? "")?.[1]).find(Boolean);
    return written === undefined ? [] : [{ line, lag: line.page - Number(written) }];
  });
  const usualLag = commonest(numbered, ({ lag }) => lag);
  const inStep = numbered.filter(({ lag }) => lag === usualLag).map(({ line }) => line);
  const isSure = inStep.length >= Math.max(MIN_SEQUENCE, pages.length / 2);
  const standsAlone = ({ cells }: Line): boolean => cells.length === 1 && (usualLag === 0 || inStep.length > 1);
  return [
    ...inStep.filter((line) => isSure || standsAlone(line)),
    ...edges.filter(({ text }) => ROMAN_PAGE_NUMBER.test(text)),
  ];
}

/** A document printed from a web page has the numbers of its first printing in mid-page. */
function countingUp(lines: Line[]): Line[] {
  const found: Line[] = [];
  const lastSeen = new Map<number, { index: number; sequence: Line[] }>();
  for (const [index, line] of lines.entries()) {
    const written = /^[[(]/.test(line.text) ? undefined : PAGE_NUMBER.exec(line.text)?.[1];
    if (written === undefined) continue;
    if (/^(?:page|[-–—].*[-–—]$)/i.test(line.text) && isApart(line, lines[index - 1])) found.push(line);
    const value = Number(written);
    // The number before may be missing, or stand right beside this one as a footer does beside the next header.
    const previous = [lastSeen.get(value - 1), lastSeen.get(value - 2)].find(
      (seen) => seen && (index - seen.index > MIN_PAGE_LINES || lines[seen.index]?.page !== line.page),
    );
    const sequence = [...(previous?.sequence.slice(1 - MIN_SEQUENCE) ?? []), line];
    if (sequence.length === MIN_SEQUENCE) found.push(...sequence);
    lastSeen.set(value, { index, sequence });
  }
  return found;
}
