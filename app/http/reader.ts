import { Hono } from "hono";
import { etag } from "hono/etag";
import { NotFound } from "../../wiki/read.js";
import { ASSET_TYPES, ASSETS, readAsset } from "../reader/assets.js";
import { problemView } from "../reader/views/overviews.js";
import type { ServedWiki } from "../served-wiki.js";
import { isForPrograms } from "./guards.js";
import { ReaderFrames } from "./reader-frames.js";
import { pageRoutes } from "./reader-pages.js";
import { runRoutes } from "./reader-runs.js";
import { searchRoutes } from "./reader-search.js";

/** The web reader, whose addresses start at `root`. Like the API it answers from the store, and it counts towards no page's use. */
export function readerRoutes(served: ServedWiki, root: string): Hono {
  const reader = new Hono();
  for (const path of ["/assets/*", "/data/*"]) {
    reader.use(path, etag(), (context, next) => {
      context.header("Cache-Control", "private, no-cache");
      return next();
    });
  }
  for (const name of ASSETS)
    reader.get(`/assets/${name}`, (context) =>
      context.body(readAsset(name), 200, { "Content-Type": ASSET_TYPES[name] }),
    );

  const frames = new ReaderFrames(served, root);
  for (const routes of [pageRoutes, searchRoutes, runRoutes]) reader.route("/", routes(frames));

  reader.get("*", (context, next) => {
    if (isForPrograms(context.req.path)) return next();
    throw new NotFound("nothing is at this address");
  });
  return reader;
}

/** What went wrong, within the reader's frame, with the pages that the address may have meant. */
export async function problemPage(served: ServedWiki, error: Error, path: string, root: string): Promise<string> {
  const frame = await new ReaderFrames(served, root).live();
  if (!(error instanceof NotFound)) return problemView(frame, "This cannot be shown", error.message, []);
  return problemView(frame, "Not found", error.message, frame.site.pagesNear(path.split("/").at(-1) ?? ""));
}
