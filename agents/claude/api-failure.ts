import { APIConnectionError, APIError, APIUserAbortError, CredentialsError } from "@anthropic-ai/sdk";
import type { MessageBatchResult } from "@anthropic-ai/sdk/resources/messages/batches";

/** A failed call as plain data, since an error loses its class and status between threads. */
export interface ApiFailure {
  /** `retry`: it may pass. `task`: this request can never succeed. `run`: no request can, until someone steps in. */
  scope: "retry" | "task" | "run";
  message: string;
  /** False only when the provider surely did no work. */
  mayBeBilled: boolean;
  /** What was asked for does not exist. */
  isGone?: boolean;
  /** Set when the provider asked for less traffic: how long to pause, which may be 0. */
  throttleMs?: number;
}

const OUT_OF_MONEY = /spend_limit_reached|reached your specified|credit balance/i;
const RUN_ERROR_TYPES = ["authentication_error", "billing_error", "permission_error", "not_found_error"];
const NEVER_CONNECTED = /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN)$/;

export function classifyFailure(error: unknown): ApiFailure {
  const message = error instanceof Error ? error.message : String(error);
  if (error instanceof APIError && error.status !== undefined) return refusedRequest(error, error.status);
  if (error instanceof APIUserAbortError)
    return { scope: "retry", message: "the call passed its deadline", mayBeBilled: true };
  if (error instanceof APIConnectionError && causeCodes(error).some((code) => NEVER_CONNECTED.test(code))) {
    return { scope: "retry", message: "the API could not be reached", mayBeBilled: false };
  }
  if (error instanceof CredentialsError) {
    return { scope: "run", message: "no usable API key was found; set ANTHROPIC_API_KEY", mayBeBilled: false };
  }
  if (causeCodes(error).includes("ERR_INVALID_URL")) {
    return { scope: "run", message: "ANTHROPIC_BASE_URL is not a URL", mayBeBilled: false };
  }
  // A connection that broke, or a stream that reported an error or ended early.
  return { scope: "retry", message, mayBeBilled: true };
}

/** For a request in a batch that got no response. Only responses are billed. */
export function classifyBatchResult(result: Exclude<MessageBatchResult, { type: "succeeded" }>): ApiFailure {
  if (result.type !== "errored")
    return { scope: "retry", message: `its batch request was ${result.type}`, mayBeBilled: false };
  const { error } = result.error;
  const stopsRun = RUN_ERROR_TYPES.includes(error.type) || OUT_OF_MONEY.test(JSON.stringify(error));
  return { scope: stopsRun ? "run" : "retry", message: error.message, mayBeBilled: false };
}

function refusedRequest(error: APIError, status: number): ApiFailure {
  const body = error.error as { error?: { message?: string } } | undefined;
  const message = `the API answered ${status}: ${(body?.error?.message ?? error.message).slice(0, 300)}`;
  // A 404 is an unknown model or a wrong base URL, which every other task would meet too.
  if ([401, 402, 403, 404].includes(status) || OUT_OF_MONEY.test(`${error.errorCode} ${message}`)) {
    return { scope: "run", message, mayBeBilled: false, isGone: status === 404 };
  }
  if (status === 429 || status === 529)
    return { scope: "retry", message, mayBeBilled: false, throttleMs: retryAfterMs(error) };
  if (status !== 408 && status !== 409 && status < 500) return { scope: "task", message, mayBeBilled: false };
  const throttleMs = retryAfterMs(error) || undefined;
  // A gateway that gave up waiting says nothing of what happened behind it.
  return { scope: "retry", message, mayBeBilled: status === 502 || status === 504, throttleMs };
}

function retryAfterMs({ headers }: APIError): number {
  const header = headers?.get("retry-after") ?? "0";
  const milliseconds = /^[\d.]+$/.test(header) ? 1000 * Number(header) : Date.parse(header) - Date.now();
  return Math.max(0, milliseconds || 0);
}

function causeCodes(error: unknown): string[] {
  if (!(error instanceof Error)) return [];
  return [...("code" in error ? [String(error.code)] : []), ...causeCodes(error.cause)];
}
