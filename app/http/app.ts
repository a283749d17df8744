import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { routePath } from "hono/route";
import { secureHeaders } from "hono/secure-headers";
import { NotFound } from "../../wiki/read.js";
import type { Access, Caller } from "../access/access.js";
import { Metrics } from "../operations/metrics.js";
import type { RequestRecord } from "../operations/request-log.js";
import { CONTENT_POLICY } from "../reader/assets.js";
import { errorReply } from "./errors.js";
import { callerOf, isForPrograms, loopbackHostOnly, sameOriginOnly } from "./guards.js";
import { type HostedWiki, splitPath, type WikiEnv } from "./hosted-wiki.js";
import { isLoopback } from "./loopback.js";
import { mcpEndpoint } from "./mcp-endpoint.js";
import { wikiApp } from "./wiki-app.js";
import { wikiList } from "./wiki-list.js";

export interface AppOptions {
  /** The address that the server binds. */
  host: string;
  access: Access;
}

interface ServerEnv {
  Bindings: { record: RequestRecord };
  Variables: { caller: Caller };
}

/** Every route of a server, behind its guards. A wiki's own routes are reached only by a caller who may read it. */
export class ServerApp {
  readonly hono = new Hono<ServerEnv>();
  readonly metrics: Metrics;
  readonly wikis: (HostedWiki & { hono: Hono<WikiEnv>; close(): Promise<void> })[];

  constructor(wikis: HostedWiki[], { host, access }: AppOptions) {
    this.metrics = new Metrics(wikis);
    this.wikis = wikis.map((wiki) => {
      const mcp = mcpEndpoint(wiki);
      return { ...wiki, hono: wikiApp(wiki, mcp), close: mcp.close };
    });
    const app = this.hono;
    app.use(secureHeaders({ strictTransportSecurity: false, xFrameOptions: "DENY" }));
    app.use(async (context, next) => {
      await next();
      context.env.record.route ??= routePath(context);
      const policy = isForPrograms(context.req.path) ? "default-src 'none'" : CONTENT_POLICY;
      context.res.headers.set("Content-Security-Policy", policy);
    });
    // On a network the server goes by names that it cannot know, and the token keeps strangers out instead.
    if (isLoopback(host)) app.use(loopbackHostOnly);
    app.use(sameOriginOnly);

    // Ahead of the token, which a supervisor's probe does not have.
    app.get("/healthz", async (context) => context.json({ ok: true, ready: await this.#isReady() }));
    app.get("/readyz", async (context) => {
      const ready = await this.#isReady();
      return context.json({ ready }, ready ? 200 : 503);
    });
    app.use((context, next) => {
      const caller = callerOf(context, access);
      context.set("caller", caller);
      context.env.record.token = caller.name;
      return next();
    });

    app.get("/metrics", (context) => this.#showMetrics(context));
    const unnamed = this.wikis.find(({ root }) => root === "/");
    if (unnamed) app.all("*", (context) => this.#enter(context, unnamed.name));
    else this.#addNamedWikis();
    app.onError((error, context) => errorReply(error, context, context.env.record));
  }

  /** Ends the MCP streams that are still open. */
  async close(): Promise<void> {
    await Promise.all(this.wikis.map((wiki) => wiki.close()));
  }

  #addNamedWikis(): void {
    const app = this.hono;
    const readable = (context: Context<ServerEnv>): HostedWiki[] =>
      this.wikis.filter(({ name }) => context.var.caller.mayRead(name));
    app.get("/", (context) => context.html(wikiList(readable(context))));
    app.get("/api/wikis", (context) => {
      const { mayWrite } = context.var.caller;
      return context.json({
        wikis: readable(context).map(({ name, root }) => ({ name, root, write: mayWrite(name) })),
      });
    });
    app.all("/wikis/*", (context) => this.#enter(context, splitPath(context.req.path).name ?? ""));
    app.notFound((context) =>
      context.json({ error: "no such route; a wiki's are under /wikis/NAME/, and /api/wikis lists the names" }, 404),
    );
  }

  async #enter(context: Context<ServerEnv>, name: string): Promise<Response> {
    const { caller } = context.var;
    const { record } = context.env;
    const wiki = this.wikis.find((it) => it.name === name);
    record.wiki = wiki?.name;
    // The token is asked first, so that another team's wiki and one that does not exist look the same.
    if (!caller.mayRead(name)) throw new HTTPException(403, { message: "this token may read no wiki at this address" });
    if (!wiki) throw new NotFound("no wiki is served under this name; /api/wikis lists the names");
    if (!context.req.path.startsWith(wiki.root)) return context.redirect(wiki.root);
    return wiki.hono.fetch(context.req.raw, { caller, record });
  }

  async #showMetrics(context: Context<ServerEnv>): Promise<Response> {
    if (!context.var.caller.maySeeMetrics)
      throw new HTTPException(403, { message: "the metrics need a token that was added with --metrics" });
    const { registry } = this.metrics;
    return context.body(await registry.metrics(), 200, { "Content-Type": registry.contentType });
  }

  /** One wiki is enough: a team whose wiki is not built must not take the others out of service. */
  async #isReady(): Promise<boolean> {
    for (const { served } of this.wikis) if (await served.isReady()) return true;
    return false;
  }
}
