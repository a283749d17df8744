import type { Capture } from "./adapter.js";
import { CellFormats } from "./office/cell-formats.js";
import { Package } from "./office/package.js";
import { child, type Element, findAll } from "./office/xml.js";
import { type Row, RowWriter, SAMPLE_ROWS } from "./tables/rows.js";
import { CaptureWriter, oneLine } from "./writer.js";

interface Workbook {
  file: Package;
  strings: string[];
  formats: CellFormats;
}

/** Every sheet under its name, hidden ones too, with the values that formulas last had. */
export async function capture(bytes: Uint8Array): Promise<Capture> {
  const file = await Package.open(bytes, "XLSX file");
  const main = await file.mainPart("xl/workbook.xml");
  const [contents, relationships] = [await file.xml(main), await file.relationships(main)];
  const strings: string[] = [];
  await file.optionalXml(
    relationships.targetOf("sharedStrings"),
    (element) => element.name === "si" && strings.push(stringOf(element)) > 0,
  );
  const countsFrom1904 = /^(?:1|true)$/.test(findAll(contents, "workbookPr")[0]?.attributes.date1904 ?? "");
  const formats = new CellFormats(await file.optionalXml(relationships.targetOf("styles")), countsFrom1904);

  const writer = new CaptureWriter();
  let uncalculated = 0;
  for (const { attributes } of findAll(contents, "sheet")) {
    const path = relationships.get(attributes["r:id"])?.target;
    if (path === undefined) continue;
    const sheet = await readSheet(path, { file, strings, formats });
    uncalculated += sheet.uncalculated;
    if (sheet.rows.length === 0) continue;
    writer.startPlace(`sheet ${attributes.name}`);
    writer.addHeading(2, attributes.name ?? "");
    for (const table of splitTables(sheet.rows)) {
      const rowWriter = new RowWriter(table.slice(0, SAMPLE_ROWS));
      writer.addLines(table.map((row, index) => rowWriter.line(row, index)));
    }
  }
  const captured = writer.toCapture(await file.declaredTitle());
  const missing = `formulas without a saved result (${uncalculated}): open the workbook and save it again`;
  return uncalculated > 0 ? { ...captured, missing } : captured;
}

/** An empty row stands for any number of them. */
async function readSheet(path: string, workbook: Workbook): Promise<{ rows: Row[]; uncalculated: number }> {
  const rows: Row[] = [];
  let uncalculated = 0;
  let lastNumber = 0;
  await workbook.file.xml(path, ({ name, attributes, children }) => {
    if (name !== "row") return false;
    const row: Row = [];
    let column = -1;
    for (const cell of children) {
      column = columnOf(cell.attributes.r) ?? column + 1;
      const text = oneLine(cellText(cell, workbook));
      if (text !== "") row[column] = text;
      else if (child(cell, "f") && cell.attributes.t !== "str") uncalculated++;
    }
    if (row.length === 0) return true;
    const number = Number(attributes.r) || lastNumber + 1;
    if (rows.length > 0 && number > lastNumber + 1) rows.push([]);
    rows.push(row);
    lastNumber = number;
    return true;
  });
  return { rows, uncalculated };
}

/** A sheet may hold one table under another. A new one starts after a gap, with names where there were figures. */
function splitTables(rows: Row[]): Row[][] {
  const tables: Row[][] = [[]];
  const hasFigures = (row: Row | undefined): boolean =>
    row?.some((cell) => /^\W{0,2}\d[^\p{L}]*$/u.test(cell ?? "")) ?? false;
  const isWide = (row: Row | undefined): boolean => (row?.filter(Boolean).length ?? 0) > 1;
  for (const [index, row] of rows.entries()) {
    if (row.length === 0) {
      const header = isWide(rows[index + 1]) ? index + 1 : index + 2;
      if (isWide(rows[header]) && !hasFigures(rows[header]) && hasFigures(rows[header + 1])) tables.push([]);
    } else tables.at(-1)?.push(row);
  }
  return tables;
}

function cellText(cell: Element, { strings, formats }: Workbook): string {
  const { t: type = "n", s: style } = cell.attributes;
  const stored = child(cell, "v")?.text ?? "";
  if (type === "inlineStr") return stringOf(child(cell, "is"));
  if (stored === "") return "";
  if (type === "s") return strings[Number(stored)] ?? "";
  if (type === "b") return stored === "1" ? "TRUE" : "FALSE";
  return type === "n" ? formats.show(stored, style) : stored;
}

/** Without the phonetic guides of Japanese text, and with escapes such as `_x000D_` undone. */
function stringOf(item: Element | undefined): string {
  const pieces = item?.children.map((piece) =>
    piece.name === "t" ? piece.text : piece.name === "r" ? child(piece, "t")?.text : "",
  );
  return (pieces ?? [])
    .join("")
    .replace(/_x([\dA-F]{4})_/g, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

function columnOf(reference: string | undefined): number | undefined {
  const letters = /^[A-Z]{1,3}/.exec(reference ?? "")?.[0];
  return letters === undefined
    ? undefined
    : [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}
