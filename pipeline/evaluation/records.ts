import { CsvError, type Info, parse } from "csv-parse/sync";
import { getNodeValue, type ParseError, parseTree } from "jsonc-parser";
import { DreamwikiError } from "../../wiki/errors.js";
import { countLineEnds } from "../../wiki/text/markdown-text.js";
import { readInput } from "../options/read-input.js";

/** One question or fact as it was written, with its fields' names in lower case. */
export interface WrittenRecord {
  line: number;
  fields: unknown;
}

const DELIMITERS = [",", ";", "\t", "|"];
/** A title and some notes may stand above the header. */
const MAX_HEADER_ROW = 20;

/** What people call each column. A list may take several, as in "Gold 1" and "Gold 2". */
const COLUMNS = {
  question: /^(?:questions?|query)$/,
  fact: /^facts?$/,
  gold: /^gold(?:sources?|paths?|files?)?\d*$/,
  source: /^(?:expected)?(?:sources?|paths?|files?)\d*$/,
  answer: /^(?:expected)?answers?$/,
  aliases: /^alias(?:es)?\d*$/,
  coverage: /^(?:expected)?coverage$/,
  lastasked: /^lastasked$/,
};
type Column = keyof typeof COLUMNS;

/** A comma may be part of a name, so it parts paths only after a file's ending. */
const PATH_SEPARATOR = /[\n;|]|(?<=\.\w{1,8}),/;
const ALIAS_SEPARATOR = /[\n;|]/;

interface Row {
  line: number;
  cells: string[];
}

/** Reads JSON Lines, a JSON array, or a table saved from a spreadsheet. What cannot be read is refused by its line. */
export function readRecords(file: string, example: string): WrittenRecord[] {
  const text = readInput(file);
  if (/^\s*\[/.test(text)) return fromArray(file, text);
  return /^\s*(?:\{|$)/.test(text) ? fromLines(file, text, example) : fromTable(file, text, example);
}

function fromLines(file: string, text: string, example: string): WrittenRecord[] {
  return text.split("\n").flatMap((written, index) => {
    try {
      return written.trim() === "" ? [] : [{ line: index + 1, fields: inLowerCase(JSON.parse(written)) }];
    } catch {
      throw new DreamwikiError(`${file} line ${index + 1} is not JSON; write each on one line, as ${example}`);
    }
  });
}

function fromArray(file: string, text: string): WrittenRecord[] {
  const errors: ParseError[] = [];
  const items = parseTree(text, errors, { allowTrailingComma: true })?.children ?? [];
  if (errors[0])
    throw new DreamwikiError(`${file} line ${1 + countLineEnds(text.slice(0, errors[0].offset))} is not JSON`);
  let line = 1;
  return items.map((item, index) => {
    line += countLineEnds(text.slice(items[index - 1]?.offset, item.offset));
    return { line, fields: inLowerCase(getNodeValue(item)) };
  });
}

function inLowerCase(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name.trim().toLowerCase(), field]));
}

function fromTable(file: string, text: string, example: string): WrittenRecord[] {
  for (const delimiter of DELIMITERS) {
    const header = rowsOf(file, text, delimiter, true).find(({ cells }) => isHeader(cells));
    if (!header) continue;
    const columns = header.cells.map(columnNamed);
    const rows = rowsOf(file, text, delimiter, false).filter(
      ({ line, cells }) => line > header.line && !isHeader(cells),
    );
    // Some programs end every row with a delimiter.
    const width = rows.every(({ cells }) => cells[columns.length] === "") ? columns.length + 1 : columns.length;
    return rows.map(({ line, cells }) => {
      if (cells.length <= width) return { line, fields: fieldsOf(columns, cells) };
      throw new DreamwikiError(
        `${file} line ${line} has more cells than the header; put one that holds ${JSON.stringify(delimiter)} in double quotes`,
      );
    });
  }
  throw new DreamwikiError(
    `${file} line ${1 + countLineEnds(/^\s*/.exec(text)?.[0] ?? "")} is not JSON, and no header follows; write each line as ${example}, or a table whose header has those names`,
  );
}

/** The rows that hold anything. While the header is sought, the delimiter may be the wrong one, so faults are passed over. */
function rowsOf(file: string, text: string, delimiter: string, seeksHeader: boolean): Row[] {
  const rows: Row[] = [];
  let line = 1;
  const addRow = (cells: string[], { lines }: Info): null => {
    if (cells.some((cell) => cell.trim())) rows.push({ line, cells: cells.map((cell) => cell.trim()) });
    line = lines + 1;
    return null;
  };
  try {
    const lenient = { relax_quotes: true, relax_column_count: true, ltrim: true };
    parse(text, {
      ...lenient,
      delimiter,
      record_delimiter: "\n",
      to_line: seeksHeader ? MAX_HEADER_ROW : -1,
      on_record: addRow,
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (!seeksHeader) throw new DreamwikiError(`${file} line ${line} has a double quote that is not closed`);
  }
  return rows;
}

function isHeader(cells: string[]): boolean {
  const columns = cells.map(columnNamed).filter(Boolean);
  return columns.includes("fact") || (columns.includes("question") && columns.length > 1);
}

function columnNamed(cell: string): Column | undefined {
  const name = cell.toLowerCase().replace(/[\s_()-]/g, "");
  return (Object.keys(COLUMNS) as Column[]).find((column) => COLUMNS[column].test(name));
}

function fieldsOf(columns: (Column | undefined)[], cells: string[]): object {
  const cellsOf = (column: Column): string[] => cells.filter((cell, at) => cell && columns[at] === column);
  // Beside "gold", a column called "source" says where the question came from.
  const paths = cellsOf(columns.includes("gold") ? "gold" : "source").flatMap((cell) => cell.split(PATH_SEPARATOR));
  const [fact] = cellsOf("fact");
  if (fact) return { fact, source: paths };
  return {
    question: cellsOf("question")[0] ?? "",
    gold: paths,
    answer: cellsOf("answer")[0],
    aliases: cellsOf("aliases").flatMap((cell) => cell.split(ALIAS_SEPARATOR)),
    coverage: cellsOf("coverage")[0],
    lastasked: cellsOf("lastasked")[0],
  };
}
