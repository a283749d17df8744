import { type Command, Option } from "commander";
import { addCommand, wholeNumber } from "../options.js";
import type { ServeFlags } from "../serve-wikis.js";
import { tokensOption } from "./token.js";

const DEFAULT_PORT = 7326;

export function addServeCommand(program: Command): void {
  const tokenHelp = "require this bearer token; prefer the variable, since other users can see a flag";
  addCommand(program, "serve", "serve the web reader, the HTTP API, and MCP at /mcp")
    .argument("[NAME=DIR...]", "in place of --wiki: several wikis, each under /wikis/NAME/")
    .option("--port <n>", "the port, or 0 for any free one", wholeNumber(0, 65_535), DEFAULT_PORT)
    .option("--host <address>", "the address to bind; any but loopback needs a token", "127.0.0.1")
    .option("--threads <n>", "the most search threads (default: one for each core)", wholeNumber(1, 256))
    .addOption(new Option("--token <token>", tokenHelp).env("DREAMWIKI_TOKEN"))
    .addOption(tokensOption('require one of the named tokens that "token add" keeps in this folder'))
    .action(async (named: string[], flags: ServeFlags, command: Command) => {
      // Loaded here so that the other commands start quickly.
      const { serveWikis } = await import("../serve-wikis.js");
      await serveWikis(named, flags, command);
    });
}
