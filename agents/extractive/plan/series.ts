import path from "node:path";
import type { CorpusGraph } from "../../../graph/corpus-graph.js";
import { FIELD_ROLES } from "../../../graph/provenance/fields.js";
import { bestFirst, commonest, compareText, groupBy } from "../../../wiki/ordering.js";
import { nameKey } from "../../../wiki/text/names.js";
import { newestFirst } from "./archive.js";
import type { MappedSource } from "./corpus-map.js";
import type { Area } from "./plan-areas.js";

/** Documents of one kind, such as specifications or meetings. */
export interface Series {
  identity: string;
  /** The title that they share, or else their folder. */
  kind: { title: string } | { folder: string };
  /** The keys of the fields that most of them have. */
  columns: string[];
  /** Newest first. */
  sources: MappedSource[];
}

export const MIN_SERIES_SOURCES = 4;
const MIN_SHARE_WITH_FIELD = 0.4;
const MAX_SAMPLE = 200;
const MIN_IN_LARGE_CORPUS = 30;

/** Groups documents by the title that they share, less its dates and numbers, and the others by their folder. */
export function findSeries(sources: MappedSource[], graph: CorpusGraph): Series[] {
  const structured = sources.filter(isStructured);
  const byTitle = [...groupBy(structured, ({ title }) => nameKey(kindInTitle(title)))].filter(
    ([key, members]) =>
      key !== "" &&
      members.length >= MIN_SERIES_SOURCES &&
      members.some(({ hasFields }) => hasFields) &&
      !members.some(({ isRecord }) => isRecord),
  );
  const titled = new Set(byTitle.flatMap(([, members]) => members));
  const byFolder = groupBy(
    structured.filter((source) => !titled.has(source)),
    ({ id }) => folderOfKind(id),
  );
  const found = [
    ...byTitle.map(([key, members]) => ({
      identity: `series:title:${key}`,
      kind: { title: commonest(members.map(({ title }) => kindInTitle(title))) ?? "" },
      members,
    })),
    ...[...byFolder].map(([folder, members]) => ({ identity: `series:folder:${folder}`, kind: { folder }, members })),
  ];
  const series = found.flatMap(({ identity, kind, members }): Series[] => {
    const columns = members.length < MIN_SERIES_SOURCES ? [] : columnsOf(members, graph);
    const hasAgendas = members.filter(({ hasAgenda }) => hasAgenda).length >= members.length / 2;
    // Dates alone make a list, and front matter such as `layout` and `weight` is for a site's generator.
    if (columns.filter((key) => FIELD_ROLES.includes(key) && key !== "date").length === 0 && !hasAgendas) return [];
    return [
      { identity, kind, columns: hasAgendas ? [...columns, AGENDA_COLUMN] : columns, sources: newestFirst(members) },
    ];
  });
  // A table of the few authors of one folder is no landmark of a large project.
  const least = sources[0]?.district ? Math.max(MIN_IN_LARGE_CORPUS, Math.sqrt(sources.length)) : 0;
  return bestFirst(
    series.filter(({ sources: members }) => members.length >= least || members.some(({ isHistory }) => isHistory)),
    ({ sources: { length } }) => length,
  );
}

/** Whether a source would be in the same series as `member`, whose series has this identity. */
export function isOfSeries(source: MappedSource, member: Pick<MappedSource, "id">, identity: string): boolean {
  if (!isStructured(source)) return false;
  return identity.startsWith("series:title:")
    ? identity === `series:title:${nameKey(kindInTitle(source.title))}`
    : folderOfKind(source.id) === folderOfKind(member.id);
}

function isStructured({ hasFields, date, isCopy, isSide, isCode }: MappedSource): boolean {
  return (hasFields || date !== undefined) && !isCopy && !isSide && !isCode;
}

export const AGENDA_COLUMN = "agenda";

function kindInTitle(title = ""): string {
  return title.replace(/\(?\b(?:v?\d[\w./-]*|final|draft)\b\)?/gi, "").replace(/^[\s#:,–—-]+|[\s#:,–—-]+$/g, "");
}

/** Folders that are only years or months are part of the one above. */
function folderOfKind(id: string): string {
  return path.posix.dirname(id.replace(/#[^/]*$/, "/record")).replace(/(?:(?:^|\/)[\d_-]+)+$|^\.$/, "");
}

function columnsOf(members: MappedSource[], graph: CorpusGraph): string[] {
  const sample = members.toSorted((a, b) => compareText(a.hash, b.hash)).slice(0, MAX_SAMPLE);
  const keys = groupBy(
    sample.flatMap(({ hash }) => graph.provenance(hash).fields ?? []),
    (key) => key,
  );
  const shared = [...keys].flatMap(([key, { length }]) =>
    length >= MIN_SHARE_WITH_FIELD * sample.length ? [key] : [],
  );
  return [
    ...FIELD_ROLES.filter((role) => shared.includes(role)),
    ...shared.filter((key) => !FIELD_ROLES.includes(key)).sort(),
  ];
}

/** Whether an area's own sources are mostly this series, so that its page can hold the table. */
export function isAllOf(area: Area, { kind, sources }: Series): boolean {
  if (!("folder" in kind) || sources.length < area.sources.length / 2) return false;
  const own = new Set(area.sources);
  return sources.every((source) => own.has(source));
}
