import { sourceUrl } from "../../wiki/folder/source-url.js";
import { oneLine, wikiLink } from "../../wiki/text/markdown-text.js";
import { type Frame, pageHref, sourceHref } from "./addresses.js";
import type { Footnote } from "./page-text.js";
import type { PageLink, Targets } from "./render-markdown.js";
import type { SitePage } from "./site-page.js";

/** Where the links, citations and paths on a page lead. */
export function targetsOf(
  frame: Frame,
  { listedSources }: Pick<SitePage, "listedSources">,
  footnotes: Footnote[],
): Targets {
  const { site } = frame;
  const numbers = new Map(footnotes.map(({ label }, position) => [label, position + 1]));
  const sources = new Map(listedSources.map((id) => [oneLine(id), id]));
  return {
    page(link) {
      const page = site.page(link.target);
      return (
        page && { href: pageHref(frame, page.name), label: showsTitle(link, page) ? site.labelOf(page) : link.label }
      );
    },
    footnote(label) {
      const number = numbers.get(label);
      if (number === undefined) return undefined;
      const place = footnotes[number - 1]?.place;
      return { number, href: (place && sourceHref(frame, place)) ?? `#cite-${number}` };
    },
    source(code) {
      const source = sources.get(code);
      if (source === undefined || !site.hasSource(source)) return undefined;
      return sourceHref(frame, { source }) ?? sourceUrl(site.sourceUrls, { source });
    },
  };
}

/** Whether a link's label only stands in for the page's title, and is not words that its writer chose. */
function showsTitle({ label, isInSentence }: PageLink, { name, title, aliases }: SitePage): boolean {
  // A label cannot hold all that a title can, such as the brackets of `Array<string>`.
  if (label !== name) return label !== title && wikiLink(name, title) === `[[${name}|${label}]]`;
  const isWord = aliases.includes(name) || title.replace(/^./u, (letter) => letter.toLowerCase()) === name;
  return !(isWord && isInSentence);
}
