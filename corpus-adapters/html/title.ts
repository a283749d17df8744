import type { Heading } from "../adapter.js";

const SEPARATOR = / [|—–·»] /;

/**
 * A page's title: its main top-level heading, else its `<title>` without the site's name.
 * A heading that only names the site is neither the title nor one of the page's headings.
 */
export function findTitle(
  documentTitle: string,
  allHeadings: Heading[],
  mainHeading: string | undefined,
): { title: string | undefined; headings: Heading[] } {
  const [page, site] = splitSiteName(documentTitle);
  const [first, ...rest] = allHeadings;
  // Some titles put the site first, so the heading is the site's only if the next one is the page's.
  const startsWithSite = first?.text.toLowerCase() === site.toLowerCase() && rest[0]?.text === page;
  const headings = startsWithSite ? rest : allHeadings;
  if (startsWithSite) return { title: page, headings };
  return { title: mainHeading ?? headings.find(({ depth }) => depth === 1)?.text ?? (page || undefined), headings };
}

function splitSiteName(title: string): [page: string, site: string] {
  const separator = title.search(SEPARATOR);
  const end = separator < 0 ? title.lastIndexOf(" - ") : separator;
  return end > 0 ? [title.slice(0, end), title.slice(end + " - ".length)] : [title, ""];
}
