import { bestFirst, groupBy } from "../../wiki/ordering.js";
import { shortened } from "../../wiki/text/markdown-text.js";
import type { Addresses } from "./addresses.js";
import type { Graph } from "./browser-data.js";
import type { Site } from "./site.js";
import type { SitePage } from "./site-page.js";

const MAX_NEIGHBOURS = 16;
const MAX_DESCRIPTION = 200;
/** An area with more than this share of the pages is coloured by its inner areas, or the map would be of one colour. */
const DOMINANT_SHARE = 0.7;

interface Regions {
  titles: string[];
  positions: Map<SitePage, number>;
}

const regionsBySite = new WeakMap<Site, Regions>();

export function wholeGraph(site: Site, addresses: Addresses): Graph {
  return graphOf(site, addresses, site.pages.filter(isOnMap));
}

/** A page, first, with those of its neighbours that it is closest to. */
export function neighbourhood(site: Site, addresses: Addresses, page: SitePage): Graph | undefined {
  if (!isOnMap(page)) return undefined;
  const [outward, inward] = [new Set(site.linksFrom(page)), new Set(site.backlinksOf(page))];
  const closeness = (other: SitePage): number =>
    2 * Number(outward.has(other)) + Number(inward.has(other)) - 1 / (2 + site.backlinksOf(other).length);
  const neighbours = bestFirst(new Set([...outward, ...inward].filter(isOnMap)), closeness).slice(0, MAX_NEIGHBOURS);
  if (neighbours.length === 0) return undefined;
  const { nodes, links } = graphOf(site, addresses, [page, ...neighbours]);
  return { regions: [], nodes: nodes.map((node) => ({ ...node, aliases: [], description: "" })), links };
}

function isOnMap({ type }: SitePage): boolean {
  return type !== "index" && type !== "note";
}

function graphOf(site: Site, addresses: Addresses, pages: SitePage[]): Graph {
  const regions = regionsBySite.get(site) ?? regionsOf(site);
  regionsBySite.set(site, regions);
  const positions = new Map(pages.map((page, position) => [page, position]));
  const links = new Map<string, [number, number]>();
  for (const [page, from] of positions) {
    for (const to of site.linksFrom(page).flatMap((other) => positions.get(other) ?? []))
      links.set(`${Math.min(from, to)} ${Math.max(from, to)}`, [from, to]);
  }
  const byName = new Map(pages.map(({ name }, position) => [name, position]));
  for (const [from, to] of site.sourceLinks.map((pair) => pair.map((name) => byName.get(name)))) {
    if (from !== undefined && to !== undefined) links.set(`${Math.min(from, to)} ${Math.max(from, to)}`, [from, to]);
  }
  const nodes = pages.map((page) => ({
    name: page.name,
    title: site.labelOf(page),
    aliases: page.aliases,
    href: addresses.page(page.name),
    description: shortened(page.description, MAX_DESCRIPTION),
    region: regions.positions.get(page) ?? 0,
    isArea: page.type === "area",
  }));
  return { regions: regions.titles, nodes, links: [...links.values()] };
}

function regionsOf(site: Site): Regions {
  const pages = site.pages.filter(isOnMap);
  const divided = new Set<SitePage>();
  const regionOf = (page: SitePage): SitePage | undefined => {
    const areas = [...site.areasAbove(page), ...(page.type === "area" ? [page] : [])];
    return areas.find((area) => !divided.has(area)) ?? areas.at(-1);
  };
  for (;;) {
    const groups = bestFirst(groupBy(pages, regionOf), ([, members]) => members.length);
    const [largest, members = []] = groups[0] ?? [];
    if (largest && !divided.has(largest) && members.length > DOMINANT_SHARE * pages.length) {
      divided.add(largest);
      continue;
    }
    return {
      titles: groups.map(([area]) => area?.title ?? "Other pages"),
      positions: new Map(groups.flatMap(([, group], position) => group.map((page) => [page, position] as const))),
    };
  }
}
