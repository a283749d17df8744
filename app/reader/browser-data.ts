/** What the server and the static export hand to the browser. Each `href` starts at the site's root. */
export interface BrowserData {
  search: SearchEntry[];
  graph: Graph;
}

export interface SearchEntry {
  /** Shown in place of the title, and not searched: a file's name would lift its page above the topic. */
  label: string;
  href: string;
  title: string;
  aliases: string;
  /** Such as "topic" or "unverified note". */
  kind: string;
  description: string;
  text: string;
}

export interface PassageEntry {
  href: string;
  title: string;
  text: string;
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
  href: string;
  description: string;
  /** A position in `regions`. */
  region: number;
  isArea: boolean;
}
