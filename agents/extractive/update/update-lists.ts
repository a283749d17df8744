import { folderOf } from "../../../graph/code/file-tree.js";
import { FOLDER_FRONT_FILE } from "../../../graph/link-resolver.js";
import { bestFirst, uniqueBy } from "../../../wiki/ordering.js";
import type { AreaBrief, Pointer, SeriesTable, TopicBrief } from "../../../wiki/plan/brief.js";
import { newestFirst } from "../plan/archive.js";
import { MAX_KEY_SOURCES, sourcePointer } from "../plan/area-brief.js";
import { type MappedSource, weightOf } from "../plan/corpus-map.js";
import { FOLDER } from "../plan/plan-areas.js";
import { isOfSeries } from "../plan/series.js";
import { MAX_ROWS } from "../plan/series-brief.js";
import type { Arrival, ChangedCorpus } from "./changed-corpus.js";

/** An area with its sources as they are now. New ones take the places that are free. */
export function updatedArea(
  area: AreaBrief,
  arrivals: Arrival[],
  topics: TopicBrief[],
  corpus: ChangedCorpus,
): AreaBrief {
  const table = area.table && updatedTable(area.table, area.identity, corpus);
  const added = arrivals.flatMap(({ source, before }) =>
    before || table?.rows.some(({ id }) => id === source.id) ? [] : [source],
  );
  const front = added.find(({ id }) => FOLDER_FRONT_FILE.test(id) && FOLDER + folderOf(id) === area.identity);
  const [stayed] = corpus.followed(
    area.introduction && corpus.hasStayed(area.introduction.id) ? [area.introduction] : [],
  );
  const introduction = stayed ?? (front && { id: front.id, hash: front.hash });
  const kept = area.sources.flatMap((pointer): Pointer[] => {
    if (!("source" in pointer) || !corpus.isTouched(pointer.source)) return [pointer];
    const now = corpus.successorOf(pointer.source);
    return now && corpus.hasStayed(pointer.source) ? [sourcePointer(now, pointer.hash !== undefined)] : [];
  });
  const movedIn = corpus.changes.moved.flatMap(({ from, to }) =>
    corpus.areaOf(to) === area && corpus.areaOf(from) !== area ? (corpus.source(to) ?? []) : [],
  );
  const sources = [
    ...kept,
    ...bestFirst([...added, ...movedIn], weightOf).map((source) => sourcePointer(source, source !== front)),
  ];
  const isOwn = ({ parent }: TopicBrief): boolean => parent?.page === area.name;
  const elsewhere = new Set(topics.filter((topic) => !isOwn(topic)).map(({ name }) => name));
  const own = topics.filter(isOwn).map(({ name, title }) => ({ page: name, label: title, note: "" }));
  return {
    ...area,
    introduction,
    topics: uniqueBy([...area.topics.filter(({ page }) => !elsewhere.has(page)), ...own], ({ page }) => page),
    sources: sources.slice(0, MAX_KEY_SOURCES),
    listsEverySource: area.listsEverySource && sources.length <= MAX_KEY_SOURCES,
    table: table?.rows.length ? table : undefined,
  };
}

/** A table that had no room for its oldest rows gives one up for each new one. */
export function updatedTable(table: SeriesTable, identity: string, corpus: ChangedCorpus): SeriesTable {
  const [member] = table.rows;
  const belongs = (source: MappedSource | undefined): source is MappedSource =>
    source !== undefined && member !== undefined && isOfSeries(source, member, identity);
  const staying = table.rows.filter(({ id }) => !corpus.isTouched(id) || belongs(corpus.successorOf(id)));
  const joining = corpus.arrivals
    .map(({ source }) => source)
    .filter(belongs)
    .map(({ id, hash, date }) => ({ id, hash, date }));
  const rows = newestFirst(uniqueBy([...corpus.followed(staying), ...joining], ({ id }) => id));
  const room = table.isWhole ? MAX_ROWS : table.rows.length;
  return {
    ...table,
    rows: rows.slice(0, room),
    isWhole: table.isWhole && rows.length <= room,
    directories: corpus.followed(table.directories),
  };
}
