import type { Spend } from "../../coordination-log/ledger.js";
import { EXTRACTIVE_AUTHOR } from "../../wiki/page/page.js";
import type { Brief } from "../../wiki/plan/brief.js";
import type { Store } from "../../wiki/store/store.js";
import type { Task } from "../../wiki/store/task-table.js";
import { RunHistory } from "./run-history.js";
import type { Site } from "./site.js";
import { PERSON, type SitePage } from "./site-page.js";

/** A page that an agent or the user asked for, or that an agent wrote unasked. */
export interface OutlineEntry {
  brief: Brief;
  /** Missing until there is something to show of it. */
  page: SitePage | undefined;
  whySetAside: string | undefined;
}

export interface AgentsWork {
  outline: OutlineEntry[];
  /** For outside agents. Claude's are counted in `history`. */
  waiting: (Task & { isTaken: boolean })[];
  /** How many results have been handed in since the last run. */
  unpublished: number;
  history: RunHistory;
  spend: Spend[];
}

/** The outline is that of `site`'s version. Tasks and spend belong to none. */
export function agentsWorkIn(store: Store, site: Site): AgentsWork {
  const taken = new Set(Array.from(store.tasks.taken.getRange(), ({ value }) => value.task.id));
  const done = new Set(store.results.all().map(({ task }) => task));
  return {
    outline: site.snapshot ? outlineOf(store, site, site.snapshot.version) : [],
    waiting: (store.tasks.queue() ?? [])
      .filter(({ id }) => !done.has(id))
      .map((task) => ({ ...task, isTaken: taken.has(task.id) })),
    unpublished: store.results.pending().length,
    history: RunHistory.of(store),
    spend: store.ledger.spend(),
  };
}

export function isWritten(page: SitePage | undefined): page is SitePage {
  return page !== undefined && page.author !== EXTRACTIVE_AUTHOR;
}

function outlineOf(store: Store, site: Site, version: number): OutlineEntry[] {
  const setAside = new Map(store.versions.get(version).setAside?.map(({ name, reason }) => [name, reason]));
  const pages = new Map(site.pages.map((page) => [page.name, page]));
  return store.plan
    .read(version)
    .briefs.map((brief) => ({ brief, page: pages.get(brief.name), whySetAside: setAside.get(brief.name) }))
    .filter(({ brief, page, whySetAside }) => {
      // The page of each document repeats its row of a table, which stands for them all.
      const isAsked = brief.commission !== undefined || brief.kind === "table" || brief.kind === "article";
      return (
        isAsked || whySetAside !== undefined || (isWritten(page) && page.author !== PERSON && brief.kind !== "source")
      );
    });
}
