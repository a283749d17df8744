import { MEMORY_PAGE } from "../../wiki/page/page.js";
import type { Addresses } from "./addresses.js";
import type { SearchEntry } from "./browser-data.js";
import { splitPage } from "./page-text.js";
import { markdownToText } from "./render-markdown.js";
import type { Site } from "./site.js";
import { kindOf } from "./site-page.js";

/** The browser downloads and indexes all of the text, so the pages of a large wiki each give less. */
const MAX_CHARACTERS = 3_000_000;

export function searchEntries(site: Site, addresses: Addresses): SearchEntry[] {
  const pages = site.pages.filter(({ name }) => name !== MEMORY_PAGE);
  const share = Math.floor(MAX_CHARACTERS / pages.length);
  return pages.map((page) => ({
    href: addresses.page(page.name),
    title: page.title,
    label: site.labelOf(page),
    aliases: page.aliases,
    kind: kindOf(page),
    description: page.description,
    // A front page mentions everything, and would be found by every query.
    text: page.type === "index" ? "" : markdownToText(splitPage(page).body).slice(0, share),
  }));
}
