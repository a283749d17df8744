import type { Command } from "commander";
import { addCommand, type CommonOptions } from "../options.js";
import { serveUntilStopped } from "../serving.js";
import { printError } from "../terminal.js";

export function addMcpCommand(program: Command): void {
  addCommand(program, "mcp", "serve the wiki to an MCP client on standard input and output").action(
    async (options: CommonOptions) => {
      // Loaded here so that the other commands start quickly.
      const { startStdioServer } = await import("../../mcp/stdio.js");
      await serveUntilStopped(options, async ({ reader }) => startStdioServer(reader, printError), process.stdin);
    },
  );
}
