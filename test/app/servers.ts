import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import readline from "node:readline";
import { text } from "node:stream/consumers";
import { Client, type ClientOptions, type Transport } from "@modelcontextprotocol/client";
import { afterAll } from "vitest";
import { openAccess } from "../../app/access/access.js";
import { type AppOptions, ServerApp } from "../../app/http/app.js";
import { SearchPool } from "../../app/search-pool/search-pool.js";
import { ServedWiki } from "../../app/served-wiki.js";
import { BIN } from "../support/wikis.js";

/** One for all the servers in a test file's own process, since a thread takes a while to start. */
export const pool = new SearchPool({ threads: 1 });

const closers: { close(): Promise<void> }[] = [pool];
const children: ChildProcess[] = [];
afterAll(async () => {
  await Promise.all(closers.map((it) => it.close()));
  for (const child of children) child.kill("SIGKILL");
});

/** Starts the built command, which inherits no token. It is ended with the test file at the latest. */
export function started(args: string[], env: Record<string, string> = {}) {
  const child = spawn(process.execPath, [BIN, ...args], {
    env: { ...process.env, DREAMWIKI_TOKEN: undefined, DREAMWIKI_TOKENS: undefined, ...env },
  });
  children.push(child);
  const ended = Promise.all([once(child, "exit"), text(child.stderr)]).then(([[code], stderr]) => ({ code, stderr }));
  return { child, ended };
}

/** Runs `dreamwiki serve` on a free port of the loopback address. */
export async function serving(wiki: string, env: Record<string, string> = {}) {
  const { child, ended } = started(["serve", "--wiki", wiki, "--port", "0", "--json"], env);
  for await (const line of readline.createInterface(child.stdout)) {
    const { url, mcpUrl }: { url: string; mcpUrl: string } = JSON.parse(line);
    const get = (path: string, options: http.RequestOptions = {}) => request(url, { path, ...options });
    return { child, ended, url, mcpUrl, get };
  }
  throw new Error(`the server did not start: ${(await ended).stderr}`);
}

/** The routes of `serve --wiki`, with no process and no port. A request's Host is `localhost` unless it has one. */
export function inProcess(wiki: string, options: Partial<AppOptions> = {}) {
  const served = new ServedWiki(wiki, pool);
  closers.push(served);
  const { hono } = new ServerApp([{ name: "wiki", root: "/", served }], {
    host: "127.0.0.1",
    access: openAccess,
    ...options,
  });
  return async (route: string, { headers, ...init }: RequestInit = {}) =>
    hono.request(route, { headers: { host: "localhost", ...headers }, ...init }, { record: {} });
}

/** Unlike `fetch`, this sends the path and the Host header as they are given. */
async function request(url: string, options: http.RequestOptions) {
  const [response] = await once(http.request(url, { agent: false, ...options }).end(), "response");
  return { status: response.statusCode, headers: response.headers, body: JSON.parse(await text(response)) };
}

/** The official MCP client, connected until the test file ends. */
export async function connected(transport: Transport, options?: ClientOptions) {
  const client = new Client({ name: "test", version: "1.0.0" }, options);
  closers.push(client);
  await client.connect(transport);
  const call = async (name: string, input: Record<string, unknown> = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return { text: content.map((block) => (block.type === "text" ? block.text : "")).join(""), isError };
  };
  return { client, call };
}
