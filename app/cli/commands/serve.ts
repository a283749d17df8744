import { type Command, Option } from "commander";
import { addCommand, type CommonOptions, wholeNumber } from "../options.js";
import { serveUntilStopped } from "../serving.js";
import { print, printError, printJson } from "../terminal.js";

const DEFAULT_PORT = 7326;
const TOKEN_VARIABLE = "DREAMWIKI_TOKEN";

interface Options extends CommonOptions {
  port: number;
  host: string;
  token?: string;
}

export function addServeCommand(program: Command): void {
  const tokenHelp = "require this bearer token; prefer the variable, since other users can see a flag";
  addCommand(program, "serve", "serve the web reader, the HTTP API, and MCP at /mcp")
    .option("--port <n>", "the port, or 0 for any free one", wholeNumber(0, 65_535), DEFAULT_PORT)
    .option("--host <address>", "the address to bind; any but loopback needs a token", "127.0.0.1")
    .addOption(new Option("--token <token>", tokenHelp).env(TOKEN_VARIABLE))
    .action(async (options: Options, command: Command) => {
      // Loaded here so that the other commands start quickly.
      const [{ isLoopback }, { startHttpServer }] = await Promise.all([
        import("../../http/loopback.js"),
        import("../../http/server.js"),
      ]);
      const { host, port, token } = options;
      // Checked here, not by an option parser, whose message would repeat the secret.
      if (token !== undefined && !/^[!-~]+$/.test(token)) {
        command.error("error: the token must be one or more ASCII letters, digits or punctuation marks");
      }
      if (token === undefined && !isLoopback(host)) {
        command.error(
          `error: on --host "${host}", others could read the whole corpus; set ${TOKEN_VARIABLE} to a secret that they must send`,
        );
      }
      await serveUntilStopped(options, async (served) => {
        const server = await startHttpServer(served, { host, port, token, onError: printError });
        announce(server.url, options);
        return server;
      });
    });
}

function announce(url: string, { wiki, json, token }: Options): void {
  const mcpUrl = `${url}/mcp`;
  const access = token === undefined ? "" : " to holders of the token";
  if (json) printJson({ url, mcpUrl });
  else
    print(
      `Serving ${wiki}${access}. Ctrl+C stops it.\n  Reader: ${url}/\n  API:    ${url}/api/search?q=QUESTION\n  MCP:    ${mcpUrl}`,
    );
}
