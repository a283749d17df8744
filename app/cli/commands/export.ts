import { type Command, Option } from "commander";
import { addReadingCommand, type CommonOptions, withWiki } from "../options.js";
import { printJson } from "../terminal.js";

export function addExportCommand(program: Command): void {
  addReadingCommand(program, "export", "print every page with its links and citations")
    .addOption(new Option("--format <format>", "a line of JSON for each page").choices(["jsonl"]).default("jsonl"))
    .action((options: CommonOptions) =>
      withWiki(options, (wiki) => {
        for (const page of wiki.pages()) printJson(page);
      }),
    );
}
