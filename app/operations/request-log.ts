import type { Writable } from "node:stream";

/** A log that nobody reads must not fill the server's memory. */
const MAX_UNREAD_BYTES = 16_000_000;

/**
 * What the routes learn of a request. Each value is one of the server's own names, never text that the client sent,
 * since a question may stand in a query string, a path or a body.
 */
export interface RequestRecord {
  wiki?: string;
  /** The route's pattern, such as `/api/pages/:name`. */
  route?: string;
  tool?: string;
  /** The token's name. */
  token?: string;
  /** A failure that is not the request's fault. */
  failure?: unknown;
}

export interface FinishedRequest extends RequestRecord {
  method: string;
  status: number;
  milliseconds: number;
}

export interface Log {
  request(request: FinishedRequest): void;
  warning(message: string): void;
}

/** Writes a line of JSON for each entry. The server goes on if the stream's reader stalls or leaves. */
export function jsonLog(stream: Writable): Log {
  stream.on("error", () => {});
  const write = (level: "info" | "warn" | "error", fields: object): void => {
    if (stream.writableLength > MAX_UNREAD_BYTES) return;
    stream.write(`${JSON.stringify({ time: new Date().toISOString(), level, ...fields })}\n`);
  };
  return {
    request({ method, wiki, route, tool, token, status, milliseconds, failure }) {
      const error = failure === undefined ? undefined : describeFailure(failure);
      const ms = Number(milliseconds.toFixed(1));
      write(error ? "error" : "info", { method, wiki, route, tool, token, status, ms, error });
    },
    warning: (message) => write("warn", { message }),
  };
}

/** Without its message, which may repeat the question. */
function describeFailure(failure: unknown): { name: string; code?: unknown; stack?: string[] } {
  if (!(failure instanceof Error)) return { name: typeof failure };
  const { name, message, stack = "" } = failure;
  const frames = stack.includes(message) ? stack.slice(stack.indexOf(message) + message.length) : "";
  return {
    name,
    code: Reflect.get(failure, "sqliteCodeName") ?? Reflect.get(failure, "code"),
    stack: frames.match(/(?<=^ {4}at ).+/gm) ?? [],
  };
}
