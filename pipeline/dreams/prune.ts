import type { StoredPage } from "../../wiki/page.js";
import { contentAllowance, fitToSize } from "../size-budget.js";
import type { DreamPass } from "./dream-pass.js";

/** Holds the wiki to its size, which merges, suggestions and a corpus that shrinks can all take it past. */
export const prune: DreamPass = {
  name: "prune",
  run({ run: { store, draft, warnings }, plan, settings, editor }) {
    const pages = draft.pages().filter(({ type }) => type !== "index");
    // Pages in much use give way last.
    const shareOf = ({ name }: StoredPage): number =>
      store.pages.favourites.get(name, draft.version) === undefined ? 1 : 2;
    const totalAt = (cap: number): number =>
      pages.reduce((sum, page) => sum + Math.min(bytesOf(page), cap * shareOf(page)), 0);
    const allowance = contentAllowance(plan.textBytes, settings);
    let cap = Math.max(0, ...pages.map(bytesOf));
    while (totalAt(cap) > allowance) cap = Math.floor(0.95 * cap);

    for (const page of pages.filter((it) => bytesOf(it) > cap * shareOf(it))) {
      const { page: fitted, cuts } = fitToSize(page, cap * shareOf(page));
      editor.revise(fitted, `cuts for space: ${cuts}`);
      if (cuts > 0) warnings.add("Some pages were shortened to keep the wiki within its size; --max-size raises that.");
    }
  },
};

function bytesOf({ markdown }: StoredPage): number {
  return Buffer.byteLength(markdown);
}
