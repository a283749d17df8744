import type { Cell, Line } from "./lines.js";

/** A table's rows, with empty cells kept, so that a value under the third header is not read as the second's. */
export function rowsOf(lines: Line[]): string[] {
  const columns = lines.reduce(
    (widest, line) => (line.cells.length > widest.length ? line.cells : widest),
    [] as Cell[],
  );
  return lines.map(({ cells }) => {
    const places = cells.map((cell) => nearest(cell, columns));
    const fits = places.every((place, index) => place > (places[index - 1] ?? -1));
    const row: string[] = [];
    for (const [index, { text }] of cells.entries()) row[fits ? (places[index] ?? index) : index] = text;
    return row.join(" | ");
  });
}

function nearest(cell: Cell, columns: Cell[]): number {
  const overlaps = columns.map(({ left, right }) => Math.min(right, cell.right) - Math.max(left, cell.left));
  return overlaps.indexOf(overlaps.reduce((most, overlap) => Math.max(most, overlap)));
}
