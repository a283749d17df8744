import type { ZoomTransform } from "d3-zoom";
import type { Dot, Layout } from "./graph-layout.js";

const PALETTE = "#5b7fe0 #ee8a3c #3aa981 #d95f76 #9a72d0 #c9a820 #3fb0cf #a9795a #dd7fc3 #7fa83c".split(" ");
const MAX_LABELS = 90;
const LABEL_HEIGHT = 14;

export interface Scene extends Layout {
  /** In the order in which they get labels. */
  dots: Dot[];
  transform: ZoomTransform;
  /** The page whose links are shown. */
  focus: Dot | undefined;
  /** The one region that is not dimmed. */
  region: number | undefined;
  maxLabelLength: number;
}

export function regionColour(region: number): string {
  return PALETTE[region] ?? `hsl(${(region * 137.5) % 360} 50% ${region % 2 === 0 ? 48 : 62}%)`;
}

/** Draws in the canvas's own CSS colours, so the theme needs no second definition. */
export function paint(canvas: HTMLCanvasElement, scene: Scene): void {
  const context = canvas.getContext("2d");
  if (!context) return;
  const { transform, focus, region } = scene;
  const style = getComputedStyle(canvas);
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  context.scale(devicePixelRatio, devicePixelRatio);
  const isLit = (dot: Dot): boolean =>
    focus ? dot === focus || focus.neighbours.has(dot) : region === undefined || dot.region === region;

  const strokeAll = (lines: Layout["lines"], colour: string, opacity: number): void => {
    Object.assign(context, { strokeStyle: colour, globalAlpha: opacity, lineWidth: 1 / devicePixelRatio });
    // One path of thousands of crossing lines is far slower to fill than each on its own.
    for (const { source, target } of lines) {
      context.beginPath();
      context.moveTo(transform.applyX(source.x), transform.applyY(source.y));
      context.lineTo(transform.applyX(target.x), transform.applyY(target.y));
      context.stroke();
    }
  };
  const faintness = Math.min(0.16, 3.5 / Math.sqrt(scene.lines.length + 1));
  strokeAll(scene.lines, style.color, focus || region !== undefined ? faintness / 2.5 : faintness);
  if (focus) {
    const own = scene.lines.filter(({ source, target }) => source === focus || target === focus);
    strokeAll(own, regionColour(focus.region), 0.8);
  }

  for (const dot of scene.dots) {
    const [x, y] = transform.apply([dot.x, dot.y]);
    const radius = shownRadius(dot, transform);
    Object.assign(context, { fillStyle: regionColour(dot.region), globalAlpha: isLit(dot) ? 1 : 0.18 });
    context.beginPath();
    if (dot.isArea) context.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius / 3);
    else context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
  }

  Object.assign(context, { globalAlpha: 1, fillStyle: style.color, strokeStyle: style.backgroundColor });
  Object.assign(context, { lineWidth: 3, lineJoin: "round", textBaseline: "top", font: `11.5px ${style.fontFamily}` });
  paintLabels(context, scene, [...(focus ? [focus] : []), ...scene.dots.filter((dot) => dot !== focus && isLit(dot))]);
}

export function shownRadius({ radius }: Dot, { k }: ZoomTransform): number {
  return Math.max(1.5, radius * Math.min(k, Math.sqrt(k)));
}

/** Labels as many as fit without touching, so that more appear as the map is zoomed. */
function paintLabels(context: CanvasRenderingContext2D, { transform, maxLabelLength }: Scene, dots: Dot[]): void {
  const { clientWidth, clientHeight } = context.canvas;
  const taken: { left: number; right: number; top: number }[] = [];
  // From afar, labels side by side would hide the dots.
  const gap = Math.max(0, 30 * (0.8 - transform.k));
  for (const dot of dots) {
    const [x, y] = transform.apply([dot.x, dot.y]);
    if (x < 0 || y < 0 || x > clientWidth || y > clientHeight) continue;
    const letters = [...dot.title];
    const text = letters.length > maxLabelLength ? `${letters.slice(0, maxLabelLength - 1).join("")}…` : dot.title;
    const { width } = context.measureText(text);
    const left = Math.max(2, Math.min(x - width / 2, clientWidth - width - 2));
    const box = { left: left - 3 - gap, right: left + width + 3 + gap, top: y + shownRadius(dot, transform) + 2 };
    if (
      taken.some(
        (it) => it.left < box.right && box.left < it.right && Math.abs(it.top - box.top) < LABEL_HEIGHT + 2 * gap,
      )
    )
      continue;
    context.strokeText(text, left, box.top);
    context.fillText(text, left, box.top);
    if (taken.push(box) === MAX_LABELS) return;
  }
}
