import { locateQuote } from "../wiki/locate-quote.js";
import { type Citation, mapEntries, type Page } from "../wiki/page.js";
import type { Snapshot } from "../wiki/snapshot.js";

/**
 * A page as the sources now bear it out: quotes that moved get their new lines and paths, and claims that lost
 * any evidence go. So does the description, if the opening claim is among those.
 */
export function retractUnsupported(page: Page, snapshot: Snapshot): Page {
  const checker = snapshot.citationChecker();
  const pathOf = (source: string): string | undefined =>
    snapshot.sourceHash(source) ? source : snapshot.newPathOf(source);
  const relocated = (citation: Citation): Citation[] => {
    const source = pathOf(citation.source);
    if (source === undefined) return [];
    if (checker.problemWith({ ...citation, source }) === undefined) return [{ ...citation, source }];
    const found = locateQuote(source, snapshot.sourceText(source) ?? "", citation.quote, citation.startLine);
    return found ? [found] : [];
  };
  const standing = mapEntries(page, (entry) => {
    if (entry.kind === "page") return entry;
    if (entry.kind === "source") {
      const source = pathOf(entry.source);
      return source === undefined ? undefined : { ...entry, source };
    }
    const evidence = entry.evidence.flatMap(relocated);
    return evidence.length === entry.evidence.length ? { ...entry, evidence } : undefined;
  });
  return hasSameLead(standing, page) || page.type !== "topic" ? standing : { ...standing, description: "" };
}

/** The same, but nothing for a page that has lost its opening claim: the extractive page is then the better one. */
export function withStandingClaims(page: Page, snapshot: Snapshot): Page | undefined {
  const standing = retractUnsupported(page, snapshot);
  return hasSameLead(standing, page) ? standing : undefined;
}

function hasSameLead(a: Page, b: Page): boolean {
  return a.lead[0]?.text === b.lead[0]?.text;
}
