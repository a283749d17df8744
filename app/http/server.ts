import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { getRequestListener } from "@hono/node-server";
import { DreamwikiError } from "../../wiki/errors.js";
import type { Log } from "../operations/request-log.js";
import { clientSignal } from "../search-pool/client-signal.js";
import { type AppOptions, ServerApp } from "./app.js";
import type { HostedWiki } from "./hosted-wiki.js";
import { RequestTracker } from "./request-tracker.js";

/** How long a stop waits for the requests that are under way. Docker kills a container after ten seconds. */
const GRACE_MILLISECONDS = 5000;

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
  const server = http.createServer({ keepAliveTimeout: KEEP_ALIVE_MILLISECONDS });
  const requests = new RequestTracker(server).on("finished", (request) => {
    log.request(request);
    app.metrics.count(request);
  });
  server.on(
    "request",
    getRequestListener((request, { incoming }) =>
      clientSignal.run(requests.signalOf(incoming), () =>
        app.hono.fetch(request, { record: requests.recordOf(incoming) }),
      ),
    ),
  );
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
      await requests.allFinished();
      clearTimeout(deadline);
      server.closeAllConnections();
      await Promise.all([closed, app.close()]);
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
