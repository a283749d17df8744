import { bestFirst, groupBy } from "../../wiki/ordering.js";
import { plainText } from "../../wiki/page/inline.js";
import { type Citation, citationsOf, EXTRACTIVE_AUTHOR, type Page } from "../../wiki/page/page.js";
import { lineNumbers, withFootnotes } from "../../wiki/page/page-lines.js";
import { footnoteFor } from "../../wiki/page/render-page.js";
import { spacedTerms } from "../../wiki/text/terms.js";
import type { OpenPage } from "../retrieve/page-excerpt.js";
import type { Candidate } from "../retrieve/source-passages.js";
import { coverageOf, type Evidence, remembering } from "./signal.js";

const MAX_PARTS = 40;
const MAX_REACHED = 60;
/** A line leads anywhere only if it holds this share of what the best one does. */
const MIN_SHARE = 0.6;
/** A source that a page cites more often than this, as a table cites a staff list, says less about any one line. */
const USUAL_CITATIONS = 8;

interface Lead {
  open: OpenPage;
  line: number;
  /** The share of the query that the line holds, with its headings and its page's title. */
  strength: number;
}

/** A row or a statement that matches leads to the lines that it cites, in whatever words those are. */
export const pages: Evidence = ({ passages, pageParts }) => {
  const { query } = passages;
  const coverage = coverageOf(passages, pageParts);
  const best = pageParts[0]?.score ?? 0;
  const leads = pageParts.slice(0, MAX_PARTS).flatMap(({ item: { passage, open }, score }) =>
    lineNumbers(passage).map((line): Lead => {
      const held = ` ${spacedTerms([passage.title, ...passage.headings, plainText(open.lines.lines[line - 1] ?? "")].join(" "))}`;
      const byOtherName = query.otherNames.flatMap(({ terms, standsFor }) =>
        held.includes(` ${terms.join(" ")} `) ? standsFor : [],
      );
      return {
        open,
        line,
        strength: (score / best) * coverage((at) => held.includes(` ${query.terms[at]} `) || byOtherName.includes(at)),
      };
    }),
  );
  const ranked = bestFirst(leads, ({ strength }) => strength);
  const reached = new Map<Candidate, Lead>();
  for (const lead of ranked.filter(({ strength }) => strength > MIN_SHARE * (ranked[0]?.strength ?? 0))) {
    for (const { source, startLine } of reached.size < MAX_REACHED ? citationsAt(lead) : []) {
      const candidate = passages.atLine(source, startLine);
      if (candidate && !reached.has(candidate)) reached.set(candidate, lead);
    }
  }
  const citationsBySource = remembering((page: Page) => groupBy(citationsOf(page), ({ source }) => source));
  return {
    reached: new Map(Array.from(reached, ([candidate, { open }]) => [candidate, `the page ${open.page.name}`])),
    measure: () => (candidate) => {
      const lead = reached.get(candidate);
      if (!lead) return {};
      const { page } = lead.open;
      const cited = citationsBySource(page).get(candidate.item.source)?.length ?? 0;
      const strength = lead.strength * Math.sqrt(Math.min(1, USUAL_CITATIONS / cited));
      return { [page.author === EXTRACTIVE_AUTHOR ? "page" : "writtenPage"]: strength };
    },
  };
};

function citationsAt({ open, line }: Lead): Citation[] {
  const { page, lines } = open;
  open.citations ??= new Map(citationsOf(page).map((citation) => [footnoteFor(citation, page), citation]));
  return withFootnotes(lines, [line]).cited.flatMap(
    (number) => open.citations?.get(lines.footnotes.get(number) ?? "") ?? [],
  );
}
