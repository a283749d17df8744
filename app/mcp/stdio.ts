import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Tool } from "../../agents/tools/tool.js";
import type { WikiReader } from "../../agents/tools/wiki-reader.js";
import { mcpServerFactory } from "./server.js";

/** Serves MCP on standard input and output, which nothing else may then write to. */
export function startStdioServer(
  reader: WikiReader,
  moreTools: Tool[],
  onError: (error: Error) => void,
): { close(): Promise<void> } {
  return serveStdio(mcpServerFactory(reader, moreTools), { onerror: onError });
}
