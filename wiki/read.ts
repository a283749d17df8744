import fs from "node:fs";
import { join } from "node:path";
import { DreamwikiError } from "./errors.js";
import { NOTES_FOLDER } from "./folder/files.js";
import { noteBody } from "./notes/note-file.js";
import { readNotes } from "./notes/notebook.js";
import type { StoredPage } from "./page/page.js";
import type { FileSection } from "./page/page-lines.js";
import { lineNumbers, pageLines, withFootnotes } from "./page/page-lines.js";
import { PageLookup } from "./page/page-lookup.js";
import { counted } from "./page/phrasebook.js";
import type { Snapshot, Source } from "./store/snapshot.js";
import { nameKey } from "./text/names.js";

/** Lines count from 1, and a range includes both ends. An end past the last line means the last line. */
export interface ReadOptions {
  startLine?: number;
  endLine?: number;
  /** Only what stands under this heading. `NAME#HEADING` as an id says the same. */
  section?: string;
  /** For a page: every footnote, even where they are many. */
  citations?: boolean;
}

export interface ReadResult {
  /** The page's name or the source's id. */
  id: string;
  kind: "page" | "source";
  startLine: number;
  endLine: number;
  totalLines: number;
  text: string;
  /** Where a source's lines are on the web, if its root has a `--source-url`. */
  url?: string;
}

export type Readable = { kind: "source"; id: string; hash: string } | { kind: "page"; id: string; page: StoredPage };

const MAX_NAME_LENGTH = 8192;
const MAX_PAGE_PATH = 300;
/** A page with fewer bytes of footnotes than this is read as its file is. */
const MANY_FOOTNOTE_BYTES = 3000;

/**
 * Reads a page, as `shown` gives it, or the captured text of a source. It never touches the corpus, so no id can lead
 * outside it.
 */
export function read(
  snapshot: Snapshot,
  written: string,
  options: ReadOptions,
  shown = (page: StoredPage): StoredPage => page,
): ReadResult {
  for (const name of [written, options.section ?? ""]) assertNameFits(name);
  // A hit is headed `path:12-20`, and may be pasted whole.
  const [, path, first, last = first] = /^(.+):(\d+)(?:[-–](\d+))?$/.exec(written) ?? [];
  if (path && !snapshot.sourceHash(written) && snapshot.sourceHash(path)) {
    return read(snapshot, path, {
      startLine: options.startLine ?? Number(first),
      endLine: options.endLine ?? Number(last),
    });
  }
  const [, whole, section] = /^(.+?)#(.+?)(?:\]\])?$/.exec(written) ?? [];
  if (
    whole &&
    options.section === undefined &&
    !findSource(snapshot, written) &&
    !new PageLookup(snapshot.pages()).byAnyName(written)
  )
    return read(snapshot, whole, { ...options, section }, shown);
  const found = findReadable(snapshot, written);
  if (found.kind === "page") return readPage({ ...found, page: shown(found.page) }, options);
  const { text, headings } = snapshot.documents.document(found.hash);
  const sections = headings.map(({ text: title, depth, line }) => ({ trail: [title], depth, startLine: line }));
  return linesOf(
    found,
    text,
    options.section === undefined ? options : sectionNamed(found.id, options.section, sections),
  );
}

function readPage(found: Extract<Readable, { kind: "page" }>, options: ReadOptions): ReadResult {
  const { markdown } = found.page;
  const page = pageLines(markdown);
  const hasManyFootnotes = [...page.footnotes.values()].join("").length > MANY_FOOTNOTE_BYTES;
  const lastLine = page.sections.at(-1)?.endLine ?? 1;
  const wanted = options.section === undefined ? options : sectionNamed(found.id, options.section, page.sections);
  const plain = linesOf(found, markdown, wanted);
  if (options.section === undefined && (options.citations || !hasManyFootnotes || plain.startLine > lastLine))
    return plain;
  let endLine = Math.min(plain.endLine, lastLine);
  while (page.lines[endLine - 1] === "" && endLine > plain.startLine) endLine--;
  const { text } = withFootnotes(page, lineNumbers({ startLine: plain.startLine, endLine }), options.citations);
  return { ...plain, endLine, text: `${text}\n` };
}

/** The lines under a heading, with the sections within it. A part of its words is enough, and `A > B` tells namesakes apart. */
function sectionNamed(id: string, name: string, sections: Omit<FileSection, "endLine">[]): ReadOptions {
  const headed = sections.filter(({ trail }) => trail.length > 0);
  const keyOf = ({ trail }: Pick<FileSection, "trail">, names: number): string =>
    nameKey(trail.slice(-names).join(" "));
  const [key, names] = [nameKey(name), name.split(" > ").length];
  const found =
    headed.find((it) => keyOf(it, names) === key) ?? headed.find((it) => key !== "" && keyOf(it, names).includes(key));
  if (!found) {
    const listed = headed
      .slice(0, 30)
      .map(({ trail }) => trail.at(-1))
      .join("; ");
    throw new NotFound(`${id} has no section "${name.slice(0, 200)}"${listed && `; it has: ${listed}`}`);
  }
  const next = headed.find(({ startLine, depth }) => startLine > found.startLine && depth <= found.depth);
  return { startLine: found.startLine, endLine: next && next.startLine - 1 };
}

/** The source with this path, however its separators and accents were typed. */
export function findSource(snapshot: Snapshot, written: string): Source | undefined {
  const path = written.replace(/^\.\//, "");
  for (const id of [written, path, path.normalize("NFC"), path.normalize("NFD"), path.replaceAll("\\", "/")]) {
    const hash = id === "" ? undefined : snapshot.sourceHash(id);
    if (hash) return { id, hash };
  }
  return undefined;
}

/** Notes stand outside versions, and are read by their id. */
export function readNote(wikiFolder: string, written: string, options: ReadOptions): ReadResult | undefined {
  const id = /^(?:notes\/)?([\p{L}\p{M}\p{N}-]{1,200})(?:\.md)?$/u.exec(written)?.[1];
  const isThere = id !== undefined && fs.existsSync(join(wikiFolder, NOTES_FOLDER, `${id}.md`));
  const note = isThere ? readNotes(wikiFolder).find((it) => it.id === id) : undefined;
  return note && linesOf({ id: note.id, kind: "page" }, `${noteBody(note)}\n`, options);
}

function linesOf(
  { id, kind }: Pick<ReadResult, "id" | "kind">,
  whole: string,
  { startLine = 1, endLine }: ReadOptions,
): ReadResult {
  const lines = whole === "" ? [] : whole.split(/(?<=\n)/);
  if (!Number.isInteger(startLine) || startLine < 1 || (endLine ?? startLine) < startLine) {
    throw new DreamwikiError(`lines ${startLine}-${endLine ?? ""} are not a range; lines count from 1`);
  }
  if (startLine > Math.max(1, lines.length)) {
    throw new DreamwikiError(`${id} has ${counted(lines.length, "line")}, so there is no line ${startLine}`);
  }
  const range = { startLine, endLine: Math.min(endLine ?? lines.length, lines.length) };
  return { id, kind, ...range, totalLines: lines.length, text: lines.slice(startLine - 1, range.endLine).join("") };
}

/** An exact source id comes first, then a page by any of its names. */
export function findReadable(snapshot: Snapshot, written: string): Readable {
  assertNameFits(written);
  const source = findSource(snapshot, written);
  if (source) return { kind: "source", ...source };
  const path = written.replace(/^\.\//, "");
  const exact =
    path === "" || path.length > MAX_PAGE_PATH
      ? undefined
      : snapshot.page(path.replace(/^(?:topics|areas)\/|\.md$/g, "").toLowerCase());
  if (exact) return { kind: "page", id: exact.name, page: exact };

  const lookup = new PageLookup(snapshot.pages());
  const isPagePath = !path.includes("/") || /^(?:topics|areas)\/[^/]+$/.test(path);
  const name = isPagePath ? lookup.byAnyName(path) : undefined;
  const page = name === undefined ? undefined : snapshot.page(name);
  if (page) return { kind: "page", id: page.name, page };
  throw notFound(snapshot, path, lookup);
}

function notFound(snapshot: Snapshot, path: string, lookup: PageLookup): DreamwikiError {
  const skipped = snapshot.skipped().find((file) => file.path === path);
  if (skipped) return new NotFound(`${path} was skipped: ${skipped.reason}`);
  const shown = `"${path.slice(0, 200)}"`;
  if (/^(?:\/|[a-z]:\\)|(?:^|\/)\.\.\//i.test(path)) {
    return new NotFound(`${shown} is outside the corpus; name a source by its path from the corpus's root`);
  }
  const fileName = `/${path.split("/").at(-1)}`;
  const sources: string[] = [];
  for (const id of snapshot.sourcesContaining(fileName.slice(1))) {
    const isNear = `/${id}`.endsWith(fileName) || `/${id}`.replace(/\.\w+$/, "").endsWith(fileName);
    if (isNear && sources.push(id) === 3) break;
  }
  const near = [...sources, ...lookup.suggestionsFor(path)];
  return new NotFound(
    `no page or source is called ${shown}${near.length > 0 ? `; did you mean ${near.join(", ")}?` : ""}`,
  );
}

/** Taking a name apart costs up to the square of its length. */
export function assertNameFits({ length }: string): void {
  if (length > MAX_NAME_LENGTH)
    throw new DreamwikiError(`a path or a name can have up to ${MAX_NAME_LENGTH} characters, and this has ${length}`);
}

export class NotFound extends DreamwikiError {}
