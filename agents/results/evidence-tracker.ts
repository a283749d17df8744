import { fileNameOf } from "../../graph/code/file-tree.js";
import type { PassageIndex } from "../../search/index/passage-index.js";
import { contextHash } from "../../wiki/evidence/context.js";
import { locateQuote } from "../../wiki/evidence/locate-quote.js";
import { SourceTexts } from "../../wiki/evidence/source-texts.js";
import { bestFirst, compareText, groupBy } from "../../wiki/ordering.js";
import type { Citation, Claim } from "../../wiki/page/page.js";
import type { Snapshot } from "../../wiki/store/snapshot.js";
import type { Basis } from "./basis.js";
import { sourcesQuoting, unknownAmong } from "./basis.js";

/** Follows the citations of one piece of work to where their quotes stand in a version. */
export class EvidenceTracker {
  readonly #texts: SourceTexts;
  readonly #index: PassageIndex;
  readonly #basis: Map<string, Basis[number]>;
  readonly #citations: Map<string, Citation[]>;
  readonly #paths = new Map<string, string | undefined>();

  constructor(claims: Claim[], basis: Basis, snapshot: Snapshot, index: PassageIndex) {
    this.#texts = new SourceTexts(snapshot);
    this.#index = index;
    this.#basis = new Map(basis.map((document) => [document.source, document]));
    this.#citations = groupBy(
      claims.flatMap(({ evidence }) => evidence),
      ({ source }) => source,
    );
  }

  /** The claim with the paths, lines and contexts that its quotes now have. Nothing if any of them is gone. */
  follow(claim: Claim): Claim | undefined {
    const evidence = claim.evidence.flatMap((citation) => this.#follow(citation, claim.text) ?? []);
    return evidence.length === claim.evidence.length ? { ...claim, evidence } : undefined;
  }

  /** Where a cited source is now, even if it was edited on the way. */
  pathOf(source: string): string | undefined {
    if (!this.#paths.has(source))
      this.#paths.set(source, this.#texts.snapshot.sourceHash(source) ? source : this.#findMoved(source));
    return this.#paths.get(source);
  }

  #follow(citation: Citation, claim: string): Citation | undefined {
    const source = this.pathOf(citation.source);
    const text = source === undefined ? undefined : this.#texts.get(source);
    if (!text) return undefined;
    const isUnchanged = this.#texts.snapshot.sourceHash(text.id) === this.#basis.get(citation.source)?.hash;
    const moved = { ...citation, source: text.id };
    // Even in a document that has not changed, since a lock file can say anything.
    const found = this.#texts.problemWith(moved) === undefined ? moved : locateQuote(text, citation, claim);
    if (!found || citation.context === undefined || (isUnchanged && found === moved)) return found;
    // Under another name and with other content, it may be another document, and a reviewer should look.
    const isInDoubt = !isUnchanged && fileNameOf(text.id) !== fileNameOf(citation.source);
    return { ...found, context: contextHash(text, found) + (isInDoubt ? "?" : "") };
  }

  /** By its content hash or, if it was also edited, by its quotes in the index. */
  #findMoved(source: string): string | undefined {
    const { snapshot } = this.#texts;
    const { hash = "", twins = [] } = this.#basis.get(source) ?? {};
    const nearness = (id: string): number => sharedEnding(id, source);
    const [copy] = bestFirst(hash ? snapshot.holders(hash) : [], nearness);
    if (copy !== undefined) return copy;

    const citations = this.#citations.get(source) ?? [];
    const candidates = unknownAmong(sourcesQuoting(citations, snapshot, this.#index), twins).flatMap(({ id }) => {
      const text = this.#texts.get(id);
      const found = text ? citations.flatMap((citation) => locateQuote(text, citation, "") ?? []) : [];
      const inContext = found.filter(
        (it) => text && citations.some(({ context }) => context === contextHash(text, it)),
      );
      const isSame =
        fileNameOf(id) === fileNameOf(source) ||
        2 * inContext.length >= citations.length ||
        (found.length === citations.length && twins.length === 0 && hash !== "");
      return isSame ? [{ id, worth: nearness(id) + found.length / citations.length }] : [];
    });
    candidates.sort((a, b) => compareText(a.id, b.id));
    return bestFirst(candidates, ({ worth }) => worth)[0]?.id;
  }
}

/** How many names two paths have in common, counted from the file's. */
export function sharedEnding(a: string, b: string): number {
  const [first, second] = [a.split("/").reverse(), b.split("/").reverse()];
  const differing = first.findIndex((name, at) => name !== second[at]);
  return differing < 0 ? first.length : differing;
}
