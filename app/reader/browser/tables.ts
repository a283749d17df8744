import { csvCell } from "../../export/csv-cell.js";
import { citationOf } from "./citations.js";
import { element } from "./dom.js";

/** A shorter table is taken in at a glance, and gets no filter. */
const MIN_ROWS_TO_FILTER = 6;
const alphabetical = new Intl.Collator(document.documentElement.lang, { numeric: true });

interface Row {
  element: HTMLTableRowElement;
  /** Without the marks of citations. */
  texts: string[];
}

/** Lets a page's table be sorted by any column, filtered, and saved as it then stands. */
export function setUpTable(frame: HTMLElement, position: number): void {
  const table = frame.querySelector("table");
  const body = table?.tBodies[0];
  if (!table || !body) return;
  const headers = Array.from(table.querySelectorAll("th"));
  const columns = headers.map(textOf);
  const rows = Array.from(body.rows, (row): Row => ({ element: row, texts: Array.from(row.cells, textOf) }));
  let ordered = rows;

  for (const [column, header] of headers.entries()) {
    const onclick = (): void => {
      const order = header.ariaSort === null ? "ascending" : header.ariaSort === "ascending" ? "descending" : null;
      for (const other of headers) other.ariaSort = other === header ? order : null;
      ordered = order === null ? rows : rows.toSorted(byColumn(column, order === "ascending" ? 1 : -1));
      body.append(...ordered.map((row) => row.element));
    };
    header.append(element("button", { type: "button", onclick }, ...header.childNodes));
  }

  const shown = (): Row[] => ordered.filter((row) => !row.element.hidden);
  const name = `${document.querySelector("h1")?.textContent}${position > 0 ? ` ${position + 1}` : ""}.csv`;
  const download = element(
    "button",
    { type: "button", onclick: () => save(name, csvOf(columns, shown())) },
    "Download CSV",
  );
  frame.prepend(
    element(
      "div",
      { className: "table-tools" },
      ...(rows.length < MIN_ROWS_TO_FILTER ? [] : filterFor(rows, columns)),
      download,
    ),
  );
}

/** For a table that the style sheet may show without its header. */
export function nameCells(table: HTMLTableElement): void {
  const columns = Array.from(table.querySelectorAll("th"), textOf);
  for (const cell of table.querySelectorAll("td")) cell.dataset.column = columns[cell.cellIndex];
}

/** Dates and amounts come first, by their value, then text, and empty cells last whichever way it goes. */
function byColumn(column: number, direction: number): (a: Row, b: Row) => number {
  const valueIn = (row: Row): string | undefined => row.element.cells[column]?.dataset.value;
  const kindOf = (row: Row): number => (valueIn(row) !== undefined ? 0 : row.texts[column] ? 1 : 2);
  return (a, b) =>
    kindOf(a) - kindOf(b) ||
    direction *
      (Number(valueIn(a) ?? 0) - Number(valueIn(b) ?? 0) ||
        alphabetical.compare(a.texts[column] ?? "", b.texts[column] ?? ""));
}

/** A row stays if it holds every word that was typed, in the chosen column or in any. */
function filterFor(rows: Row[], columns: string[]): HTMLElement[] {
  const input = element("input", { type: "search", placeholder: "Filter the rows", ariaLabel: "Filter the rows" });
  const choice = element(
    "select",
    { ariaLabel: "Column to filter" },
    ...["Any column", ...columns].map((name) => element("option", {}, name)),
  );
  const count = element("output", {});
  const filter = (): void => {
    const words = folded(input.value).split(/\s+/);
    for (const row of rows) {
      const text = folded(row.texts[choice.selectedIndex - 1] ?? row.texts.join(" "));
      row.element.hidden = !words.every((word) => text.includes(word));
    }
    const kept = rows.filter((row) => !row.element.hidden).length;
    count.value = `${kept < rows.length ? `${kept} of ` : ""}${rows.length} rows`;
  };
  for (const control of [input, choice]) control.addEventListener("input", filter);
  filter();
  return [input, choice, count];
}

/** As `export --format csv` writes a table: a last column says where each cell comes from. */
function csvOf(columns: string[], rows: Row[]): string {
  const citationsIn = (row: Row): string[] =>
    Array.from(row.element.cells).flatMap((cell, column) => {
      const places = Array.from(
        cell.querySelectorAll<HTMLElement>(".cite"),
        (mark) => citationOf(mark)?.querySelector("cite")?.textContent,
      );
      return places.length > 0 ? `${columns[column]}: ${places.join(", ")}` : [];
    });
  const records = [[...columns, "Citations"], ...rows.map((row) => [...row.texts, citationsIn(row).join("; ")])];
  return records.map((cells) => `${cells.map(csvCell).join(",")}\r\n`).join("");
}

function save(name: string, csv: string): void {
  // Without the byte order mark, Excel does not read UTF-8.
  const href = URL.createObjectURL(new Blob(["\ufeff", csv], { type: "text/csv" }));
  element("a", { href, download: name }).click();
}

function textOf(cell: HTMLElement): string {
  const copy = cell.cloneNode(true) as HTMLElement;
  for (const mark of copy.querySelectorAll(".cite")) mark.remove();
  return copy.textContent?.trim() ?? "";
}

function folded(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}
