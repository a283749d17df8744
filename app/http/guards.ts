import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { isLoopback } from "./loopback.js";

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

/** A browser cannot send a bearer token, so it is asked for the same token as a password, under any user name. */
export function tokenOnly(token: string): MiddlewareHandler {
  // Digests have one length, so the time taken tells nothing about the token, not even its size.
  const digestOf = (text: string): Buffer => createHash("sha256").update(text).digest();
  const expected = digestOf(token);
  return async (context, next) => {
    const offered = tokenIn(context.req.header("authorization") ?? "");
    if (offered === undefined || !timingSafeEqual(digestOf(offered), expected)) {
      context.header("WWW-Authenticate", `${isForPrograms(context.req.path) ? "Bearer" : "Basic"} realm="dreamwiki"`);
      const message = 'send this server\'s token as "Authorization: Bearer TOKEN", or in a browser as the password';
      throw new HTTPException(401, { message });
    }
    await next();
  };
}

/** Whether a path is the API's or MCP's. All others are the reader's. */
export function isForPrograms(path: string): boolean {
  return /^\/(?:api|mcp|healthz)(?:\/|$)/.test(path);
}

function tokenIn(authorization: string): string | undefined {
  const [, scheme = "", credentials] = /^(Bearer|Basic) +(\S+)$/i.exec(authorization) ?? [];
  if (credentials === undefined || scheme.toLowerCase() === "bearer") return credentials;
  return /:(.*)/s.exec(Buffer.from(credentials, "base64").toString())?.[1];
}
