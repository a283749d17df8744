/** What the server and the static export hand to the browser. Each `href` starts at the site's root. */
export interface BrowserData {
  /** Only an export is searched in the browser. */
  search: { entries: SearchEntry[]; stopWords: string[] };
  graph: Graph;
}

export interface SearchEntry {
  /** Shown in place of the title, and not searched: a file's name would lift its page above the topic. */
  label: string;
  href: string;
  title: string;
  aliases: string[];
  /** Such as "topic" or "unverified note". */
  kind: string;
  description: string;
  /** A line for each paragraph, list item and row. */
  text: string;
}

/** A text in pieces, of which every second is what a search matched. */
export type Marked = string[];

/** A hit as the search box lists it. */
export interface QuickHit {
  href: string;
  title: Marked;
  kind: string;
  /** A passage's title and headings. */
  trail?: Marked;
  text: Marked;
}

export interface Graph {
  /** The titles of the areas that give the colours, largest first. */
  regions: string[];
  nodes: GraphNode[];
  /** Positions in `nodes`. Two pages that link to each other have one. */
  links: [number, number][];
}

export interface GraphNode {
  name: string;
  title: string;
  aliases: string[];
  href: string;
  description: string;
  /** A position in `regions`. */
  region: number;
  isArea: boolean;
}
