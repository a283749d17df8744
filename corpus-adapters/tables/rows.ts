import { oneLine } from "../writer.js";

/** How many rows are looked at to find the header. */
export const SAMPLE_ROWS = 40;
/** A survey's headers are whole questions. The header's own line keeps them in full. */
const MAX_LABEL_LENGTH = 60;
/** A table this short stays in one passage with its first row. */
const SHORT_TABLE_ROWS = 12;

const FIGURE = /^[-+(]?\p{Sc}? ?\d[\d\s.,:/'TZ-]*[%)\p{Sc}]?$/u;
const ADDRESS = /^[^\s@]+@[^\s@]+\.\w+$|^https?:/;
const YEAR_OR_DATE = /^(?:19|20)\d\d(?:-\d\d){0,2}$/;

/** Rows may be sparse. Cells are on one line already. */
export type Row = (string | undefined)[];

/** Writes each row under a table's header as `Part: Sprocket | Price: 12`, so that any passage can be read alone. */
export class RowWriter {
  private readonly headerIndex: number;
  private readonly labels: Row;

  /** `sample` is the table's first rows, blank ones included. */
  constructor(sample: Row[], headerIndex = findHeader(sample)) {
    this.headerIndex = headerIndex;
    this.labels = (sample[headerIndex] ?? []).map((cell = "") =>
      cell.length > MAX_LABEL_LENGTH ? `${cell.slice(0, MAX_LABEL_LENGTH).toWellFormed()}…` : cell.replace(/:$/, ""),
    );
  }

  line(row: Row, index: number): string {
    if (this.headerIndex < 0 || index <= this.headerIndex) return filled(row).join(" | ");
    return filled(
      row.map((cell, column) => (cell && this.labels[column] ? `${this.labels[column]}: ${cell}` : cell)),
    ).join(" | ");
  }
}

/** In a document, a first row may be no header at all, so it labels the others only if marked as one or likely to be. */
export function documentTableLines(grid: string[][], hasMarkedHeader: boolean): string[] {
  const rows = grid.map((row) => row.map(oneLine)).filter((row) => row.some(Boolean));
  const isLong = rows.length > SHORT_TABLE_ROWS && rows.some((row) => row.length > 2);
  if (!hasMarkedHeader && !isLong) return rows.map((row) => (filled(row).length > 1 ? row.join(" | ") : row.join("")));
  const writer = new RowWriter(rows.slice(0, SAMPLE_ROWS));
  return rows.map((row, index) => writer.line(row, index));
}

/** The first row about as wide as the table, below any titles and notes, unless it holds data. Otherwise -1. */
function findHeader(sample: Row[]): number {
  const widths = sample.map((row) => filled(row).length);
  const usual = widths.filter((width) => width > 1).sort((first, second) => first - second);
  const width = usual[Math.floor(usual.length / 2)];
  if (width === undefined) return -1;
  // A header may lack a name for the first column, but a note such as "Exported, 3 May" starts there.
  const spans = (row: Row, at: number): boolean => {
    const count = widths[at] ?? 0;
    return count > 1 && (count >= width || (count * 2 >= width && row.findLastIndex(Boolean) + 1 >= width));
  };
  const first = sample.findIndex(spans);
  // A row of group names above the real header has gaps where its cells were merged.
  const below = filled(sample[first + 1] ?? []);
  const gaps = width - (widths[first] ?? width);
  // One gap may be a column without a name, unless the next row's words stand over a column of figures.
  const isGrouping =
    (gaps > 1 || (gaps === 1 && Boolean(sample[first]?.[0]) && hasColumnOfFigures(sample.slice(first + 2)))) &&
    below.length >= width &&
    !below.some((cell) => FIGURE.test(cell));
  const index = isGrouping ? first + 1 : first;
  const names = filled(sample[index] ?? []);
  const figures = names.filter((cell) => FIGURE.test(cell));
  const arePeriods = figures.length > 1 && figures.every((cell) => YEAR_OR_DATE.test(cell));
  const holdsData = names.some((cell) => ADDRESS.test(cell)) || (figures.length > 0 && !arePeriods);
  return holdsData || new Set(names).size * 2 <= names.length ? -1 : index;
}

function hasColumnOfFigures(rows: Row[]): boolean {
  const body = rows.filter((row) => filled(row).length > 1);
  return body[0]?.some((_, column) => body.every((row) => FIGURE.test(row[column] ?? ""))) ?? false;
}

function filled(row: Row): string[] {
  return row.filter((cell): cell is string => Boolean(cell));
}
