import path from "node:path";
import { sourceUrl } from "../../wiki/folder/source-url.js";
import { groupBy } from "../../wiki/ordering.js";
import { frontMatter } from "../../wiki/page/front-matter.js";
import { EXTRACTIVE_AUTHOR, INDEX_PAGE } from "../../wiki/page/page.js";
import { counted } from "../../wiki/page/phrasebook.js";
import type { VersionRecord } from "../../wiki/store/version-table.js";
import { PACKAGE_VERSION } from "../package-version.js";
import { splitPage } from "../reader/page-text.js";
import type { Site, WikiContents } from "../reader/site.js";
import { PERSON, type SitePage } from "../reader/site-page.js";
import type { ExportedFile } from "./out-folder.js";
import { listing, portableMarkdown } from "./portable-markdown.js";

const NOTE_STATUSES: Partial<Record<NonNullable<SitePage["noteStatus"]>, string>> = {
  unverified: "draft",
  confirmed: "stable",
  corrected: "stable",
};

/** A bundle in Open Knowledge Format 0.2. `versions` ends with the one that is exported. */
export function* okfFiles(
  site: Site,
  { store, snapshot }: WikiContents,
  versions: VersionRecord[],
): Generator<ExportedFile> {
  // The log still knows the versions that were pruned.
  const dates = new Map<number | undefined, string>();
  for (const entry of store.log.entries()) if (entry.type === "version-published") dates.set(entry.version, entry.at);
  const changedAt = ({ name, notedAt }: SitePage): string | undefined =>
    notedAt ?? dates.get(store.pages.hashes.since(name, snapshot.version));
  const urlOf = (page: SitePage): string => `/${encodeURI(conceptPath(page))}`;
  for (const page of site.pages) {
    const fields = page.name === INDEX_PAGE ? { okf_version: "0.2" } : fieldsOf(site, page, changedAt(page));
    yield { path: conceptPath(page), content: frontMatter(fields) + portableMarkdown(site, page, urlOf) };
  }
  for (const [folder, pages] of groupBy(site.pages, (page) => path.posix.dirname(conceptPath(page)))) {
    if (folder === ".") continue;
    const heading = folder.replace(/^./, (letter) => letter.toUpperCase());
    const items = pages.map((page) => listing(site, page, urlOf(page)));
    yield { path: `${folder}/index.md`, content: `# ${heading}\n\n${items.join("\n")}\n` };
  }
  yield { path: "log.md", content: history(versions) };
}

function conceptPath({ name, type }: SitePage): string {
  if (type === "index") return `${name}.md`;
  // The format reserves these two in every folder, and no page's name holds an underscore.
  return `${type}s/${/^(?:index|log)$/i.test(name) ? `${name}_` : name}.md`;
}

function fieldsOf(site: Site, page: SitePage, changedAt: string | undefined): Record<string, unknown> {
  const { type, title, description, aliases, author, source, noteStatus } = page;
  return {
    type,
    title,
    description: description || undefined,
    resource: source && (sourceUrl(site.sourceUrls, { source }) ?? source),
    tags: site.areasAbove(page).map(({ name }) => name),
    aliases,
    status: noteStatus && NOTE_STATUSES[noteStatus],
    // Nothing records when a file was edited by hand.
    generated: { by: actorOf(author), at: author === PERSON ? undefined : changedAt },
    sources: splitPage(page).footnotes.flatMap(({ label, place }) => {
      if (!place) return [];
      const lines = `${place.startLine}-${place.endLine}`;
      return { id: label, resource: sourceUrl(site.sourceUrls, place, site.snapshot) ?? place.source, lines };
    }),
  };
}

/** The format names an agent as `producer/version`, and a person as `human:id`. */
function actorOf(author: string): string {
  if (author === EXTRACTIVE_AUTHOR) return `dreamwiki/${PACKAGE_VERSION}`;
  if (author === PERSON) return "human:editor";
  if (/^(?:human|process):.|.\/./.test(author)) return author;
  return `${author.startsWith("claude-") ? "anthropic" : "dreamwiki"}/${author}`;
}

function history(versions: VersionRecord[]): string {
  const days = groupBy(versions.toReversed(), ({ publishedAt }) => publishedAt.slice(0, "2000-01-01".length));
  const entry = ({ version, pages, sources }: VersionRecord): string =>
    `- **Version ${version}**: ${counted(pages, "page")} over ${counted(sources, "source")}.`;
  const sections = Array.from(days, ([day, published]) => `## ${day}\n\n${published.map(entry).join("\n")}`);
  return `# Log\n\n${sections.join("\n\n")}\n`;
}
