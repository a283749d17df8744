import { sourceUrl } from "../../wiki/folder/source-url.js";
import { findLinks } from "../../wiki/page/file-links.js";
import { escapeText } from "../../wiki/text/markdown-text.js";
import { splitPage } from "../reader/page-text.js";
import type { Site } from "../reader/site.js";
import type { SitePage } from "../reader/site-page.js";
import { inertMarkdown } from "./inert-markdown.js";

/** A page without its front matter, with standard links in place of wikilinks, and its citations linked if they can be. */
export function portableMarkdown(site: Site, page: SitePage, urlOf: (page: SitePage) => string): string {
  const { body, footnotes } = splitPage(page);
  const ownUrls = new Set<string>();
  const converted = (markdown: string): string => {
    let text = markdown;
    for (const { target, label, start, end } of findLinks(markdown).reverse()) {
      const linked = site.page(target);
      if (linked) ownUrls.add(urlOf(linked));
      text = text.slice(0, start) + (linked ? markdownLink(label, urlOf(linked)) : escapeText(label)) + text.slice(end);
    }
    return inertMarkdown(text, ownUrls);
  };
  const definitions = footnotes.map(({ label, text, place }) => {
    // One with an address of its own is linked already.
    const url = place && !place.url && sourceUrl(site.sourceUrls, place, site.snapshot);
    // Behind a word it is inline text, as it will be behind its label, and can never pass for a block of code.
    const inline = converted(`x ${url ? `[${text}](${destination(url)})` : text}`).slice("x ".length);
    return `[^${label}]: ${inline}`;
  });
  return `${[`# ${escapeText(page.title)}`, converted(body), definitions.join("\n")].filter(Boolean).join("\n\n")}\n`;
}

/** A list item for a page: its title, linked, and what it is about. */
export function listing(site: Site, page: SitePage, url: string): string {
  const status = page.noteStatus === undefined ? "" : `(${page.noteStatus}) `;
  return `- ${markdownLink(site.labelOf(page), url)}${page.description && `: ${status}${escapeText(page.description)}`}`;
}

function markdownLink(label: string, url: string): string {
  return `[${escapeText(label)}](${destination(url)})`;
}

function destination(url: string): string {
  return url.replace(/[()\\`]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}
