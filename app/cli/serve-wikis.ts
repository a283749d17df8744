import path from "node:path";
import type { Command } from "commander";
import { type Access, openAccess, sharedTokenAccess } from "../access/access.js";
import { NAME, NAME_RULE } from "../access/names.js";
import { TokenFolder } from "../access/token-folder.js";
import { type HostedWiki, rootOfNamed } from "../http/hosted-wiki.js";
import { isLoopback } from "../http/loopback.js";
import { startHttpServer } from "../http/server.js";
import { jsonLog, type Log } from "../operations/request-log.js";
import { SearchPool } from "../search-pool/search-pool.js";
import { ServedWiki } from "../served-wiki.js";
import type { CommonOptions } from "./options.js";
import { serveUntilStopped } from "./serving.js";
import { print, printJson } from "./terminal.js";

/** Lines of the log that nobody reads would keep a stopped server alive. */
const LAST_LINES_MILLISECONDS = 1000;

export interface ServeFlags extends CommonOptions {
  port: number;
  host: string;
  token?: string;
  tokens?: string;
  threads?: number;
}

/** The `serve` command. `named` has its arguments, each `NAME=DIR`. */
export async function serveWikis(named: string[], flags: ServeFlags, command: Command): Promise<void> {
  const { host, port, threads } = flags;
  const pool = new SearchPool({ threads });
  const log = jsonLog(process.stderr);
  const wikis = named.length > 0 ? namedWikis(named, pool, command) : [unnamedWiki(flags, pool, command)];
  const access = accessFor(flags, wikis, log, command);
  await serveUntilStopped(
    wikis.map(({ served }) => served),
    async () => {
      const server = await startHttpServer(wikis, { host, port, access, log });
      if (named.length > 0) announceNamed(server.url, wikis, flags);
      else announceUnnamed(server.url, flags);
      return { close: () => server.close().finally(() => pool.close()) };
    },
    log.warning,
  );
  setTimeout(() => process.exit(), LAST_LINES_MILLISECONDS).unref();
}

function unnamedWiki({ wiki, tokens }: ServeFlags, pool: SearchPool, command: Command): HostedWiki {
  const name = path.basename(path.resolve(wiki));
  if (tokens !== undefined && !NAME.test(name))
    command.error(`error: no token can name a wiki "${name}"; serve it as NAME=DIR`);
  return { name, root: "/", served: new ServedWiki(wiki, pool) };
}

function namedWikis(named: string[], pool: SearchPool, command: Command): HostedWiki[] {
  if (command.getOptionValueSource("wiki") === "cli") command.error("error: give --wiki or NAME=DIR, not both");
  const names = new Set<string>();
  return named.map((typed) => {
    const [, name = "", folder] = /^([^=]*)=(.+)$/s.exec(typed) ?? [];
    if (folder === undefined) command.error(`error: give "${typed}" as NAME=DIR or, for one wiki, as --wiki DIR`);
    if (!NAME.test(name)) command.error(`error: "${name}" cannot name a wiki; use ${NAME_RULE}`);
    if (names.has(name)) command.error(`error: two wikis are called ${name}`);
    names.add(name);
    return { name, root: rootOfNamed(name), served: new ServedWiki(folder, pool) };
  });
}

function accessFor({ host, token, tokens }: ServeFlags, wikis: HostedWiki[], log: Log, command: Command): Access {
  if (token !== undefined && tokens !== undefined)
    command.error("error: DREAMWIKI_TOKEN or --token would open every wiki, whatever --tokens allows; give only one");
  if (tokens !== undefined) return namedTokenAccess(new TokenFolder(tokens), wikis, log);
  // Checked here, not by an option parser, whose message would repeat the secret.
  if (token !== undefined && !/^[!-~]+$/.test(token))
    command.error("error: the token must be one or more ASCII letters, digits or punctuation marks");
  if (token !== undefined) return sharedTokenAccess(token);
  if (isLoopback(host)) return openAccess;
  command.error(
    `error: on --host "${host}", others could read the whole corpus; set DREAMWIKI_TOKEN to a secret that they must send, or pass --tokens`,
  );
}

function namedTokenAccess(folder: TokenFolder, wikis: HostedWiki[], log: Log): Access {
  const onError = ({ message }: Error): void => log.warning(message);
  const served = wikis.map(({ name }) => name);
  for (const { name, read } of folder.list(onError)) {
    for (const wiki of read.filter((it) => !served.includes(it)))
      log.warning(`the token ${name} is for a wiki called ${wiki}, and those served are ${served.join(", ")}`);
  }
  return folder.access(onError);
}

function announceUnnamed(url: string, flags: ServeFlags): void {
  const mcpUrl = `${url}/mcp`;
  if (flags.json) printJson({ url, mcpUrl });
  else
    print(
      `${headline(flags.wiki, flags)}\n  Reader: ${url}/\n  API:    ${url}/api/search?q=QUESTION\n  MCP:    ${mcpUrl}`,
    );
}

function announceNamed(url: string, wikis: HostedWiki[], flags: ServeFlags): void {
  const addresses = wikis.map(({ name, root }) => ({ name, url: url + root, mcpUrl: `${url}${root}mcp` }));
  const lines = addresses.map((it) => `  ${it.name}: ${it.url}, with api/search?q=QUESTION and mcp under it`);
  if (flags.json) printJson({ url, wikis: addresses });
  else print([headline(`at ${url}/`, flags), ...lines].join("\n"));
}

function headline(what: string, { token, tokens }: ServeFlags): string {
  return `Serving ${what}${(token ?? tokens) === undefined ? "" : " to holders of a token"}. Ctrl+C stops it.`;
}
