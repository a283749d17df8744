import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { getRequestListener } from "@hono/node-server";
import { DreamwikiError } from "../../wiki/errors.js";
import type { Log, RequestRecord } from "../operations/request-log.js";
import { type AppOptions, ServerApp } from "./app.js";
import type { HostedWiki } from "./hosted-wiki.js";

/** How long a stop waits for the requests that are under way. Docker kills a container after ten seconds. */
const GRACE_MILLISECONDS = 5000;

/** What the log and the metrics say when the client left before its reply was sent, as nginx's do. */
const CLIENT_LEFT = 499;

/** At Node's five seconds, a busy server hangs up on connections whose next request is already waiting. */
const KEEP_ALIVE_MILLISECONDS = 120_000;

export interface ServerOptions extends AppOptions {
  /** 0 takes any free port. */
  port: number;
  log: Log;
}

export interface HttpServer {
  url: string;
  /** Takes no more connections, and finishes the requests that have begun. */
  close(): Promise<void>;
}

/** Resolves once the server is listening. */
export async function startHttpServer(wikis: HostedWiki[], options: ServerOptions): Promise<HttpServer> {
  const { host, port, log } = options;
  const app = new ServerApp(wikis, options);
  const underWay = new Map<object, RequestRecord>();
  const answer = getRequestListener((request, { incoming }) =>
    app.hono.fetch(request, { record: underWay.get(incoming) ?? {} }),
  );
  const hangUpIfStopping = (): void => {
    if (!server.listening && underWay.size === 0) server.closeAllConnections();
  };
  const server = http.createServer({ keepAliveTimeout: KEEP_ALIVE_MILLISECONDS }, (incoming, outgoing) => {
    const [record, start]: [RequestRecord, number] = [{}, performance.now()];
    underWay.set(incoming, record);
    // Not in a route, since MCP's replies are streams that outlast it.
    outgoing.once("close", () => {
      const status = outgoing.headersSent ? outgoing.statusCode : CLIENT_LEFT;
      const finished = { ...record, method: incoming.method ?? "", status, milliseconds: performance.now() - start };
      log.request(finished);
      app.metrics.count(finished);
      underWay.delete(incoming);
      hangUpIfStopping();
    });
    void answer(incoming, outgoing);
  });
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw explained(error, options);
  }
  const { port: boundPort } = server.address() as net.AddressInfo;
  return {
    url: `http://${net.isIPv6(host) ? `[${host}]` : host}:${boundPort}`,
    async close() {
      const closed = once(server.close(), "close");
      const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MILLISECONDS);
      hangUpIfStopping();
      await closed;
      clearTimeout(deadline);
      await app.close();
    },
  };
}

function explained(error: unknown, { host, port }: ServerOptions): unknown {
  switch (error instanceof Error && "code" in error && error.code) {
    case "EADDRINUSE":
      return new DreamwikiError(`port ${port} is in use on ${host}; pass another as --port, or 0 for any free one`);
    case "EACCES":
      return new DreamwikiError(`this user may not listen on port ${port}; pass one above 1023 as --port`);
    case "EADDRNOTAVAIL":
    case "ENOTFOUND":
      return new DreamwikiError(`${host} is not an address of this machine; pass one that is as --host`);
    default:
      return error;
  }
}
