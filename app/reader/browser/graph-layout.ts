import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY, type Simulation } from "d3-force";
import type { Graph, GraphNode } from "../browser-data.js";

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** Roughly the distance between neighbouring pages. */
const SPACING = 26;
export const TICKS = 120;

export interface Dot extends GraphNode {
  x: number;
  y: number;
  radius: number;
  neighbours: Set<Dot>;
}

export interface Layout {
  dots: Dot[];
  lines: { source: Dot; target: Dot }[];
}

/** Gives each region a place of its own and pulls its pages there. The caller runs `TICKS` ticks. */
export function mapLayout(graph: Graph): Layout & { simulation: Simulation<Dot, undefined> } {
  const { dots, lines } = connect(graph);
  const homes = regionHomes(graph);
  const homeOf = ({ region }: Dot): { x: number; y: number } => homes[region] ?? { x: 0, y: 0 };
  const placed = graph.regions.map(() => 0);
  for (const dot of dots.toSorted((a, b) => b.neighbours.size - a.neighbours.size)) {
    const rank = placed[dot.region] ?? 0;
    placed[dot.region] = rank + 1;
    dot.x = homeOf(dot).x + 0.6 * SPACING * Math.sqrt(rank) * Math.cos(rank * GOLDEN_ANGLE);
    dot.y = homeOf(dot).y + 0.6 * SPACING * Math.sqrt(rank) * Math.sin(rank * GOLDEN_ANGLE);
  }
  // Links between regions pull weakly, or a well-linked wiki would be one knot.
  const pull = ({ source, target }: Layout["lines"][number]): number =>
    (source.region === target.region ? 0.3 : 0.03) / Math.min(source.neighbours.size, target.neighbours.size);
  const simulation = forceSimulation(dots)
    .force(
      "links",
      forceLink<Dot, Layout["lines"][number]>(lines)
        .distance(2 * SPACING)
        .strength(pull),
    )
    .force(
      "spread",
      forceManyBody()
        .strength(-70)
        .theta(1.2)
        .distanceMax(12 * SPACING),
    )
    .force(
      "apart",
      forceCollide<Dot>((dot) => dot.radius + 10),
    )
    .force("x", forceX<Dot>((dot) => homeOf(dot).x).strength(0.12))
    .force("y", forceY<Dot>((dot) => homeOf(dot).y).strength(0.12))
    .alphaDecay(1 - 0.01 ** (1 / TICKS))
    .stop();
  return { dots, lines, simulation };
}

/** The first page in the middle and the others around it, in rows, which leaves each label the most room. */
export function ringLayout(graph: Graph): Layout {
  const layout = connect(graph);
  const around = layout.dots.slice(1).sort((a, b) => a.region - b.region);
  const rows = Math.ceil(around.length / 2);
  for (const [position, dot] of around.entries()) {
    const height = (2 * ((position % rows) + 0.5)) / rows - 1;
    dot.x = (position < rows ? 1 : -1) * 80 * Math.sqrt(1 - 0.6 * height ** 2);
    dot.y = 120 * height;
  }
  for (const [position, dot] of layout.dots.entries()) dot.radius = position === 0 ? 7 : 4;
  return layout;
}

function connect(graph: Graph): Layout {
  const dots: Dot[] = graph.nodes.map((node) => ({ ...node, x: 0, y: 0, radius: 0, neighbours: new Set() }));
  const lines = graph.links.flatMap(([from, to]) => {
    const [source, target] = [dots[from], dots[to]];
    if (!source || !target) return [];
    source.neighbours.add(target);
    target.neighbours.add(source);
    return { source, target };
  });
  for (const dot of dots) dot.radius = Math.min(13, 2 + 0.8 * Math.sqrt(dot.neighbours.size));
  return { dots, lines };
}

/** Packs a disc for each region, of an area that suits its pages. */
function regionHomes({ regions, nodes }: Graph): { x: number; y: number }[] {
  const discs = regions.map((_, region) => {
    const radius = 0.66 * SPACING * Math.sqrt(nodes.filter((node) => node.region === region).length) + SPACING / 3;
    const distance = 4 * SPACING * Math.sqrt(region);
    return { radius, x: distance * Math.cos(region * GOLDEN_ANGLE), y: distance * Math.sin(region * GOLDEN_ANGLE) };
  });
  forceSimulation(discs)
    .force("apart", forceCollide<(typeof discs)[number]>(({ radius }) => radius).iterations(3))
    .force("x", forceX().strength(0.02))
    .force("y", forceY().strength(0.04))
    .stop()
    .tick(300);
  return discs;
}
