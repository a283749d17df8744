import type { TitledPassage } from "../wiki/document.js";
import type { StoredPage } from "../wiki/page.js";
import { type IndexEntry, indexEntry } from "./passage-index.js";
import { countLineEnds } from "./split-passages.js";

/** A page's lead and its sections, as passages. Front matter and footnotes belong to none. */
export function sectionsOf({ title, aliases, markdown, sections }: StoredPage): TitledPassage[] {
  const start = markdown.indexOf("\n---\n") + "\n---\n".length;
  const [body = ""] = markdown.slice(start).split(/^\[\^\d+\]: /m);
  let startLine = countLineEnds(markdown.slice(0, start)) + 1;
  return body.split(/^(?=## )/m).map((text, position) => {
    const heading = sections[position - 1]?.heading;
    const lines = { startLine, endLine: startLine + countLineEnds(text.trimEnd()) };
    startLine += countLineEnds(text);
    return { title: [title, ...aliases].join(" "), ...lines, headings: heading ? [heading] : [], text: text.trimEnd() };
  });
}

export function pageIndexEntry(hash: string, page: StoredPage): IndexEntry {
  const sections = page.type === "index" ? [] : sectionsOf(page);
  return indexEntry(hash, sections[0]?.title, sections);
}

/** Some sections of a page, followed by the footnotes that they refer to. */
export function withFootnotes({ markdown }: StoredPage, sections: TitledPassage[]): string {
  const text = sections.map((section) => section.text).join("\n\n");
  const footnotes = Array.from(markdown.matchAll(/^(\[\^\d+\]): .*$/gm)).filter(([, mark = ""]) => text.includes(mark));
  return [text, footnotes.map(([line]) => line).join("\n")].filter(Boolean).join("\n\n");
}
