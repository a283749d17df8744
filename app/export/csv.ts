import { DreamwikiError } from "../../wiki/errors.js";
import { bestFirst } from "../../wiki/ordering.js";
import { sectionsOf } from "../../wiki/page/blocks.js";
import { cellsOf, plainText } from "../../wiki/page/inline.js";
import { pointedPage } from "../../wiki/page/links.js";
import { type Citation, claimsOf, type Page, pageFile } from "../../wiki/page/page.js";
import { csvCell } from "./csv-cell.js";

const COLUMNS = ["document", "subject", "quote", "page", "lines", "wiki_page"];

/** A row for each quote, as RFC 4180 has it. Where documents have pages of their own, other pages only repeat them. */
export function* csvRows(pages: Page[]): Generator<string> {
  yield COLUMNS.join(",");
  const sourcePages = pages.filter(({ type }) => type === "source");
  for (const page of sourcePages.length > 0 ? sourcePages : pages) {
    for (const section of sectionsOf(page.blocks)) {
      const [heading = ""] = section.trail;
      const subject = page.type === "source" ? heading : page.title;
      for (const claim of claimsOf(section)) {
        for (const citation of claim.evidence) {
          // On a document's page the claim is the quote, without the markup and line breaks of its source.
          const quote = page.type === "source" && heading !== "" ? plainText(claim.text) : citation.quote;
          const cells = [citation.source, subject, quote, citation.place ?? "", linesOf(citation), pageFile(page)];
          yield cells.map(csvCell).join(",");
        }
      }
    }
  }
}

/** The largest table of a page, with a column for each of its own and a last one that says where each cell comes from. */
export function* tableCsvRows(page: Page, sourceOfPage: (name: string) => string | undefined): Generator<string> {
  const [table] = bestFirst(
    page.blocks.filter((block) => block.kind === "table"),
    (it) => claimsOf({ blocks: [it] }).length,
  );
  if (!table) throw new DreamwikiError(`the page ${page.name} has no table`);
  const columns = table.columns.map(plainText);
  yield [...columns, "Citations"].map(csvCell).join(",");
  for (const row of table.claims) {
    const cells = cellsOf(row);
    const texts = cells.map((it, at) => (at === 0 && sourceOfPage(pointedPage(it) ?? "")) || plainText(it.text));
    const citations = cells.flatMap(({ evidence }, at) =>
      evidence.length > 0
        ? [
            `${columns[at]}: ${evidence.map((it) => `${it.source} ${linesOf(it)}${it.place ? ` (${it.place})` : ""}`).join(", ")}`,
          ]
        : [],
    );
    yield [...texts, citations.join("; ")].map(csvCell).join(",");
  }
}

function linesOf({ startLine, endLine }: Citation): string {
  return startLine === endLine ? `line ${startLine}` : `lines ${startLine}-${endLine}`;
}
