import type { Context, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import type { Access, Caller } from "../access/access.js";
import { splitPath } from "./hosted-wiki.js";
import { isLoopback } from "./loopback.js";

const MAX_BODY_MIB = 4;

/** Against DNS rebinding: a web page can point its own name at 127.0.0.1, but its requests still carry that name. */
export const loopbackHostOnly: MiddlewareHandler = async (context, next) => {
  const host = context.req.header("host") ?? "";
  if (!isLoopback(host.replace(/:\d+$/, ""))) {
    throw new HTTPException(403, { message: "this server answers only to a Host of localhost or a loopback address" });
  }
  await next();
};

/** A browser names the page that makes a request. Other clients send no Origin. */
export const sameOriginOnly: MiddlewareHandler = async (context, next) => {
  const origin = context.req.header("origin");
  const host = context.req.header("host")?.toLowerCase();
  if (origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`) {
    throw new HTTPException(403, { message: "this server does not answer pages from another origin" });
  }
  await next();
};

export const smallBodiesOnly: MiddlewareHandler = bodyLimit({
  maxSize: MAX_BODY_MIB * 2 ** 20,
  onError() {
    throw new HTTPException(413, { message: `a request's body may have at most ${MAX_BODY_MIB} MiB` });
  },
});

/**
 * Refuses a missing, a wrong and a revoked token alike.
 * A browser cannot send a bearer token, so it is asked for the same token as a password, under any user name.
 */
export function callerOf(context: Context, access: Access): Caller {
  const caller = access(tokenIn(context.req.header("authorization") ?? ""));
  if (caller) return caller;
  context.header("WWW-Authenticate", `${isForPrograms(context.req.path) ? "Bearer" : "Basic"} realm="dreamwiki"`);
  const message = 'send this server\'s token as "Authorization: Bearer TOKEN", or in a browser as the password';
  throw new HTTPException(401, { message });
}

export function assertMayWrite(caller: Caller, wiki: string): void {
  if (!caller.mayWrite(wiki))
    throw new HTTPException(403, { message: "notes and tasks need a token that may write to this wiki" });
}

/** Whether a path is the API's, MCP's or a monitor's. All others are the reader's. */
export function isForPrograms(path: string): boolean {
  return /^\/(?:api|mcp|healthz|readyz|metrics)(?:\/|$)/.test(splitPath(path).route);
}

function tokenIn(authorization: string): string | undefined {
  const [, scheme = "", credentials] = /^(Bearer|Basic) +(\S+)$/i.exec(authorization) ?? [];
  if (credentials === undefined || scheme.toLowerCase() === "bearer") return credentials;
  return /:(.*)/s.exec(Buffer.from(credentials, "base64").toString())?.[1];
}
