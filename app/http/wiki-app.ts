import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { routePath } from "hono/route";
import { getPath } from "hono/utils/url";
import { apiRoutes } from "./api.js";
import { errorReply, headersFor, statusFor } from "./errors.js";
import { isForPrograms, smallBodiesOnly } from "./guards.js";
import type { HostedWiki, WikiEnv } from "./hosted-wiki.js";
import type { McpEndpoint } from "./mcp-endpoint.js";
import { problemPage, readerRoutes } from "./reader.js";
import { writingRoutes } from "./writing-api.js";

const ROUTES =
  "/api/search?q=, /api/files?q=, /api/pages, /api/sources/PATH, /api/links/ID, /api/symbols/NAME, /api/status, /mcp";

/** One wiki's routes, from its own root. Errors are `{error}`, or a page in the reader, with the status that fits. */
export function wikiApp(wiki: HostedWiki, mcp: McpEndpoint): Hono<WikiEnv> {
  const { served, root } = wiki;
  const app = new Hono<WikiEnv>({ getPath: (request) => getPath(request).slice(root.length - 1) });
  app.use(async (context, next) => {
    await next();
    context.env.record.route = routePath(context);
  });
  app.use(smallBodiesOnly);

  app.all("/mcp", mcp.answer);
  app.route("/api", apiRoutes(served));
  app.route("/api", writingRoutes(wiki));
  const posted = app.routes.filter(({ method }) => method === "POST").map(({ path }) => path);
  app.all("/api/*", (context, next) => {
    const { path, method } = context.req;
    if (posted.includes(path)) return context.json({ error: "this route takes only POST" }, 405, { Allow: "POST" });
    if (method === "GET" || method === "HEAD") return next();
    return context.json({ error: "this route is read-only; use GET" }, 405, { Allow: "GET, HEAD" });
  });
  app.route("/", readerRoutes(served, root));

  app.notFound((context) => context.json({ error: `no such route; try ${ROUTES}` }, 404));
  app.onError(async (error, context) => {
    const status = statusFor(error);
    if (status === undefined || error instanceof HTTPException || isForPrograms(context.req.path))
      return errorReply(error, context, context.env.record);
    return context.html(await problemPage(served, error, context.req.path, root), status, headersFor(error));
  });
  return app;
}
