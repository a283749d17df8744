import { isDeepStrictEqual } from "node:util";
import { isObject, type JsonObject } from "../../corpus-adapters/json-values.js";
import { DreamwikiError } from "../../wiki/errors.js";
import type { Launcher } from "./launcher.js";

export const MCP_CONFIG_FILE = ".mcp.json";

/** The text of `.mcp.json` with the server in it. Refuses rather than lose anything that is there. */
export function withServer(text: string, name: string, { command, args }: Launcher): string {
  const config = parse(text);
  const { mcpServers: servers = {} } = config;
  if (!isObject(servers)) throw refusal('has an "mcpServers" that is not an object; mend it');

  if (Object.hasOwn(servers, name)) {
    const existing = servers[name];
    if (isObject(existing) && existing.command === command && isDeepStrictEqual(existing.args, args)) return text;
    throw refusal(`already has a different server called "${name}"; remove that entry or pass another --name`);
  }
  const updated = { ...config, mcpServers: { ...servers, [name]: { type: "stdio", command, args } } };
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  return `${JSON.stringify(updated, null, indent)}\n`;
}

function parse(text: string): JsonObject {
  let config: unknown;
  try {
    // Trimming also drops a byte order mark.
    config = JSON.parse(text.trim() || "{}");
  } catch (error) {
    throw refusal(`is not valid JSON (${error instanceof Error ? error.message : error}); mend it`);
  }
  if (isObject(config)) return config;
  throw refusal("does not hold a JSON object; mend it");
}

function refusal(problem: string): DreamwikiError {
  return new DreamwikiError(`${MCP_CONFIG_FILE} ${problem}, and run this again. Nothing was changed.`);
}
