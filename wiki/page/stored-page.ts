import { finishPage } from "./finish-page.js";
import type { Page, StoredPage } from "./page.js";
import { pageSchema } from "./page-schemas.js";

export function toStoredPage(given: Page): StoredPage {
  return finishPage(pageSchema.parse(given));
}
