import type { Command } from "commander";
import { addCommand, type CommonOptions } from "../options.js";
import { serveUntilStopped } from "../serving.js";
import { printError, warn } from "../terminal.js";

export function addMcpCommand(program: Command): void {
  addCommand(program, "mcp", "serve the wiki to an MCP client on standard input and output")
    .option("--allow-write", "also offer the tools with which an agent records notes, and takes and submits tasks")
    .action(async (options: CommonOptions & { allowWrite?: true }) => {
      // Loaded here so that the other commands start quickly.
      const [{ startStdioServer }, { ServedWiki }, { keepingQuestions }, { feedbackTool }] = await Promise.all([
        import("../../mcp/stdio.js"),
        import("../../served-wiki.js"),
        import("../../asked/keep-questions.js"),
        import("../../asked/feedback.js"),
      ]);
      const served = new ServedWiki(options.wiki);
      const writingTools = options.allowWrite ? (await import("../../task-tools.js")).taskTools(options.wiki) : [];
      await serveUntilStopped(
        [served],
        async () => startStdioServer(keepingQuestions(served), [feedbackTool(served), ...writingTools], printError),
        warn,
        process.stdin,
      );
    });
}
