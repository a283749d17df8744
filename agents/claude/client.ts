import Anthropic from "@anthropic-ai/sdk";

/** How to reach the API. What is left out comes from the environment, as the SDK reads it. It is never stored. */
export interface Connection {
  apiKey?: string;
  baseURL?: string;
  /** How long one call may take, from sending to its last byte. By default ten minutes. */
  callTimeoutMs?: number;
  /** The wait before the first retry, which then doubles. By default a second. */
  retryDelayMs?: number;
}

const RETRIES = 4;
const CALL_TIMEOUT_MS = 10 * 60_000;

export function clientFor({ apiKey, baseURL }: Connection): Anthropic {
  // With a key given, no other credential may be picked up beside it. p-retry is the only retry layer.
  return new Anthropic({ baseURL, maxRetries: 0, ...(apiKey === undefined ? {} : { apiKey, authToken: null }) });
}

/** The SDK's own timeout ends when the headers arrive, and a body can stall after that. */
export function deadlineFor({ callTimeoutMs = CALL_TIMEOUT_MS }: Connection): AbortSignal {
  return AbortSignal.timeout(callTimeoutMs);
}

export function retryOptions({ retryDelayMs = 1000 }: Connection): {
  retries: number;
  minTimeout: number;
  randomize: true;
} {
  return { retries: RETRIES, minTimeout: retryDelayMs, randomize: true };
}
