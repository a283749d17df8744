import type { Command } from "commander";
import { addCommand, type CommonOptions, withWiki } from "../options.js";
import { EXIT, print, printJson } from "../terminal.js";

export function addCheckCommand(program: Command): void {
  addCommand(program, "check", "verify the log, store, index, links, quotes and Markdown files").action(
    (options: CommonOptions) =>
      withWiki(options, (wiki) => {
        const problems = wiki.check();
        if (options.json) printJson({ ok: problems.length === 0, problems });
        else print(problems.map(({ part, message }) => `${part}: ${message}`).join("\n") || "No problems found.");
        if (problems.length > 0) process.exitCode = EXIT.failed;
      }),
  );
}
