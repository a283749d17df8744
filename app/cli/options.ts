import path from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { OpenWiki } from "../wiki.js";

export const DEFAULT_WIKI = "wiki-out";

export interface CommonOptions {
  wiki: string;
  json?: true;
  at?: number;
}

/** Adds a command with the options that every command takes. */
export function addCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .addOption(new Option("--wiki <dir>", "the wiki's folder").default(DEFAULT_WIKI).env("DREAMWIKI_WIKI"))
    .option("--json", "print JSON");
}

/** Adds a command that reads one version. */
export function addReadingCommand(program: Command, name: string, description: string): Command {
  return addCommand(program, name, description).option(
    "--at <version>",
    "this version rather than the live one",
    wholeNumber(1),
  );
}

/** `recordsUse` is for someone who is looking a thing up, and not for a score or a summary. */
export async function withWiki<Result>(
  { wiki: folder, at }: CommonOptions,
  use: (wiki: OpenWiki) => Result | Promise<Result>,
  recordsUse = false,
): Promise<Result> {
  const wiki = new OpenWiki(path.resolve(folder), { version: at, recordsUse });
  try {
    return await use(wiki);
  } finally {
    await wiki.close();
  }
}

export function wholeNumber(least: number, most: number = Number.MAX_SAFE_INTEGER): (typed: string) => number {
  return (typed) => {
    if (/^\d+$/.test(typed) && Number(typed) >= least && Number(typed) <= most) return Number(typed);
    const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Expected a whole number ${range}.`);
  };
}

export function repeatable(typed: string, earlier: string[] = []): string[] {
  return [...earlier, typed];
}
