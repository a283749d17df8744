import fs from "node:fs";
import { type Command, Option } from "commander";
import type { SearchOptions, SearchResult } from "../../../search/search-types.js";
import { addCommand, type CommonOptions, wholeNumber, withWiki } from "../options.js";
import { print, printJson } from "../terminal.js";

interface Options extends CommonOptions, SearchOptions {
  batch?: string;
}

export function addSearchCommand(program: Command): void {
  addCommand(program, "search", "find pages and source passages; type the question as it is")
    .argument("[query...]")
    .addOption(new Option("--mode <mode>", "what to search").choices(["both", "search", "wiki"]).default("both"))
    .option("--limit <n>", "the most passages to return (default: 10)", wholeNumber(1))
    .option("--max-tokens <n>", "the most text to return (default: 4000)", wholeNumber(1))
    .option("--batch <file>", "answer a query for each line of the file, or of standard input for -")
    .action((words: string[], options: Options, command: Command) => {
      const { batch } = options;
      if ((batch === undefined) === (words.length === 0)) command.error("error: give either a query or --batch FILE");
      const queries = batch === undefined ? [words.join(" ")] : linesOf(batch);
      return withWiki(options, (wiki) => {
        for (const query of queries) {
          const result = wiki.search(query, options);
          if (options.json || batch) printJson(result);
          else print(describe(result));
        }
      });
    });
}

function linesOf(file: string): string[] {
  const text = fs.readFileSync(file === "-" ? 0 : file, "utf8");
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}

function describe({ pages, passages }: SearchResult): string {
  return [
    ...pages.map(({ name, text }) => `[[${name}]]\n${text}`),
    ...passages.map(({ source, startLine, endLine, text }) => `${source}:${startLine}-${endLine}\n${text}`),
  ].join("\n\n");
}
