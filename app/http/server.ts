import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { getRequestListener } from "@hono/node-server";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { DreamwikiError } from "../../wiki/errors.js";
import { mcpServerFactory } from "../mcp/server.js";
import type { ServedWiki } from "../served-wiki.js";
import { type AppOptions, httpApp } from "./app.js";

/** How long a shutdown waits for replies that are still on their way. */
const GRACE_MILLISECONDS = 2000;

/** At Node's five seconds, a busy server hangs up on connections whose next request is already waiting. */
const KEEP_ALIVE_MILLISECONDS = 120_000;

export interface ServerOptions extends AppOptions {
  /** 0 takes any free port. */
  port: number;
}

export interface HttpServer {
  url: string;
  close(): Promise<void>;
}

/** Resolves once the server is listening. */
export async function startHttpServer(served: ServedWiki, options: ServerOptions): Promise<HttpServer> {
  const { host, port } = options;
  const mcp = createMcpHandler(mcpServerFactory(served.reader));
  const server = http.createServer(
    { keepAliveTimeout: KEEP_ALIVE_MILLISECONDS },
    getRequestListener(httpApp(served, mcp, options).fetch),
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
      await Promise.all([mcp.close(), closed]);
      clearTimeout(deadline);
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
