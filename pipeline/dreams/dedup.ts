import type { Likeness } from "../../agents/extractive/sameness.js";
import { likenessOf, placeOf, possibleTwins, whySame } from "../../agents/extractive/sameness.js";
import { MERGE, mergeTaskId } from "../../agents/tasks/merge.js";
import { bestFirst, uniqueBy } from "../../wiki/ordering.js";
import { addToSection, listItem, sectionsOf } from "../../wiki/page/blocks.js";
import { plainText } from "../../wiki/page/inline.js";
import { pointedPage } from "../../wiki/page/links.js";
import type { Block, Claim, Page } from "../../wiki/page/page.js";
import { claimsIn, claimsOf, leadOf } from "../../wiki/page/page.js";
import { PHRASEBOOKS } from "../../wiki/page/phrasebook.js";
import type { Snapshot } from "../../wiki/store/snapshot.js";
import { nameKey } from "../../wiki/text/names.js";
import type { DreamPass } from "./dream-pass.js";

/** Merges extractive topics that are about one thing. Link repair then repoints the links to the page that went. */
export const dedup: DreamPass = {
  name: "dedup",
  run({ wiki: { snapshot: draft, results }, touched, editor }) {
    const judgedSame = new Set(results.of(MERGE).flatMap(({ task, value }) => (value.isSame ? [task] : [])));
    const reasonToMerge = (a: Likeness, b: Likeness): string | undefined =>
      whySame(a, b) ?? (judgedSame.has(mergeTaskId(a.page.name, b.page.name)) ? "judged the same" : undefined);
    for (const names of possibleTwins(draft.pages())) {
      const isJudged = judgedSame.size > 0 && names.some((a) => names.some((b) => judgedSame.has(mergeTaskId(a, b))));
      if (!isJudged && !names.some((name) => touched.has(name))) continue;
      const kept: Likeness[] = [];
      // The fullest page keeps its name and its lead.
      for (const page of bestFirst(
        names.flatMap((name) => draft.page(name) ?? []),
        (it) => claimsOf(it).length,
      )) {
        const likeness = likenessOf(page, draft);
        const twin = kept.find((other) => reasonToMerge(other, likeness));
        if (!twin) {
          kept.push(likeness);
          continue;
        }
        const merged = mergePages(twin.page, page, draft);
        editor.merge(merged, page.name, reasonToMerge(twin, likeness) ?? "");
        kept[kept.indexOf(twin)] = likenessOf(merged, draft);
      }
    }
  },
};

/** Keeps every claim and alias of both. A claim that both make from the same evidence, or under the same label, stands once. */
export function mergePages(survivor: Page, absorbed: Page, snapshot: Snapshot): Page {
  const keyOf = (claim: Claim): string => {
    const words = plainText(claim.text.replace(/^\*\*.+?\*\*\S? ?/, ""));
    return pointedPage(claim) ?? `${claim.evidence.map((citation) => placeOf(citation, snapshot))} ${nameKey(words)}`;
  };
  const present = new Set(survivor.blocks.flatMap(claimsIn).map(keyOf));
  // A manual and its HTML say the same from different files.
  const said = new Set(claimsOf(survivor).map(({ text }) => nameKey(plainText(text))));
  const newItems = (blocks: Block[]): Block[] =>
    blocks
      .flatMap(claimsIn)
      .filter((claim) => !present.has(keyOf(claim)) && !said.has(nameKey(plainText(claim.text))))
      .map(listItem);
  const aliases = uniqueBy([survivor.title, ...survivor.aliases, absorbed.title, ...absorbed.aliases], (alias) =>
    alias.toLowerCase(),
  ).slice(1);
  const [opening = { blocks: [] }, ...sections] = sectionsOf(absorbed.blocks);

  const takesLead = !leadOf(survivor) && leadOf(absorbed) !== undefined;
  let blocks = takesLead
    ? [
        ...opening.blocks,
        ...sectionsOf(survivor.blocks)
          .slice(1)
          .flatMap((section) => section.blocks),
      ]
    : addToSection(
        survivor.blocks,
        PHRASEBOOKS[survivor.language].details,
        leadOf(absorbed) ? newItems(opening.blocks) : [],
        true,
      );
  for (const section of sections)
    blocks = addToSection(blocks, section.trail[0] ?? "", newItems(section.blocks), claimsOf(section).length > 0);
  return { ...survivor, description: takesLead ? absorbed.description : survivor.description, aliases, blocks };
}
