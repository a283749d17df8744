import { type Command, Option } from "commander";
import type { Rights, TokenFolder } from "../../access/token-folder.js";
import { repeatable } from "../options.js";
import { EXIT, print, printError, printJson, warn } from "../terminal.js";

interface Options {
  tokens: string;
  json?: true;
}

export function tokensOption(description: string): Option {
  return new Option("--tokens <dir>", description).env("DREAMWIKI_TOKENS");
}

export function addTokenCommand(program: Command): void {
  const token = program.command("token").description("add, list and revoke the named tokens of a server");
  // Tokens belong to a server and not to a wiki, so these take no --wiki.
  const addVerb = (name: string, description: string): Command =>
    token
      .command(name)
      .description(description)
      .addOption(tokensOption("the folder of tokens").makeOptionMandatory())
      .option("--json", "print JSON");

  addVerb("add", "make a token and print it; only its hash is kept")
    .argument("<name>", "who or what it is for")
    .option("--read <wiki>", "let it read the wiki that is served under this name; repeatable", repeatable)
    .option("--write <wiki>", "let it also record notes and do tasks there; repeatable", repeatable)
    .option("--metrics", "let it read /metrics, which names every wiki")
    .action(async (name: string, options: Options & Partial<Rights>, command: Command) => {
      const { read = [], write = [], metrics = false } = options;
      if (read.length + write.length === 0 && !metrics)
        command.error("error: say what the token allows, with --read WIKI, --write WIKI or --metrics");
      const secret = (await folderOf(options)).add(name, { read, write, metrics });
      if (options.json) printJson({ name, token: secret });
      else print(secret);
      if (process.stdout.isTTY) warn("Copy it now: it cannot be shown again.");
    });

  addVerb("list", "list the tokens, and what each allows").action(async (options: Options) => {
    const tokens = (await folderOf(options)).list((error) => {
      printError(error);
      process.exitCode = EXIT.failed;
    });
    const width = Math.max(...tokens.map(({ name }) => name.length));
    const lines = tokens.map((it) => `${it.name.padEnd(width)}  ${it.createdAt.slice(0, 10)}  ${describe(it)}`);
    if (options.json) printJson(tokens);
    else print(lines.join("\n") || "There are no tokens.");
  });

  addVerb("revoke", "refuse a token from the next request on")
    .argument("<name>")
    .action(async (name: string, options: Options) => {
      (await folderOf(options)).revoke(name);
      if (options.json) printJson({ revoked: name });
      else print(`Revoked ${name}.`);
    });
}

async function folderOf({ tokens }: Options): Promise<TokenFolder> {
  // Loaded here so that the other commands start quickly.
  const { TokenFolder } = await import("../../access/token-folder.js");
  return new TokenFolder(tokens);
}

function describe({ read, write, metrics }: Rights): string {
  const parts = [
    read.length > 0 && `reads ${read.join(", ")}`,
    write.length > 0 && `writes to ${write.join(", ")}`,
    metrics && "sees metrics",
  ];
  return parts.filter(Boolean).join("; ");
}
