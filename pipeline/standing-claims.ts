import { locateQuote } from "../wiki/locate-quote.js";
import { type Citation, mapEntries, type Page } from "../wiki/page.js";
import type { Snapshot } from "../wiki/snapshot.js";

/**
 * An agent's page as the sources now bear it out: quotes that moved get their new lines, and claims that lost
 * any evidence go. Nothing, if its opening claim is among those.
 */
export function withStandingClaims(page: Page, snapshot: Snapshot): Page | undefined {
  const texts = new Map<string, string | undefined>();
  const relocated = ({ source, quote, startLine }: Citation): Citation[] => {
    if (!texts.has(source)) texts.set(source, snapshot.sourceText(source));
    const citation = locateQuote(source, texts.get(source) ?? "", quote, startLine);
    return citation ? [citation] : [];
  };
  const standing = mapEntries(page, (entry) => {
    if (entry.kind === "source") return snapshot.sourceHash(entry.source) ? entry : undefined;
    if (entry.kind === "page") return entry;
    const evidence = entry.evidence.flatMap(relocated);
    return evidence.length === entry.evidence.length ? { ...entry, evidence } : undefined;
  });
  return standing.lead[0]?.text === page.lead[0]?.text ? standing : undefined;
}
