import type { Graph } from "../browser-data.js";
import { element, IS_LIVE, part, ROOT } from "./dom.js";
import { GraphCanvas } from "./graph-canvas.js";
import { type Dot, mapLayout, ringLayout, TICKS } from "./graph-layout.js";
import { regionColour } from "./graph-painter.js";
import { fetchJson, loadScript } from "./load-data.js";

/** The layout gives way to input and painting this often. */
const SLICE_MILLISECONDS = 60;

export function showNeighbourhood(canvas: HTMLCanvasElement): void {
  const layout = ringLayout(JSON.parse(canvas.dataset.graph ?? ""));
  const onPick = (dot: Dot | undefined): void => dot && location.assign(ROOT + dot.href);
  new GraphCanvas(canvas, layout, { maxLabelLength: 17, margin: { x: 44, y: 26 }, onPick }).select(layout.dots[0]);
}

export async function showMap(canvas: HTMLCanvasElement): Promise<void> {
  const loading = IS_LIVE ? fetchJson<Graph>(canvas.dataset.graph ?? "") : loadScript("graph");
  const graph = await loading.catch(() => undefined);
  if (!graph?.nodes.length) {
    const problem = graph ? "There are no pages to draw yet." : "The map's data did not load.";
    return showInPanel(element("p", {}, problem));
  }
  const { simulation, ...layout } = mapLayout(graph);
  let selected: Dot | undefined;
  const choose = (dot: Dot | undefined): void => {
    selected = dot;
    view.select(dot);
    history.replaceState(null, "", dot ? `?page=${encodeURIComponent(dot.name)}` : location.pathname);
    showInPanel(...(dot ? describe(dot, goTo) : []));
  };
  const goTo = (dot: Dot | undefined): void => {
    choose(dot);
    view.isMoved = false;
    view.fit();
  };
  const view = new GraphCanvas(canvas, layout, {
    maxLabelLength: 32,
    margin: { x: 40, y: 80 },
    onPick: (dot) => (dot && dot === selected ? location.assign(ROOT + dot.href) : choose(dot)),
  });
  view.allowMoving();
  setUpFinder(layout.dots, goTo);
  const lightRegion = setUpLegend(graph, (region) => {
    view.lightRegion(region);
    goTo(undefined);
  });
  part("#map-fit").addEventListener("click", () => lightRegion(undefined));
  const wanted = new URLSearchParams(location.search).get("page");
  goTo(layout.dots.find(({ name }) => name === wanted));

  for (let ticks = 0; ticks < TICKS; ) {
    const deadline = performance.now() + SLICE_MILLISECONDS;
    for (; ticks < TICKS && performance.now() < deadline; ticks++) simulation.tick();
    if (view.isMoved) view.draw();
    else view.fit();
    await new Promise(requestAnimationFrame);
  }
  canvas.dataset.settled = String(layout.dots.length);
}

function showInPanel(...contents: Node[]): void {
  const panel = part("#map-selection");
  panel.replaceChildren(...contents);
  panel.hidden = contents.length === 0;
}

function describe(dot: Dot, goTo: (dot: Dot) => void): Node[] {
  const neighbours = [...dot.neighbours].sort((a, b) => b.neighbours.size - a.neighbours.size);
  const buttons = neighbours.map((other) => chip(other.title, other.region, () => goTo(other)));
  return [
    element("h2", {}, element("a", { href: ROOT + dot.href }, dot.title)),
    element("p", {}, dot.description),
    element("details", {}, element("summary", {}, `Linked with ${neighbours.length}`), ...buttons),
  ];
}

function setUpFinder(dots: Dot[], goTo: (dot: Dot) => void): void {
  const input = part<HTMLInputElement>("#map-find");
  const names = dots.flatMap((dot) => [dot.title, ...dot.aliases, dot.name].map((name) => ({ dot, key: keyOf(name) })));
  const offered = new Set(dots.flatMap(({ title, aliases }) => [title, ...aliases]));
  part("#map-titles").append(...Array.from(offered, (value) => element("option", { value })));
  input.addEventListener("change", () => {
    const typed = keyOf(input.value);
    if (typed === "") return;
    const [closest] = names.filter(({ key }) => key.includes(typed)).sort((a, b) => a.key.length - b.key.length);
    if (closest) goTo(closest.dot);
    else showInPanel(element("p", {}, "No page has that in its title, its aliases or its name."));
  });
}

function keyOf(name: string): string {
  return name
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .trim();
}

/** Returns the function that lights a region, or none. */
function setUpLegend({ regions }: Graph, onLit: (region: number | undefined) => void): typeof onLit {
  let lit: number | undefined;
  const light = (region: number | undefined): void => {
    lit = region;
    for (const [position, button] of buttons.entries()) button.ariaPressed = String(position === region);
    onLit(region);
  };
  const buttons = regions.map((title, region) => chip(title, region, () => light(lit === region ? undefined : region)));
  part("#map-legend").append(...buttons);
  return light;
}

function chip(label: string, region: number, onclick: () => void): HTMLButtonElement {
  const button = element("button", { type: "button", className: "chip", onclick }, label);
  button.style.setProperty("--region", regionColour(region));
  return button;
}
