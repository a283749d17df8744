import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import type { Dot, Layout } from "./graph-layout.js";
import { paint, type Scene, shownRadius } from "./graph-painter.js";

/** How far from a dot a finger may land. */
const REACH = 10;
const KEY_STEP = 60;

interface Options {
  maxLabelLength: number;
  /** Pixels to leave free around the graph when it is fitted. */
  margin: { x: number; y: number };
  onPick(dot: Dot | undefined): void;
}

/** A graph on a canvas, which redraws when something changes and is idle otherwise. */
export class GraphCanvas {
  /** Whether someone has moved it, after which it no longer fits itself. */
  isMoved = false;
  readonly #canvas: HTMLCanvasElement;
  readonly #margin: Options["margin"];
  readonly #scene: Scene;
  readonly #zoom = zoom<HTMLCanvasElement, unknown>().scaleExtent([0.03, 12]).clickDistance(4);
  #selected: Dot | undefined;
  #isDrawPending = false;

  constructor(canvas: HTMLCanvasElement, { dots, lines }: Layout, { maxLabelLength, margin, onPick }: Options) {
    this.#canvas = canvas;
    this.#margin = margin;
    const weight = (dot: Dot): number => dot.neighbours.size * (dot.isArea ? 3 : 1);
    const ranked = dots.toSorted((a, b) => weight(b) - weight(a));
    this.#scene = { dots: ranked, lines, transform: zoomIdentity, focus: undefined, region: undefined, maxLabelLength };
    this.#zoom.on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<HTMLCanvasElement, unknown>) => {
      this.#scene.transform = transform;
      this.isMoved ||= Boolean(sourceEvent);
      this.draw();
    });
    canvas.addEventListener("mousemove", (event) => this.#hover(this.#dotAt(event)));
    canvas.addEventListener("mouseleave", () => this.#hover(undefined));
    canvas.addEventListener("click", (event) => onPick(this.#dotAt(event)));
    new ResizeObserver(() => (this.isMoved ? this.draw() : this.fit())).observe(canvas);
    addEventListener("themechange", () => this.draw());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
  }

  /** By pointer, touch and keyboard. */
  allowMoving(): void {
    const canvas = select(this.#canvas).call(this.#zoom).on("dblclick.zoom", null);
    this.#canvas.addEventListener("keydown", (event) => {
      const step = KEY_STEP / this.#scene.transform.k;
      const shift = (back: string, forth: string): number =>
        event.key === back ? step : event.key === forth ? -step : 0;
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key.startsWith("Arrow"))
        this.#zoom.translateBy(canvas, shift("ArrowLeft", "ArrowRight"), shift("ArrowUp", "ArrowDown"));
      else if (["+", "=", "-"].includes(event.key)) this.#zoom.scaleBy(canvas, event.key === "-" ? 0.7 : 1.4);
      else return;
      this.isMoved = true;
      event.preventDefault();
    });
  }

  select(dot: Dot | undefined): void {
    this.#selected = dot;
    this.#scene.focus = dot;
    this.draw();
  }

  lightRegion(region: number | undefined): void {
    this.#scene.region = region;
    this.draw();
  }

  /** Centres on the selected page and shows its neighbours. Without one, shows the lit region or everything. */
  fit(): void {
    const { dots, region } = this.#scene;
    const chosen = this.#selected;
    const shown = chosen ? [chosen, ...chosen.neighbours] : dots.filter((it) => (region ?? it.region) === it.region);
    if (shown.length === 0) return;
    const extent = (axis: "x" | "y", room: number): { middle: number; scale: number } => {
      const values = shown.map((dot) => dot[axis]);
      const [least, most] = [Math.min(...values), Math.max(...values)];
      const middle = chosen?.[axis] ?? (least + most) / 2;
      return {
        middle,
        scale: Math.max(20, room / 2 - this.#margin[axis]) / Math.max(1, most - middle, middle - least),
      };
    };
    const { clientWidth, clientHeight } = this.#canvas;
    const [x, y] = [extent("x", clientWidth), extent("y", clientHeight)];
    const fitted = zoomIdentity
      .translate(clientWidth / 2, clientHeight / 2)
      .scale(Math.min(x.scale, y.scale, 2.5))
      .translate(-x.middle, -y.middle);
    this.#zoom.transform(select(this.#canvas), fitted);
  }

  draw(): void {
    if (this.#isDrawPending) return;
    this.#isDrawPending = true;
    requestAnimationFrame(() => {
      this.#isDrawPending = false;
      paint(this.#canvas, this.#scene);
    });
  }

  #hover(dot: Dot | undefined): void {
    this.#canvas.style.cursor = dot ? "pointer" : "";
    this.#canvas.title = dot?.title ?? "";
    if (this.#scene.focus === (dot ?? this.#selected)) return;
    this.#scene.focus = dot ?? this.#selected;
    this.draw();
  }

  #dotAt({ offsetX, offsetY }: MouseEvent): Dot | undefined {
    const { dots, transform } = this.#scene;
    let nearest: { dot?: Dot; gap: number } = { gap: REACH };
    for (const dot of dots) {
      const distance = Math.hypot(transform.applyX(dot.x) - offsetX, transform.applyY(dot.y) - offsetY);
      const gap = distance - shownRadius(dot, transform);
      if (gap < nearest.gap) nearest = { dot, gap };
    }
    return nearest.dot;
  }
}
