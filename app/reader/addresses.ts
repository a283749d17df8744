import type { SourcePlace } from "../../wiki/folder/source-url.js";
import { INDEX_PAGE } from "../../wiki/page/page.js";
import type { VersionInfo } from "../wiki-types.js";
import type { Site } from "./site.js";

/** Where the parts of a site are, from its root. The server and the static export differ in nothing else. */
export interface Addresses {
  isLive: boolean;
  page(name: string): string;
  view(name: "map" | "pages"): string;
  /** The data of the map. */
  graph: string;
  /** Nothing, where the source's text is not to be had. */
  source(place: SourcePlace): string | undefined;
}

/** What every view is drawn with. */
export interface Frame {
  site: Site;
  addresses: Addresses;
  /** The way from the view to the site's root, ending in a slash. */
  root: string;
  /** The version that the address names, if it names one. */
  pinned?: VersionInfo | undefined;
}

/** With a `version`, they stay in that one rather than follow the live one. */
export function liveAddresses(site: Site, version?: number): Addresses {
  const base = version === undefined ? "" : versionAddress(version);
  return {
    isLive: true,
    page: (name) => base + (name === INDEX_PAGE ? "" : `wiki/${encodeURIComponent(name)}`),
    view: (name) => base + name,
    graph: `${base}data/graph.json`,
    source: (place) => (site.hasSource(place.source) ? base + liveSourceAddress(place) : undefined),
  };
}

export function liveSourceAddress(place: SourcePlace): string {
  const segments = place.source.toWellFormed().split("/");
  // A browser would resolve a dot segment, which the id of a record may hold.
  const slash = segments.some((segment) => /^\.{0,2}$/.test(segment)) ? "%2F" : "/";
  return `source/${segments.map(encodeURIComponent).join(slash)}${linesSuffix(place)}`;
}

export function linesSuffix({ startLine, endLine = startLine }: SourcePlace): string {
  return startLine === undefined ? "" : `?lines=${startLine}-${endLine}#L${startLine}`;
}

export function pageHref({ root, addresses }: Frame, name: string): string {
  return root + addresses.page(name);
}

export function sourceHref({ root, addresses }: Frame, place: SourcePlace): string | undefined {
  const address = addresses.source(place);
  return address && root + address;
}

export function versionHref({ root }: Frame, version: number): string {
  return root + versionAddress(version);
}

/** A view that only a server has. Parameters without a value are left out. */
export function serverHref(
  { root }: Frame,
  view: "" | "search" | "runs" | "runs/diff" | "agents",
  parameters: Record<string, string | number | undefined> = {},
): string {
  const given = Object.entries(parameters).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return root + view + (given.length > 0 ? `?${new URLSearchParams(given)}` : "");
}

function versionAddress(version: number): string {
  return `at/${version}/`;
}
