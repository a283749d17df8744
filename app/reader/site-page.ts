import { handEdits } from "../../wiki/folder/page-files.js";
import { gistOf } from "../../wiki/notes/note.js";
import { noteBody, statusOf } from "../../wiki/notes/note-file.js";
import { readNotes } from "../../wiki/notes/notebook.js";
import type { Withdrawals } from "../../wiki/notes/withdrawals.js";
import { findLinks } from "../../wiki/page/file-links.js";
import { replaceInline } from "../../wiki/page/inline.js";
import type { Citation, Page, StoredPage } from "../../wiki/page/page.js";
import { citationsOf, claimsIn, pageFile } from "../../wiki/page/page.js";
import type { Store } from "../../wiki/store/store.js";
import { oneLine, shortened } from "../../wiki/text/markdown-text.js";

export const PERSON = "person";
const MAX_NOTE_TITLE = 70;

/** A page or a note, as the reader and the exports show it. */
export interface SitePage
  extends Pick<Page, "name" | "title" | "description" | "aliases" | "author" | "isReviewed" | "notice" | "source"> {
  type: Page["type"] | "note";
  /** The name of the area that it is part of. */
  parent?: string | undefined;
  noteStatus?: ReturnType<typeof statusOf>;
  notedAt?: string;
  markdown: string;
  links: string[];
  citations: Citation[];
  /** What it has as code, any of which may be the path of a source. */
  listedSources: string[];
}

export function sitePage(page: StoredPage): SitePage {
  const { name, type, title, description, aliases, author, isReviewed, notice, source, markdown, links } = page;
  const listed: string[] = [];
  for (const { text } of page.blocks.flatMap(claimsIn))
    replaceInline(text, { code: (code) => String(listed.push(code)) });
  return {
    ...{ name, type, title, description, aliases, author, isReviewed, notice, source, markdown, links },
    parent: page.parent?.page,
    citations: citationsOf(page),
    listedSources: source === undefined ? listed : [source, ...listed],
  };
}

export function fileOf({ name, type }: SitePage): string {
  return type === "note" ? "" : pageFile({ name, type });
}

/** The pages, with what people have made of their files. */
export function withHandEdits(store: Store, pages: SitePage[], withdrawals: Withdrawals): SitePage[] {
  const edits = handEdits(
    store,
    pages.map((page) => ({ file: fileOf(page), markdown: page.markdown })),
  );
  return pages.map((page) => {
    const edited = edits.get(fileOf(page));
    const markdown = edited && withdrawals.takeFromText(edited);
    return markdown === undefined ? page : { ...page, author: PERSON, markdown, links: linkTargets(markdown) };
  });
}

export function notePages(wikiFolder: string, notes = readNotes(wikiFolder)): SitePage[] {
  return notes.map((note) => {
    const [gist, markdown] = [oneLine(gistOf(note)).trim(), noteBody(note)];
    const { claim, nearest } = note.check ?? {};
    return {
      name: note.id,
      type: "note",
      title: shortened(gist, MAX_NOTE_TITLE) || note.id,
      description: gist,
      aliases: [],
      author: note.isEdited ? PERSON : (note.drawnBy ?? "note"),
      noteStatus: statusOf(note),
      notedAt: note.notedAt,
      markdown,
      links: linkTargets(markdown),
      citations: claim?.evidence ?? [],
      listedSources: nearest ? [nearest.source] : [],
    };
  });
}

/** Such as "topic" or "unverified note". */
export function kindOf({ type, noteStatus }: SitePage): string {
  if (noteStatus === undefined) return type === "index" ? "front page" : type === "source" ? "source page" : type;
  return `${noteStatus} note`;
}

function linkTargets(markdown: string): string[] {
  return [...new Set(findLinks(markdown).map(({ target }) => target))];
}
