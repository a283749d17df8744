import { mapClaims } from "./blocks.js";
import { isNoteItem, linksOf } from "./links.js";
import type { Page, StoredPage } from "./page.js";
import { PHRASEBOOKS } from "./phrasebook.js";
import { renderPage } from "./render-page.js";

/** Adds the links and the Markdown to a page that is known to be valid. Readers use it, and so need not load the schemas. */
export function finishPage(page: Page): StoredPage {
  // Notes stand outside versions, so a link to one is none of the page's own.
  const blocks = mapClaims(page.blocks, (claim) => (isNoteItem(claim, PHRASEBOOKS[page.language]) ? undefined : claim));
  return {
    ...page,
    links: [...new Set(linksOf({ ...page, blocks }).map(({ target }) => target))],
    markdown: renderPage(page),
  };
}
