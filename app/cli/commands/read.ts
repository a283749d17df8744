import { type Command, InvalidArgumentError } from "commander";
import type { ReadOptions } from "../../../wiki/read.js";
import { addReadingCommand, type CommonOptions, withWiki } from "../options.js";
import { printable, printJson } from "../terminal.js";

export function addReadCommand(program: Command): void {
  addReadingCommand(program, "read", "print a page, or the captured text of a source")
    .argument("<id>", "a page's name or title, or a source's path")
    .option("--lines <range>", "only these lines: 12-20, 12- or 12", lineRange)
    .action((id: string, options: CommonOptions & { lines?: ReadOptions }) =>
      withWiki(
        options,
        (wiki) => {
          const result = wiki.read(id, options.lines);
          if (options.json) printJson(result);
          // A pipe gets the text exactly, since quotes are checked against it.
          else process.stdout.write(process.stdout.isTTY ? printable(result.text) : result.text);
        },
        true,
      ),
    );
}

/** An en dash is accepted because footnotes have one. */
function lineRange(typed: string): ReadOptions {
  const [, start, dash, end] = /^([1-9]\d*)(?:([-–])(\d+)?)?$/.exec(typed) ?? [];
  if (start === undefined || Number(end) < Number(start)) {
    throw new InvalidArgumentError("Expected a range such as 12-20; lines count from 1.");
  }
  const endLine = dash ? end : start;
  return { startLine: Number(start), endLine: endLine === undefined ? undefined : Number(endLine) };
}
