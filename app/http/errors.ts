import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { WikiBusy } from "../../pipeline/run/open-storage.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { NotFound } from "../../wiki/read.js";
import type { RequestRecord } from "../operations/request-log.js";
import { RETRY_AFTER_SECONDS, SearchRefused } from "../search-pool/search-pool.js";
import { WikiUnavailable } from "../unpublished.js";

/** Nothing, for a failure of the server's own. */
export function statusFor(error: Error): ContentfulStatusCode | undefined {
  if (error instanceof HTTPException) return error.status;
  if (error instanceof NotFound) return 404;
  if (error instanceof WikiUnavailable || error instanceof WikiBusy || error instanceof SearchRefused) return 503;
  return error instanceof DreamwikiError ? 400 : undefined;
}

export function headersFor(error: Error): Record<string, string> {
  return error instanceof SearchRefused ? { "Retry-After": String(RETRY_AFTER_SECONDS) } : {};
}

/** The server's own failures go to the log, and the client is told no details. */
export function errorReply(error: Error, context: Context, record: RequestRecord): Response {
  const status = statusFor(error);
  if (status !== undefined) return context.json({ error: error.message }, status, headersFor(error));
  record.failure = error;
  return context.json({ error: "the server failed; its standard error has the details" }, 500);
}
