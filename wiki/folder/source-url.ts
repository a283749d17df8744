import type { Snapshot } from "../store/snapshot.js";
import { type AnchorStyle, anchorAt } from "../text/anchors.js";
import { SETTINGS_FILE, settingsText } from "./files.js";
import { templateFault, withoutLogin } from "./url-template.js";

/** A source, or some lines of one. */
export interface SourcePlace {
  source: string;
  startLine?: number;
  endLine?: number;
  /** Its own address, as a message has. */
  url?: string | undefined;
}

/** By a root's name, or "" for an unnamed one. */
export type SourceUrls = Record<string, string>;

/** The text of these is converted, so its line numbers mean nothing in the file itself. */
const CONVERTED = /\.(?:pdf|docx?|pptx?|xlsx?|f?od[tsp]|rtf|epub|x?html?|ipynb|eml|msg|gz)$/i;
/** A site generator makes pages of these, and serves any other file as it is. */
const PAGE_ENDING = /\.(?:mdx?|markdown|mdoc|qmd|rst|adoc|asciidoc|ipynb|html?)$/i;
/** With the ending or the slash that the site puts after a page's name. */
const PAGE_PLACEHOLDER = /\{page\}(\.\w+|\/(?=[?#]|$))?/g;
const ANCHOR_PLACEHOLDER = /\{anchor(?::(\w+))?\}/g;

/**
 * Where a place is on the web, if it has an address or its root a template. The result is always an http or https URL.
 * Without a `snapshot` to find the headings in, it has no anchor.
 */
export function sourceUrl(templates: SourceUrls, place: SourcePlace, snapshot?: Snapshot): string | undefined {
  const { source, startLine, endLine } = place;
  const url = place.url ?? snapshot?.urlAt(source, startLine ?? 1);
  if (url?.startsWith("https://")) return url;
  const [root = "", ...below] = source.split("/");
  const isNamed = below.length > 0 && Object.hasOwn(templates, root);
  const written = templates[isNamed ? root : ""];
  if (written === undefined || templateFault(written)) return undefined;
  const template = withoutLogin(written);

  const id = isNamed ? below.join("/") : source;
  // A record, as in `tickets.jsonl#42`, has no address of its own.
  const file = /^(.*?\.\w+)#/s.exec(id)?.[1] ?? id;
  const path = file.split("/").map(encoded).join("/");
  const isInFile = startLine !== undefined && file === id;
  const hasLines = isInFile && !CONVERTED.test(file);
  const anchorIn = (style: AnchorStyle = "github"): string =>
    isInFile && snapshot && PAGE_ENDING.test(file) ? anchorAt(snapshot.headings(source), startLine, style) : "";
  const filled = (hasLines ? template : template.replace(/#.*\{(?:start|end)\}.*$/, ""))
    .replaceAll("{start}", String(hasLines ? startLine : 1))
    .replaceAll("{end}", String(hasLines ? (endLine ?? startLine) : 1))
    .replaceAll("{path}", path)
    .replace(PAGE_PLACEHOLDER, (_, ending = "") => publishedPath(path, ending))
    .replace(ANCHOR_PLACEHOLDER, (_, style) => encoded(anchorIn(style)));
  return new URL(filled.replace(/#$/, "")).href;
}

export function withUrl<Place extends SourcePlace>(
  templates: SourceUrls,
  place: Place,
  snapshot: Snapshot,
): Place & { url?: string } {
  const url = sourceUrl(templates, place, snapshot);
  return url === undefined ? place : { ...place, url };
}

/** Reads no other setting, so that a slip in the file, which the next build reports, never stops a search. */
export function readSourceUrls(wikiFolder: string): SourceUrls {
  try {
    const { sourceUrls = {} } = JSON.parse(settingsText(wikiFolder) ?? "{}");
    const entries = Object.entries(sourceUrls);
    return Object.fromEntries(entries.filter((entry): entry is [string, string] => typeof entry[1] === "string"));
  } catch {
    return {};
  }
}

/** An edit takes effect without a build, so a search is the first to meet a bad one. */
export function whyLinksAreMissing(templates: SourceUrls): string | undefined {
  const fault = Object.values(templates).map(templateFault).find(Boolean);
  return fault && `Links are missing: a template under sourceUrls in ${SETTINGS_FILE} ${fault}.`;
}

/** A folder's index or README is the folder's own page. */
function publishedPath(path: string, ending: string): string {
  if (!PAGE_ENDING.test(path)) return path;
  const folder = /^(.*\/|)(?:_?index\.\w+|readme\.md)$/i.exec(path)?.[1];
  if (folder === undefined) return path.replace(PAGE_ENDING, ending);
  return ending.startsWith(".") ? `${folder}index${ending}` : folder;
}

function encoded(text: string): string {
  return encodeURIComponent(text.toWellFormed());
}
