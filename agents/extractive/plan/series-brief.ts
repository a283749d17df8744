import path from "node:path";
import { EXTRACTIVE_AUTHOR } from "../../../wiki/page/page.js";
import { type Language, PHRASEBOOKS } from "../../../wiki/page/phrasebook.js";
import type { SeriesBrief, SeriesTable } from "../../../wiki/plan/brief.js";
import type { Source } from "../../../wiki/store/snapshot.js";
import type { Naming } from "./plan-subjects.js";
import { AGENDA_COLUMN, type Series } from "./series.js";

/** With its footnotes. */
const ROW_BYTES = { plain: 300, withAgenda: 400 };
export const MAX_ROWS = 1000;
/** The number of rows moves in steps, so that a corpus that grows does not add an old row every night. */
const ROWS_STEP = 20;

/** The short tables are whole, and the long ones share what is left of `bytes` for their latest rows. */
export function tablesWithin(bytes: number, longestFirst: Series[], directories: Source[]): Map<Series, SeriesTable> {
  let room = bytes;
  const tables = longestFirst.toReversed().map((series, done): [Series, SeriesTable] => {
    const { columns, sources } = series;
    const rowBytes = ROW_BYTES[columns.includes(AGENDA_COLUMN) ? "withAgenda" : "plain"];
    const steps = Math.floor(room / (longestFirst.length - done) / rowBytes / ROWS_STEP);
    const rows = sources.slice(0, Math.min(MAX_ROWS, ROWS_STEP * Math.max(1, steps)));
    room -= rows.length * rowBytes;
    return [
      series,
      {
        rows: rows.map(({ id, hash, date }) => ({ id, hash, date })),
        isWhole: rows.length === sources.length,
        columns,
        directories,
      },
    ];
  });
  return new Map(tables.reverse());
}

/** The page for a table that is not all of one area. */
export function seriesBrief(
  { identity, kind }: Series,
  table: SeriesTable,
  wiki: { language: Language; title: string },
  { previousNames, namer }: Naming,
): SeriesBrief {
  const { language } = wiki;
  const title =
    "title" in kind ? kind.title : PHRASEBOOKS[language].documentsIn(path.posix.basename(kind.folder) || wiki.title);
  return {
    kind: "series",
    name: previousNames.get(identity) ?? namer.claim(title, `${title} table`),
    ...{ identity, title, language, parent: undefined, maxBytes: Number.MAX_SAFE_INTEGER, askedBy: EXTRACTIVE_AUTHOR },
    why: "these documents are of one kind",
    table,
  };
}
