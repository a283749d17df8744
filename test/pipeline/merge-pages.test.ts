import { expect, test } from "vitest";
import type { OpenWiki } from "../../app/wiki.js";
import { mergePages } from "../../pipeline/dreams/dedup.js";
import { mapClaims } from "../../wiki/page/blocks.js";
import { claimsOf } from "../../wiki/page/page.js";
import { HANDBOOK } from "../support/corpora.js";
import { built } from "../support/wikis.js";

test("what two pages say alike from a text in two formats stands once on their merged page", async () => {
  const { snapshot } = ((await built(HANDBOOK)).wiki as OpenWiki).contents();
  const page = snapshot.page("payout");
  const blocks = mapClaims(page.blocks, ({ text, evidence }) => ({
    text,
    evidence: evidence.map((citation) => ({ ...citation, source: "support/refund.md", startLine: 90, endLine: 90 })),
  }));
  expect(claimsOf(page).length).toBeGreaterThan(1);
  expect(claimsOf(mergePages(page, { ...page, name: "payout-2", blocks }, snapshot))).toEqual(claimsOf(page));
});
