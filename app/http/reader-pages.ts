import { type Context, Hono } from "hono";
import { z } from "zod";
import { contentHash } from "../../wiki/content-hash.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { INDEX_PAGE } from "../../wiki/page/page.js";
import { counted } from "../../wiki/page/phrasebook.js";
import { findReadable, findSource, NotFound } from "../../wiki/read.js";
import { type Frame, pageHref, sourceHref } from "../reader/addresses.js";
import { wholeGraph } from "../reader/graph.js";
import type { Site } from "../reader/site.js";
import { linesOfText, rangesAround, windowAround } from "../reader/source-lines.js";
import { allPagesView, mapView, unbuiltView } from "../reader/views/overviews.js";
import { pageView } from "../reader/views/page.js";
import { sourceView } from "../reader/views/source.js";
import { parametersOf, wholeNumber } from "./parameters.js";
import type { ReaderFrames } from "./reader-frames.js";

const lineRange = z
  .string()
  .regex(/^[1-9]\d{0,8}(?:[-–][1-9]\d{0,8})?$/, "expected a line or a range, such as 12-20")
  .transform((typed) => {
    const numbers = typed.split(/[-–]/).map(Number);
    return { startLine: Math.min(...numbers), endLine: Math.max(...numbers) };
  });
const sourceParameters = z.object({ lines: lineRange.optional(), from: wholeNumber(1).default(1) });

type Show = (frame: Frame, context: Context) => Response | Promise<Response>;

/** Pages, sources and the map: those of the live version, and under `/at/N/` those of any that is kept. */
export function pageRoutes(frames: ReaderFrames): Hono {
  const routes = new Hono();
  const add = (path: string, show: Show): void => {
    routes.get(path, async (context) => show(await frames.live(), context));
    routes.get(`/at/:version{[1-9]\\d*}${path}`, (context) =>
      frames.at(Number(context.req.param("version")), (wiki) => show(frames.pinned(wiki), context)),
    );
  };

  add("/", async (frame, context) => {
    const index = frame.site.page(INDEX_PAGE);
    if (frame.site.snapshot) return context.html(index ? pageView(frame, index) : allPagesView(frame));
    const obstacle = (await frames.served.whyUnavailable()) ?? "";
    const newest = await frames.newest();
    return context.html(unbuiltView(frame, obstacle, newest?.isPromoted ? undefined : newest?.version));
  });
  routes.get("/at/:version{[1-9]\\d*}", (context) => context.redirect(`${context.req.param("version")}/`));
  add("/wiki/:name{.+}", showPage);
  add("/source/:id{.+}", async (frame, context) => {
    // This says why there is no version.
    if (!frame.site.snapshot) await frames.served.current();
    const isPast = frame.pinned?.state === "past" || frame.pinned?.state === "passed over";
    return showSource(frame, context, isPast ? (await frames.live()).site : frame.site);
  });
  add("/pages", (frame, context) => context.html(allPagesView(frame)));
  add("/map", (frame, context) => context.html(mapView(frame)));
  add("/data/graph.json", showGraph);
  return routes;
}

function showPage(frame: Frame, context: Context): Response {
  const written = context.req.param("name") ?? "";
  const page = frame.site.page(written);
  if (!page) throw new NotFound(`no page is called "${written.slice(0, 200)}"`);
  return page.name === written ? context.html(pageView(frame, page)) : context.redirect(pageHref(frame, page.name));
}

/** What has been taken out of the corpus is not served again: of a text that `current` lacks, only what pages quote is. */
function showSource(frame: Frame, context: Context, current: Site): Response {
  const { lines: marked, from } = parametersOf(context, sourceParameters);
  const { site } = frame;
  const { snapshot } = site;
  if (!snapshot) throw new NotFound("no source has been captured yet");
  const written = context.req.param("id") ?? "";
  // Search heads a hit `path:12-20`, which may be pasted whole.
  const [, path = "", range] = /^(.+):([^:]+)$/.exec(written) ?? [];
  const pasted = lineRange.safeParse(range).data;
  const hit = pasted && !findSource(snapshot, written) ? findSource(snapshot, path) : undefined;
  const hitHref = hit && sourceHref(frame, { source: hit.id, ...pasted });
  if (hitHref) return context.redirect(hitHref);

  const found = findReadable(snapshot, written);
  if (found.kind === "page") return context.redirect(pageHref(frame, found.id));
  const { id, hash } = found;
  const lines = linesOfText(snapshot.documents.text(hash));
  const wanted = marked ?? { startLine: from, endLine: from };
  if (wanted.startLine > Math.max(1, lines.length))
    throw new DreamwikiError(`${id} has ${counted(lines.length, "line")}, so there is no line ${wanted.startLine}`);
  if (current.snapshot?.holders(hash).length)
    return context.html(sourceView(frame, { id, lines, shown: [windowAround(lines.length, wanted)], marked }));
  const quoted = site.pages.flatMap(({ citations }) => citations).filter(({ source }) => source === id);
  const whyPartial = "are not shown: the file has changed or gone since, and no page quotes them";
  return context.html(
    sourceView(frame, { id, lines, shown: rangesAround(lines.length, quoted, 0), marked, whyPartial }),
  );
}

/** It is drawn from every page, and asked for again each time the map is opened. */
const graphs = new WeakMap<Site, { json: string; tag: string }>();

function showGraph({ site, addresses }: Frame, context: Context): Response {
  let graph = graphs.get(site);
  if (!graph) {
    const json = JSON.stringify(wholeGraph(site, addresses));
    graph = { json, tag: `"${contentHash(json)}"` };
    graphs.set(site, graph);
  }
  return context.body(graph.json, 200, { "Content-Type": "application/json", ETag: graph.tag });
}
