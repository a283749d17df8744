import { mapClaims, sectionsOf } from "../page/blocks.js";
import { finishPage } from "../page/finish-page.js";
import { linksIn, plainText } from "../page/inline.js";
import { isNoteItem } from "../page/links.js";
import { type Claim, claimsOf, type StoredPage } from "../page/page.js";
import { PHRASEBOOKS } from "../page/phrasebook.js";
import { type Note, stands } from "./note.js";
import { readNotes } from "./notebook.js";

/** An item of a list that ends with a link in brackets, as `noteLink` writes it. */
const NOTE_ITEM = /^- .*\(\[\[([^|\]\n]+)\|[^\]\n]*\]\]\)\r?(?:\n|$)/gm;
const EMPTY_SECTION = /^## .*\s+(?=^## |^\[\^|(?![\s\S]))/gm;

/** A version repeats notes on its pages and never changes. This takes out those that have been withdrawn since. */
export class Withdrawals {
  /** By id, in the order in which they were withdrawn. Each has its finding, unless a note that stands has the same. */
  readonly #withdrawn = new Map<string, string | undefined>();

  /** `notes` are oldest first. */
  constructor(notes: Note[]) {
    const findingOf = ({ check }: Note): string | undefined => check?.claim && plainText(check.claim.text);
    const byId = new Map(notes.map((note) => [note.id, note]));
    const standing = new Set(notes.filter(stands).map(findingOf));
    for (const { id, replaces, retracts } of notes) {
      const earlier = byId.get(replaces ?? retracts ?? "");
      if (earlier) this.#withdrawn.set(earlier.id, standing.has(findingOf(earlier)) ? undefined : findingOf(earlier));
      if (retracts !== undefined) this.#withdrawn.set(id, undefined);
    }
  }

  /** The same object, if it repeats none of them. */
  takeFrom(page: StoredPage): StoredPage {
    return without(page, this.#withdrawn);
  }

  /** For what has no blocks, such as an excerpt or a file that a person has edited. It keeps findings, which name no note. */
  takeFromText(markdown: string): string {
    const kept = markdown.replace(NOTE_ITEM, (item, id: string) => (this.#withdrawn.has(id) ? "" : item));
    return kept === markdown ? markdown : kept.replace(EMPTY_SECTION, "");
  }

  /** What the page's file has been: as published, and then after each withdrawal that touched it. */
  formsOf(page: StoredPage): string[] {
    const forms = [page];
    if (this.takeFrom(page) !== page)
      for (const entry of this.#withdrawn) forms.push(without(forms.at(-1) ?? page, new Map([entry])));
    return [...new Set(forms)].map(({ markdown }) => markdown);
  }
}

export function withdrawalsIn(wikiFolder: string): Withdrawals {
  return new Withdrawals(readNotes(wikiFolder));
}

/** `takeFrom` for the pages of one query. Most pages repeat no note, so the notes are read only when one does. */
export function withdrawerFor(wikiFolder: string): (page: StoredPage) => StoredPage {
  let withdrawals: Withdrawals | undefined;
  return (page) => {
    const { note, notes } = PHRASEBOOKS[page.language];
    if (!page.markdown.includes(`# ${notes}`) && !page.markdown.includes(`|${note}]])`)) return page;
    withdrawals ??= withdrawalsIn(wikiFolder);
    return withdrawals.takeFrom(page);
  };
}

function without(page: StoredPage, withdrawn: Map<string, string | undefined>): StoredPage {
  if (withdrawn.size === 0) return page;
  const words = PHRASEBOOKS[page.language];
  // A note that holds is filed under its topics as a cited claim, with no link to the note.
  const filed = sectionsOf(page.blocks)
    .filter(({ trail }) => trail[0] === words.notes)
    .flatMap(claimsOf);
  const isWithdrawn = (claim: Claim): boolean =>
    isNoteItem(claim, words)
      ? withdrawn.has(linksIn(claim.text).at(-1)?.target ?? "")
      : filed.includes(claim) && [...withdrawn.values()].includes(plainText(claim.text));
  let isTouched = false;
  const blocks = mapClaims(page.blocks, (claim) => {
    if (!isWithdrawn(claim)) return claim;
    isTouched = true;
    return undefined;
  });
  return isTouched ? finishPage({ ...page, blocks }) : page;
}
