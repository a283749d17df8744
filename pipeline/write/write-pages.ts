import { overlayOf } from "../../agents/results/amend-plan.js";
import type { WikiView } from "../../agents/wiki-view.js";
import { valueHash } from "../../wiki/content-hash.js";
import { bestFirst, groupBy } from "../../wiki/ordering.js";
import { MentionLinker } from "../../wiki/page/link-mentions.js";
import { repointLinks } from "../../wiki/page/links.js";
import { INDEX_PAGE } from "../../wiki/page/page.js";
import type { Brief, QuotedBrief } from "../../wiki/plan/brief.js";
import { BY_USER, briefsOfKind, frameOf } from "../../wiki/plan/brief.js";
import type { Snapshot } from "../../wiki/store/snapshot.js";
import type { Store } from "../../wiki/store/store.js";
import { isReservedName } from "../../wiki/text/names.js";
import type { BasePlan } from "../plan/plan-pages.js";
import type { Workers } from "../run/workers.js";
import { COORDINATOR } from "../run/workers.js";
import { briefHash, ExtractivePages } from "./extractive-pages.js";
import { PageEditor } from "./page-editor.js";
import { withCurrentLists } from "./page-lists.js";

/**
 * Stores the plan, and makes the draft's pages match it: what agents and people wrote, as far as its evidence
 * stands, and the extractive agent's page wherever there is no other. Returns warnings.
 */
export async function writePages(
  store: Store,
  wiki: WikiView,
  workers: Workers,
  { linkTargets, regions }: Pick<BasePlan, "linkTargets" | "regions">,
): Promise<string[]> {
  const { snapshot: draft, plan } = wiki;
  const editor = new PageEditor(store, draft, COORDINATOR);
  const written = new Map(
    plan.briefs.flatMap((brief) => wiki.agentsPage(brief) ?? []).map((page) => [page.name, page]),
  );
  const quoted = plan.briefs.filter(
    (brief): brief is QuotedBrief => brief.kind !== "article" && brief.kind !== "table" && !written.has(brief.name),
  );
  const isStale = (brief: Brief): boolean =>
    store.pages.states.get(brief.name, draft.version)?.brief !== briefHash(brief);
  const stale = quoted.filter((brief) => brief.kind !== "subject" && brief.kind !== "area" && isStale(brief));
  const unplanned = unplannedPages(store, wiki);

  undoMerges(store, draft, editor, new Set([...unplanned.keys(), ...written.keys(), ...stale.map(({ name }) => name)]));
  for (const [name, reason] of unplanned) editor.withdraw(name, { state: "removed", reason });
  const counts = {
    topics: plan.briefs.filter((brief) => frameOf(brief).type === "topic").length,
    areas: briefsOfKind(plan.briefs, "area").length,
  };
  store.log.append(COORDINATOR, { type: "plan-made", plan: valueHash(plan.briefs), ...counts }, () => {
    store.plan.amend(draft.version, plan);
    store.plan.setRegions(draft.version, regions && { ...regions, overlay: overlayOf(wiki.results) });
  });

  // A link to a page that is planned and still unwritten stays plain words until that page is there.
  const expected = new Set([INDEX_PAGE, ...written.keys(), ...quoted.map(({ name }) => name)]);
  const linker = new MentionLinker(linkTargets.filter(({ page }) => expected.has(page)));
  for (const page of written.values()) {
    const linked = page.type !== "index" && wiki.written.texts.has(page.name) ? linker.link(page) : page;
    editor.accept(repointLinks(linked, ({ target }) => (expected.has(target) ? target : undefined)));
  }
  for (const { name } of plan.briefs.filter((brief) => !expected.has(brief.name))) {
    const reason = wiki.whySetAside(name);
    editor.withdraw(name, reason === undefined ? { state: "brief" } : { state: "set aside", reason });
  }

  const writer = new ExtractivePages(store, draft, workers, linker);
  const lists = quoted.filter(({ kind }) => kind === "subject" || kind === "area");
  let done = 0;
  const onWritten = (): void =>
    workers.report({ stage: "write", done: ++done, total: stale.length + lists.length, unit: "pages" });
  await writer.write(stale, onWritten);
  // These pages list the others, so they wait for them, and an area for those within it.
  const depthOf = (brief: Brief | undefined): number =>
    brief?.parent ? 1 + depthOf(wiki.brief(brief.parent.page)) : 0;
  for (const level of groupBy(bestFirst(lists, depthOf), depthOf).values())
    await writer.write(level.map((brief) => withCurrentLists(brief, store, wiki)).filter(isStale), onWritten);
  return writer.warnings;
}

/** The pages that leave the plan, each with its reason. */
function unplannedPages({ plan, pages }: Store, wiki: WikiView): Map<string, string> {
  const { snapshot } = wiki;
  const names = [...plan.briefs.entries(snapshot.version), ...pages.hashes.entries(snapshot.version)].map(
    ([name]) => name,
  );
  const isFrontPage = (name: string): boolean => isReservedName(name) && !plan.briefs.get(name, snapshot.version);
  const whyUnplanned = (brief: Brief | undefined): string => {
    const source = brief?.kind === "source" ? brief.source.id : brief?.kind === "topic" ? brief.home?.id : undefined;
    if (source !== undefined && !snapshot.sourceHash(source)) return `its source, ${source}, is gone`;
    if (brief?.askedBy === BY_USER) return "the settings no longer ask for it";
    if (brief?.kind === "area") return "its sources are gone, or belong to other areas";
    if (brief?.kind === "series") return "too few documents of its kind are left";
    if (brief && brief.kind !== "topic")
      return "no outline for the present instructions asks for it, and no text of it is kept";
    return "the sources no longer speak of it, or --max-pages leaves it no room";
  };
  const leaving = names.filter((name) => !wiki.brief(name) && !isFrontPage(name));
  return new Map(
    leaving.map((name) => [name, wiki.dropped.get(name) ?? whyUnplanned(plan.briefs.get(name, snapshot.version))]),
  );
}

/** A merged page mixes several pages' claims. When one of them changes, all go back to their own, to be merged anew. */
function undoMerges({ log, pages }: Store, { version }: Snapshot, editor: PageEditor, changing: Set<string>): void {
  const merged = [...pages.mergedInto.entries(version)].map(([absorbed]) => absorbed);
  for (const [survivor, absorbed] of groupBy(merged, (name) => pages.survivorOf(name, version))) {
    const group = [survivor, ...absorbed];
    if (!group.some((name) => changing.has(name))) continue;
    log.atomically(() => {
      for (const name of group) editor.restore(name);
    });
  }
}
