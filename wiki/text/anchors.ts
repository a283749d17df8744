import GithubSlugger from "github-slugger";
import type { Heading } from "../../corpus-adapters/adapter.js";

/** Takes a page's headings in order, since a repeated one gets another anchor. An empty anchor is one that cannot be known. */
type AnchorMaker = (heading: string) => string;

/** How site generators make anchors. Docusaurus, Hugo and many others follow GitHub. */
const STYLES = { github: githubAnchors, mkdocs: mkdocsAnchors, sphinx: sphinxAnchors };
export type AnchorStyle = keyof typeof STYLES;
export const ANCHOR_STYLES = Object.keys(STYLES) as AnchorStyle[];

/** The everyday letters that Sphinx spells out, and that have no accent to take off. */
const SPHINX_LETTERS: Record<string, string> = { ß: "sz", æ: "ae", œ: "oe", ø: "o", đ: "d", ı: "i", ł: "l" };

/** The anchor of the section that a line is in. It is empty above the first heading and under the page's title. */
export function anchorAt(headings: Heading[], line: number, style: AnchorStyle): string {
  const above = headings.filter((heading) => heading.line <= line);
  if (above.length === 1 && above[0]?.depth === 1) return "";
  const make = STYLES[style]();
  return above.map(({ text, anchor }) => anchor ?? make(text)).at(-1) ?? "";
}

function githubAnchors(): AnchorMaker {
  const slugger = new GithubSlugger();
  return (heading) => slugger.slug(heading);
}

function mkdocsAnchors(): AnchorMaker {
  const counts = new Map<string, number>();
  return (heading) => {
    const slug = inAscii(heading)
      .replace(/[^\w\s-]/g, "")
      .trim()
      .replace(/[\s-]+/g, "-");
    // A heading with no Latin letter has only its number.
    const count = counts.get(slug) ?? (slug === "" ? 1 : 0);
    counts.set(slug, count + 1);
    return count === 0 ? slug : `${slug}_${count}`;
  };
}

/** Sphinx numbers a repeated heading together with footnotes and other targets, which are not known here. */
function sphinxAnchors(): AnchorMaker {
  const taken = new Set<string>();
  return (heading) => {
    const spelt = Array.from(heading.toLowerCase(), (letter) => SPHINX_LETTERS[letter] ?? letter).join("");
    const slug = inAscii(spelt)
      .replace(/[^a-z\d]+/g, "-")
      .replace(/^[-\d]+|-$/g, "");
    if (taken.has(slug)) return "";
    taken.add(slug);
    return slug;
  };
}

function inAscii(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/\P{ASCII}/gu, "")
    .toLowerCase();
}
