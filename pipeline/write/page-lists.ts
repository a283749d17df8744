import { isFound } from "../../agents/results/table-page.js";
import type { WikiView } from "../../agents/wiki-view.js";
import { PHRASEBOOKS } from "../../wiki/page/phrasebook.js";
import type { PagePointer, QuotedBrief, SourcePointer, SubjectBrief } from "../../wiki/plan/brief.js";
import { briefsOfKind } from "../../wiki/plan/brief.js";
import { LARGE_CORPUS } from "../../wiki/plan/regions.js";
import type { Store } from "../../wiki/store/store.js";
import { nameKey } from "../../wiki/text/names.js";

const MAX_PLACES_NAMED = 3;
const MAX_HIGHLIGHTS = 6;

/** The brief of an area or a subject, with its lists as the other pages have turned out. */
export function withCurrentLists(brief: QuotedBrief, { pages }: Store, wiki: WikiView): QuotedBrief {
  if (brief.kind === "subject") return withEveryDocument(brief, wiki);
  if (brief.kind !== "area") return brief;
  const described = (pointer: PagePointer): PagePointer[] => {
    const page = pages.accepted(pointer.page, wiki.snapshot.version);
    return page ? [{ ...pointer, note: page.description }] : [];
  };
  const listed = new Set(brief.sources.map((it) => ("source" in it ? it.source : "")));
  // A topic that came to no page is folded into its area.
  const folded = brief.topics.flatMap((topic): SourcePointer[] => {
    const planned = wiki.brief(topic.page);
    const home = planned?.kind === "topic" && described(topic).length === 0 ? planned.home : undefined;
    return home?.isWholeSource && !listed.has(home.id) && !brief.table && !wiki.settings.sourcePages
      ? [{ source: home.id, hash: home.hash, date: home.date, note: topic.label }]
      : [];
  });
  // A folder's path tells little of what is in it, and in a large corpus few have a README.
  const highlights = (name: string): string =>
    wiki.plan.sources >= LARGE_CORPUS ? highlightsOf(name, { pages }, wiki) : "";
  const areas = brief.component
    ? brief.areas.flatMap(described)
    : brief.areas.map((inner) => ({ ...inner, note: highlights(inner.page) || inner.note }));
  // The front page says what a top area includes.
  const description = `${brief.parent ? highlights(brief.name) : ""} ${brief.description}`.trim();
  return {
    ...brief,
    description,
    areas,
    topics: brief.topics.flatMap(described),
    sources: [...folded, ...brief.sources],
  };
}

/** Its first areas and topics, as a sentence. Empty if it has none. */
function highlightsOf(name: string, { pages }: Pick<Store, "pages">, wiki: WikiView): string {
  const area = wiki.brief(name);
  if (area?.kind !== "area") return "";
  const topics = area.topics.flatMap(({ page, label }) => {
    const topic = wiki.brief(page);
    return pages.accepted(page, wiki.snapshot.version) ? [topic?.kind === "topic" ? topic.names[0] : label] : [];
  });
  const labels = [...area.areas.map(({ label }) => label), ...topics].slice(0, MAX_HIGHLIGHTS);
  return labels.length > 0 ? PHRASEBOOKS[area.language].including(labels) : "";
}

/** Beside source pages, a subject's page is its column of the table: each document as found, no match or unreadable. */
function withEveryDocument(brief: SubjectBrief, wiki: WikiView): SubjectBrief {
  const table = wiki.subjectsTable();
  const column = table?.columns.findIndex(({ name }) => nameKey(name) === nameKey(brief.title)) ?? -1;
  if (!table || column < 0 || !wiki.settings.sourcePages) return brief;
  const words = PHRASEBOOKS[brief.language];
  const pageOf = new Map(briefsOfKind(wiki.plan.briefs, "source").map(({ source, name }) => [source.id, name]));
  const pointers = wiki.rows.of(table).map(({ row, hash = "", cells: { [column]: cell } }): PagePointer => {
    const lines = cell && isFound(cell) ? cell.claim.evidence.map(({ startLine }) => startLine) : [];
    const places = [
      ...new Set(lines.map((line) => wiki.snapshot.documents.placeAt(hash, line) ?? words.lines(line, line))),
    ];
    return {
      page: pageOf.get(row) ?? "",
      label: "",
      note: places.slice(0, MAX_PLACES_NAMED).join(words.comma) + (places.length > MAX_PLACES_NAMED ? "…" : ""),
    };
  });
  const found = pointers.filter(({ note }) => note !== "");
  const lists = [
    { heading: words.found, pointers: found },
    { heading: words.noMatch, pointers: pointers.filter(({ note }) => note === "") },
    {
      heading: words.unreadable,
      pointers: wiki.snapshot.skipped().map(({ path, reason }) => ({ source: path, note: reason })),
    },
  ];
  return { ...brief, description: words.foundIn(found.length, pointers.length), lists };
}
