import { valueHash } from "../../wiki/content-hash.js";
import type { Settings } from "../../wiki/folder/settings.js";
import { bestFirst, uniqueBy } from "../../wiki/ordering.js";
import { INDEX_PAGE } from "../../wiki/page/page.js";
import { PHRASEBOOKS } from "../../wiki/page/phrasebook.js";
import type { ArticleBrief, Brief, Column, PagePointer, Plan } from "../../wiki/plan/brief.js";
import { BY_USER } from "../../wiki/plan/brief.js";
import { nameKey } from "../../wiki/text/names.js";
import { SKIP } from "./outcomes.js";
import { textsByName } from "./page-result.js";
import { goalOf, PLAN_CHANGES } from "./plan-changes.js";
import type { Results } from "./result-type.js";
import { ROW } from "./table-rows.js";

export interface AmendedPlan {
  plan: Plan;
  /** Why each page that `base` had is no longer planned. */
  dropped: Map<string, string>;
}

const FRONT_PAGES = 2;

/**
 * Lays what agents have decided and written over a plan: pages added, retitled and dropped, and a place for each page
 * that has been written, whether or not its subject is still planned. Doing it again changes nothing.
 */
export function amendPlan(
  base: Plan,
  results: Results,
  { instructions = "", maxPages, sourcePages, title }: Settings,
): AmendedPlan {
  const briefs = new Map(base.briefs.map((brief) => [brief.name, brief]));
  const dropped = new Map<string, string>();
  const texts = textsByName(results);
  const begun = new Set([...texts.keys(), ...results.of(ROW).map(({ value }) => value.table)]);
  const skipped = new Set(results.of(SKIP).map(({ value }) => value.page));
  const drop = (name: string, reason: string): void => void (briefs.delete(name) && dropped.set(name, reason));
  const isUnclaimed = (brief: Brief): boolean => !brief.commission && !begun.has(brief.name);
  const isExtractiveTopic = (brief: Brief): boolean => brief.kind === "topic" && isUnclaimed(brief);
  // Beside source pages, a subject's page accounts for every document, which no outline does.
  const givesWay = (brief: Brief): boolean =>
    isExtractiveTopic(brief) || (brief.kind === "subject" && !sourcePages && isUnclaimed(brief));
  const article = (name: string, pageTitle: string, askedBy: string, why: string): ArticleBrief => ({
    kind: "article",
    name,
    identity: `written:${name}`,
    title: pageTitle,
    language: base.language,
    parent: undefined,
    maxBytes: 0,
    askedBy,
    why,
  });

  for (const { author, value } of results.of(PLAN_CHANGES)) {
    const isCurrent = value.goal === goalOf(instructions) || author === BY_USER;
    for (const name of isCurrent ? value.drop : []) if (!texts.has(name)) drop(name, `dropped by ${author}`);
    for (const { name, title: pageTitle, table, ...commission } of value.add.filter(
      (page) => isCurrent || begun.has(page.name),
    )) {
      const known = briefs.get(name);
      const asked = { askedBy: author, why: commission.purpose || "the outline has it", commission };
      const fresh = article(name, pageTitle, author, asked.why);
      if (known?.kind === "table" && known.askedBy === BY_USER)
        briefs.set(name, { ...known, commission, columns: withAdditions(known.columns, table?.columns ?? []) });
      else
        briefs.set(
          name,
          table
            ? { ...fresh, ...asked, ...table, kind: "table" }
            : { ...retitled(known ?? fresh, pageTitle), ...asked },
        );
      dropped.delete(name);
    }
    for (const { page, title: newTitle } of isCurrent ? value.rename : []) {
      const brief = briefs.get(page);
      if (brief) briefs.set(page, retitled(brief, newTitle));
    }
    // They stay until the pages that take their place are there, so that the wiki is whole however soon the budget ends.
    const pages = value.add.every(({ isOverview }) => isOverview)
      ? value.add
      : value.add.filter(({ isOverview }) => !isOverview);
    if (isCurrent && value.dropsRest && pages.every(({ name }) => begun.has(name) || skipped.has(name)))
      for (const { name } of [...briefs.values()].filter(givesWay))
        drop(name, `the outline by ${author} takes its place`);
  }
  for (const [name, { author, value }] of texts) {
    const ownTitle = name === value.name ? value.title : `${value.title} (${PHRASEBOOKS[base.language].otherText})`;
    if (!briefs.has(name))
      briefs.set(name, article(name, name === INDEX_PAGE ? title : ownTitle, author, `${author} wrote it`));
    dropped.delete(name);
  }

  const spare = [...briefs.values()].filter(isExtractiveTopic);
  const counted = [...briefs.values()].filter(({ kind, name }) => kind !== "source" && name !== INDEX_PAGE).length;
  const excess = results.all.length > 0 && maxPages ? counted + FRONT_PAGES - maxPages : 0;
  for (const { name } of excess > 0 ? spare.slice(-excess) : [])
    drop(name, "--max-pages leaves it no room beside the written pages");

  const ordered = bestFirst(briefs.values(), ({ commission }) => Number(commission !== undefined));
  return { plan: { ...base, briefs: ordered.map((brief) => withPointersInto(briefs, brief)) }, dropped };
}

/** An outline may add to the user's columns, and explain those that the user did not. */
function withAdditions(own: Column[], added: Column[]): Column[] {
  const explained = own.map(
    (column) => (column.ask === "" && added.find(({ name }) => nameKey(name) === nameKey(column.name))) || column,
  );
  return uniqueBy([...explained, ...added], ({ name }) => nameKey(name));
}

/** The page's name stays, so that no link breaks, and a topic's old title becomes an alias. */
function retitled(brief: Brief, title: string): Brief {
  if (brief.kind !== "topic") return { ...brief, title };
  return { ...brief, title, names: [title, ...brief.names.filter((name) => nameKey(name) !== nameKey(title))] };
}

function withPointersInto(briefs: Map<string, Brief>, brief: Brief): Brief {
  const current = (pointers: PagePointer[]): PagePointer[] =>
    pointers.flatMap((it) => (briefs.has(it.page) ? [{ ...it, label: briefs.get(it.page)?.title ?? it.label }] : []));
  if (brief.kind === "topic") return { ...brief, related: current(brief.related) };
  return brief.kind === "area" ? { ...brief, topics: current(brief.topics) } : brief;
}

/** A hash of all in the results that `amendPlan` goes by. What it drops is lost to a plan that starts from its outcome. */
export function overlayOf(results: Results): string {
  const names = [
    ...textsByName(results).keys(),
    ...results.of(ROW).map(({ value }) => value.table),
    ...results.of(SKIP).map(({ value }) => value.page),
  ];
  return valueHash([results.of(PLAN_CHANGES).map(({ id }) => id), [...new Set(names)].sort()]);
}
