import { classDiagram } from "@mermaid-js/diagram-class";
import { er } from "@mermaid-js/diagram-er";
import { flowchart } from "@mermaid-js/diagram-flowchart";
import { gantt } from "@mermaid-js/diagram-gantt";
import { pie } from "@mermaid-js/diagram-pie";
import { sequence } from "@mermaid-js/diagram-sequence";
import { state } from "@mermaid-js/diagram-state";
import { timeline } from "@mermaid-js/diagram-timeline";
import { createMermaid } from "@mermaid-js/mermaid-base";

const mermaid = createMermaid();
// Plugins that are given whole, and not as loaders, are registered before this returns.
void mermaid.registerPlugins([classDiagram, er, flowchart, gantt, pie, sequence, state, timeline]);
mermaid.initialize({
  securityLevel: "stricter",
  // A server waits for the layout, whose time grows faster than the number of arrows.
  limits: { maxSourceLength: 20_000, maxNodes: 200, maxEdges: 300, maxOutputLength: 1_000_000 },
});

/** Throws, with a `code`, for what it cannot draw. No date is today, so the same text always gives the same drawing. */
export function draw(text: string): { svg: string; width: number; height: number } {
  return mermaid.renderSync(text, { now: 0 });
}
