import { wikiLink } from "./markdown-text.js";
import { NameFinder } from "./name-finder.js";
import { isEverydayWord } from "./names.js";
import { type Claim, mapEntries, type Page } from "./page.js";

/** A page that mentions may link to. */
export interface LinkTarget {
  page: string;
  names: string[];
  /** The sources that are known to mean this page by its names. */
  sources: Set<string>;
  /** Other sources mean it too if their id starts with this. Absent for a name that has other meanings anywhere. */
  scope: string | undefined;
}

const MAX_LINKS_PER_CLAIM = 4;
/** The parts of a claim that are not plain words: an escape, a wikilink or a code span. */
const NOT_WORDS = /\\.|\[\[([^\]|]*)[^\]]*\]\]|(`+)(.+?)\2(?!`)/g;

/** Turns the first mention of each other page into a link. */
export class MentionLinker {
  readonly #finder = new NameFinder<LinkTarget>();

  constructor(targets: LinkTarget[]) {
    for (const target of targets) for (const name of target.names) this.#finder.add(name, target);
  }

  link(page: Page): Page {
    const linked = new Set([page.name]);
    return mapEntries(page, (entry) => (entry.kind === "claim" ? this.#linkClaim(entry, linked) : entry));
  }

  #linkClaim(claim: Claim, linked: Set<string>): Claim {
    const source = claim.evidence[0]?.source ?? "";
    let text = "";
    let links = 0;
    const append = (original: string, label: string, targets: LinkTarget[], isCode: boolean): void => {
      const target = meaningOf(label, targets, source, isCode);
      // After "!" a link would embed its page.
      const isLinkable = target && !linked.has(target.page) && links < MAX_LINKS_PER_CLAIM && !/[!\\[]$/.test(text);
      text += isLinkable ? wikiLink(target.page, label) : original;
      if (!isLinkable) return;
      linked.add(target.page);
      links++;
    };
    const appendWords = (words: string): void => {
      let position = 0;
      for (const { start, end, values } of this.#finder.find(words)) {
        text += words.slice(position, start);
        append(words.slice(start, end), words.slice(start, end), values, false);
        position = end;
      }
      text += words.slice(position);
    };

    let position = 0;
    for (const { 0: original, 1: linkedPage, 3: code = "", index } of claim.text.matchAll(NOT_WORDS)) {
      appendWords(claim.text.slice(position, index));
      if (linkedPage) linked.add(linkedPage);
      const label = code.replace(/^<(.*)>$/, "$1");
      const whole = this.#finder
        .find(label)
        .find(({ start, end }) => start === 0 && label.slice(end).replace("()", "") === "");
      append(original, label, whole?.values ?? [], true);
      position = index + original.length;
    }
    appendWords(claim.text.slice(position));
    return { ...claim, text };
  }
}

/** The one page that `written` surely means in `source`. */
function meaningOf(written: string, targets: LinkTarget[], source: string, isCode: boolean): LinkTarget | undefined {
  const plausible = targets.filter(({ names, sources, scope }) => {
    if (!sources.has(source) && (scope === undefined || !source.startsWith(scope))) return false;
    if (!isEverydayWord(written)) return true;
    const isSpeltAlike = names.includes(written);
    return isCode
      ? isSpeltAlike || sources.has(source)
      : isSpeltAlike && /^\p{Lu}/u.test(written) && sources.has(source);
  });
  const exact = plausible.filter(({ names }) => names.includes(written));
  const known = plausible.filter(({ sources }) => sources.has(source));
  return [plausible, exact, known].find(({ length }) => length === 1)?.[0];
}
