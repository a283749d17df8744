import { wikiLink } from "../text/markdown-text.js";
import { NameFinder } from "../text/name-finder.js";
import { isEverydayWord } from "../text/names.js";
import { mapClaims } from "./blocks.js";
import { linksIn } from "./inline.js";
import type { Claim, Page } from "./page.js";
import { claimsOf } from "./page.js";

/** A page that mentions may link to. */
export interface LinkTarget {
  page: string;
  names: string[];
  /** The source that is all about it. */
  home: string | undefined;
  /** The sources that are known to mean this page by its names. */
  sources: Pick<Set<string>, "has">;
  /** Other sources mean it too if their id starts with this. Absent for a name that has other meanings anywhere. */
  scope: string | undefined;
}

interface Mention {
  start: number;
  end: number;
  label: string;
  target: LinkTarget;
}

const MAX_LINKS_PER_CLAIM = 4;
/** The parts of a claim that are not plain words: a label, an escape, a wikilink, a mark or a code span. */
const NOT_WORDS = /^\*\*.+?\*\*|\\.|\[\[[^\]]*\]\]|\[\^\d+\]|(`+)(.+?)\1(?!`)/g;

/** Turns the first mention of each other page into a link. */
export class MentionLinker {
  readonly #finder = new NameFinder<LinkTarget>();

  readonly #byHome: Map<string | undefined, LinkTarget>;

  constructor(targets: LinkTarget[]) {
    this.#byHome = new Map(targets.map((target) => [target.home, target]));
    for (const target of targets) for (const name of target.names) this.#finder.add(name, target);
  }

  link(page: Page): Page {
    const linked = new Set([
      page.name,
      ...claimsOf(page).flatMap(({ text }) => linksIn(text).map(({ target }) => target)),
    ]);
    const blocks = mapClaims(page.blocks, (claim) =>
      claim.evidence.length > 0 ? this.#linkClaim(claim, linked) : claim,
    );
    return { ...page, blocks };
  }

  #linkClaim(claim: Claim, linked: Set<string>): Claim {
    const source = claim.evidence[0]?.source ?? "";
    let text = "";
    let position = 0;
    let links = 0;
    for (const { start, end, label, target } of this.#mentionsIn(claim.text, source)) {
      // After "!" a link would embed its page, and before "(" it would lead elsewhere.
      if (linked.has(target.page) || /[!\\[]/.test(claim.text.charAt(start - 1)) || claim.text.charAt(end) === "(")
        continue;
      text += claim.text.slice(position, start) + wikiLink(target.page, label);
      position = end;
      linked.add(target.page);
      if (++links === MAX_LINKS_PER_CLAIM) break;
    }
    return { ...claim, text: text + claim.text.slice(position) };
  }

  *#mentionsIn(markdown: string, source: string): Generator<Mention> {
    let position = 0;
    for (const { 0: whole, 2: code, index } of markdown.matchAll(NOT_WORDS)) {
      yield* this.#mentionsInWords(markdown.slice(position, index), position, source);
      position = index + whole.length;
      if (code !== undefined) {
        const label = code.replace(/^<(.*)>$/, "$1");
        const match = this.#finder
          .find(label)
          .find(({ start, end }) => start === 0 && /^(?:\(\))?$/.test(label.slice(end)));
        const target = match && meaningOf(label, match.values, source, true);
        if (target) yield { start: index, end: position, label, target };
      } else if (whole.startsWith("**") && /\p{L}/u.test(whole)) {
        // A label names the quoted source, so it leads to the topic that is at home there.
        const target = this.#byHome.get(source);
        if (target) yield { start: 2, end: position - 2, label: whole.slice(2, -2).replaceAll("\\", ""), target };
      }
    }
    yield* this.#mentionsInWords(markdown.slice(position), position, source);
  }

  *#mentionsInWords(words: string, offset: number, source: string): Generator<Mention> {
    for (const { start, end, values } of this.#finder.find(words)) {
      const label = words.slice(start, end);
      const target = meaningOf(label, values, source, false);
      if (target) yield { start: offset + start, end: offset + end, label, target };
    }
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
