import { type Command, Option } from "commander";
import { describeResult } from "../../../search/describe-result.js";
import { SEARCH_MODES, type SearchOptions } from "../../../search/search-types.js";
import type { Wiki } from "../../wiki.js";
import { addReadingCommand, type CommonOptions, wholeNumber, withWiki } from "../options.js";
import { print, printJson, warn } from "../terminal.js";

interface Options extends CommonOptions, SearchOptions {
  files?: true;
  batch?: string;
}

export function addSearchCommand(program: Command): void {
  addReadingCommand(program, "search", "find pages and source passages; type the question as it is")
    .argument("[query...]", 'words, a question, or an "exact phrase" in double quotes')
    .addOption(
      new Option("--mode <mode>", "both ranks by every signal; search is plain BM25; wiki is pages alone")
        .choices(SEARCH_MODES)
        .default("both"),
    )
    .option("--limit <n>", "the most passages to return (default: 10)", wholeNumber(1))
    .option("--max-tokens <n>", "the most text to return (default: 4000)", wholeNumber(1))
    .option("--under <path>", "only sources in this folder of the corpus")
    .option("--since <date>", "only what is dated from this year, month or day")
    .option("--until <date>", "only what is dated up to the end of this year, month or day")
    .option("--type <types>", "only these file endings or roles, such as pdf,docx or code")
    .option("--author <name>", "only what this person wrote or said")
    .option("--explain", "show what each signal added to each passage's rank")
    .option("--files", "list every source that holds all the words")
    .addOption(
      new Option(
        "--batch <file>",
        "answer each line of a file, or of - for standard input, with a line of JSON",
      ).conflicts("files"),
    )
    .showHelpAfterError("(To search for text that starts with a dash, put -- before it.)")
    .action(async (words: string[], options: Options, command: Command) => {
      const { batch } = options;
      const query = words.join(" ");
      if (batch === undefined ? query.trim() === "" : words.length > 0)
        command.error("error: give either a query or --batch FILE");
      const queries = batch === undefined ? undefined : await linesOf(batch);
      await withWiki(
        options,
        (wiki) => {
          if (queries) for (const line of queries) printJson(wiki.search(line, options));
          else if (options.files) listFiles(wiki, query, options);
          else if (options.json) printJson(wiki.search(query, options));
          else print(describeResult(wiki.search(query, options)));
        },
        !queries,
      );
    });
}

function listFiles(wiki: Wiki, query: string, options: Options): void {
  const files = wiki.files(query, options);
  if (options.json) printJson({ query, files });
  else if (files.length === 0) warn("No source holds all of those words.");
  else print(files.map((file) => file.replaceAll("\n", " ")).join("\n"));
}

async function linesOf(file: string): Promise<string[]> {
  // Loaded here so that a single search starts quickly.
  const { readInput } = await import("../../../pipeline/options/read-input.js");
  const text = readInput(file);
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}
