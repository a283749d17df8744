import { fitToSize } from "../../wiki/page/fit-page.js";
import type { StoredPage } from "../../wiki/page/page.js";
import { EXTRACTIVE_AUTHOR } from "../../wiki/page/page.js";
import { contentAllowance } from "../../wiki/plan/size-budget.js";
import type { DreamPass } from "./dream-pass.js";

const MIN_CAP = 1000;

/** Holds the wiki to its size, which merges, written pages and a corpus that shrinks can all take it past. */
export const prune: DreamPass = {
  name: "prune",
  run({ store, wiki: { snapshot: draft, plan, settings }, editor, warn }) {
    const all = draft.pages().filter(({ type }) => type !== "index");
    // What was paid for is never cut. Nor is a page that lists every document, since a list with gaps would mislead.
    const listKinds = settings.sourcePages ? ["table", "series", "subject", "area"] : ["table", "series"];
    const lists = new Set(
      plan.briefs
        .filter((brief) => listKinds.includes(brief.kind) || (brief.kind === "area" && brief.table))
        .map(({ name }) => name),
    );
    const isWhole = ({ name, author }: StoredPage): boolean => lists.has(name) || author !== EXTRACTIVE_AUTHOR;
    const pages = all.filter((page) => !isWhole(page));
    // Pages in much use give way last.
    const shareOf = ({ name }: StoredPage): number =>
      store.pages.favourites.get(name, draft.version) === undefined ? 1 : 2;
    const totalAt = (cap: number): number =>
      all.reduce(
        (sum, page) => sum + (isWhole(page) ? bytesOf(page) : Math.min(bytesOf(page), cap * shareOf(page))),
        0,
      );
    const allowance = contentAllowance(plan.textBytes, settings, all.filter(({ type }) => type !== "source").length);

    let cap = pages.reduce((most, page) => Math.max(most, bytesOf(page)), 0);
    while (cap > MIN_CAP && totalAt(cap) > allowance) cap = Math.floor(0.95 * cap);
    const isOver = totalAt(cap) > allowance;
    let isShortened = false;
    for (const page of pages.filter((it) => bytesOf(it) > cap * shareOf(it))) {
      const { page: fitted, cuts } = fitToSize(page, cap * shareOf(page));
      editor.revise(fitted, `cuts for space: ${cuts}`);
      isShortened ||= cuts > 0;
    }
    if (isOver)
      warn(
        `The wiki is over its size limit${isShortened ? ", though some extractive pages were shortened" : ""}: every document must have its page or row, and what an agent wrote is never cut. --max-size raises the limit.`,
      );
    else if (isShortened)
      warn("Some extractive pages were shortened to fit the wiki's size limit; --max-size raises that.");
  },
};

function bytesOf({ markdown }: StoredPage): number {
  return Buffer.byteLength(markdown);
}
