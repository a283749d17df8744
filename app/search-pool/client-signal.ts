import { AsyncLocalStorage } from "node:async_hooks";

/**
 * Holds, throughout a request, a signal that its client has gone.
 * It is not an argument because the MCP library and the tools, which all requests share, stand in between.
 */
export const clientSignal = new AsyncLocalStorage<AbortSignal>();
