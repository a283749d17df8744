import { spawnSync } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { sharedTokenAccess } from "../../app/access/access.js";
import { HANDBOOK } from "../support/corpora.js";
import { folderWith, freshPath, writeFiles } from "../support/files.js";
import { BIN, dreamwiki, jsonLines } from "../support/wikis.js";
import { inProcess, serving, started } from "./servers.js";

const wiki = freshPath();
const corpus = folderWith({
  ...HANDBOOK,
  "notes/100% café #1.txt": "The walrus orders coffee.\n",
  "long.txt": Array.from({ length: 6000 }, (_, line) => `Entry ${line + 1} of the long list.\n`).join(""),
});
let server: Awaited<ReturnType<typeof serving>>;

beforeAll(async () => {
  expect(dreamwiki("build", corpus, "--wiki", wiki).status).toBe(0);
  writeFiles(corpus, { "later.md": "Never captured.\n", "../private.txt": "Not in the corpus.\n" });
  server = await serving(wiki);
});

describe("the API", () => {
  test("an idle connection is kept far longer than a busy server may take to get back to it", async () => {
    const { headers } = await fetch(`${server.url}/healthz`);
    expect(headers.get("keep-alive")).toBe("timeout=120");
  });

  test("search answers as the command does", async () => {
    const printed = dreamwiki("search", "handling fee", "--limit", "1", "--json", "--wiki", wiki).stdout;
    const { status, body } = await server.get("/api/search?q=handling+fee&limit=1");
    expect({ status, body }).toEqual({ status: 200, body: JSON.parse(printed) });
    expect(body.passages).toMatchObject([{ source: "support/chargeback.md" }]);
  });

  test.each([
    ["/healthz", { ok: true, ready: true }],
    ["/api/status", { version: 1, sources: 9, skipped: [] }],
    ["/api/files?q=treasurer", { total: 1, files: ["ledger/reconciliation.md"] }],
    ["/api/pages?offset=1&limit=1", { offset: 1, pages: [{ name: expect.any(String) }] }],
    ["/api/pages/Settlement%20window", { name: "settlement-window", markdown: expect.stringContaining("[^1]") }],
    ["/api/pages/memory", { name: "memory", type: "index" }],
    ["/api/sources/billing/payout.md?startLine=1&endLine=1", { text: "# Payout\n", totalLines: 13 }],
    [`/api/sources/${encodeURIComponent("notes/100% café #1.txt")}`, { text: "The walrus orders coffee.\n" }],
    ["/api/sources/long.txt", { startLine: 1, endLine: 5000, totalLines: 6000 }],
    ["/api/sources/long.txt?startLine=5001", { endLine: 6000 }],
    ["/api/links/billing/payout.md", { kind: "source", sources: ["billing/settlement-window.md"] }],
    ["/api/search?q=", { pages: [], passages: [] }],
    ["/api/search?q=%3F!*%22(", { pages: [], passages: [] }],
  ])("GET %s", async (route, body) => {
    expect(await server.get(route)).toMatchObject({ status: 200, body });
  });

  test("a huge query is answered", async () => {
    expect((await server.get(`/api/search?q=${"refund+".repeat(2000)}`)).body.passages).not.toEqual([]);
  });

  test.each([
    ["/api/search", 400, "give the query as ?q="],
    ["/api/search?q=fee&limit=101", 400, "from 1 to 100"],
    ["/api/search?q=fee&limit=ten", 400, "whole number"],
    ["/api/search?q=fee&mode=magic", 400, "mode"],
    ["/api/search?q=fee&max_tokens=9", 400, "maxTokens"],
    ["/api/pages/setlement-window", 404, "did you mean settlement-window"],
    ["/api/pages/long.txt", 404, "no page"],
    ["/api/sources/settlement-window", 404, "/api/pages/settlement-window"],
    ["/api/sources/billing/payout.md?startLine=99", 400, "has 13 lines"],
    ["/api/sources/billing/payout.md?startLine=5&endLine=2", 400, "not a range"],
    ["/api/sources/later.md", 404, "no page or source"],
    ["/api/sources/..%2Fprivate.txt", 404, "outside the corpus"],
    ["/api/sources/../private.txt", 404, "no such route"],
    [`/api/sources/${encodeURIComponent(path.join(corpus, "long.txt"))}`, 404, "outside the corpus"],
    ["/api/sources/%E0%A4%A%00", 404, "no page or source"],
    [`/api/links/${"x".repeat(5000)}`, 404, "no page or source"],
    ["/api", 404, "/api/search"],
    ["/api/symbol/x", 404, "/api/symbols/NAME"],
  ])("bad request %# gets a clear answer", async (route, status, message) => {
    expect(await server.get(route)).toMatchObject({ status, body: { error: expect.stringContaining(message) } });
  });

  test("it is read-only", async () => {
    expect(await server.get("/api/pages/memory", { method: "DELETE" })).toMatchObject({ status: 405 });
  });

  test("before the first build it answers 503", async () => {
    const { get } = await serving(freshPath());
    expect(await get("/api/status")).toMatchObject({ status: 503, body: { error: expect.stringContaining("build") } });
    expect(await get("/healthz")).toMatchObject({ status: 200, body: { ready: false } });
  });
});

describe("the guards", () => {
  test("it binds the loopback address", () => {
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  });

  test.each([
    { host: "wiki.example" },
    { host: "localhost.wiki.example" },
    { host: "127.0.0.1.wiki.example:80" },
    { origin: "https://wiki.example" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
  ])("%j gets 403 on every route", async (headers) => {
    for (const route of ["/api/status", "/mcp", "/healthz", "/"]) {
      expect(await server.get(route, { headers })).toMatchObject({ status: 403, body: { error: expect.any(String) } });
    }
  });

  test.each(["localhost:8000", "127.0.0.1", "[::1]:8000"])("a page of its own at %s is answered", async (host) => {
    expect((await server.get("/api/status", { headers: { host, origin: `http://${host}` } })).status).toBe(200);
  });

  test("a token is needed everywhere but /healthz", async () => {
    const { get } = await serving(wiki, { DREAMWIKI_TOKEN: "open-sesame" });
    const statusWith = async (authorization: string) =>
      (await get("/api/status", { headers: { authorization } })).status;
    const offers = ["Bearer open-sesame", "Bearer open-sesam", "Bearer open-sesame2", "Bearer ", "open-sesame"];
    expect(await Promise.all(offers.map(statusWith))).toEqual([200, 401, 401, 401, 401]);
    expect(await get("/mcp")).toMatchObject({ status: 401, headers: { "www-authenticate": expect.any(String) } });
    expect((await get("/healthz")).status).toBe(200);
  });

  test.each([
    [["--host", "0.0.0.0"], "DREAMWIKI_TOKEN"],
    [["--host", ""], "DREAMWIKI_TOKEN"],
    [["--token", ""], "the token must be"],
    [["--port", "70000"], "from 0 to 65535"],
  ])("serve %j is refused", async (flags, message) => {
    const { ended } = started(["serve", "--wiki", wiki, ...flags]);
    expect(await ended).toEqual({ code: 2, stderr: expect.stringContaining(message) });
  });

  test("on a network any Host will do with the token, but no foreign Origin", async () => {
    // In process, so that the test opens no port to the network.
    const request = inProcess(wiki, { host: "0.0.0.0", access: sharedTokenAccess("open-sesame") });
    const statusWith = async (headers: Record<string, string>) =>
      (await request("/api/status", { headers: { host: "wiki.example", ...headers } })).status;
    const authorization = "Bearer open-sesame";
    expect(await statusWith({})).toBe(401);
    expect(await statusWith({ authorization })).toBe(200);
    expect(await statusWith({ authorization, origin: "https://other.example" })).toBe(403);
  });
});

describe("the process", () => {
  test("a port in use is one clear line", async () => {
    const { ended } = started(["serve", "--wiki", wiki, "--port", new URL(server.url).port]);
    expect(await ended).toEqual({ code: 1, stderr: expect.stringMatching(/^dreamwiki: port \d+ is in use.*\n$/) });
  });

  test.each(["SIGINT", "SIGTERM"] as const)("%s ends it cleanly, even with a client stalled", async (signal) => {
    const { child, ended, url, get } = await serving(wiki);
    const stalled = net.connect(Number(new URL(url).port), "127.0.0.1").on("error", () => {});
    await once(stalled, "connect");
    stalled.write("GET /api/status HTTP/1.1\r\n");
    await get("/api/status");
    child.kill(signal);
    const { code, stderr } = await ended;
    expect([code, jsonLines(stderr)]).toMatchObject([0, [{ level: "info", route: "/api/status", status: 200 }]]);
    stalled.destroy();
  });

  test("a search loads none of what the servers need", () => {
    const { status, stderr } = spawnSync(process.execPath, [BIN, "search", "refund", "--wiki", wiki], {
      encoding: "utf8",
      env: { ...process.env, NODE_DEBUG: "esm" },
      maxBuffer: 2 ** 28,
    });
    const packages = new Set(Array.from(stderr.matchAll(/node_modules\/([^/]+)\//g), ([, name]) => name));
    expect(status).toBe(0);
    expect(packages).toContain("commander");
    expect(
      ["zod", "hono", "@hono", "@modelcontextprotocol", "prom-client"].filter((name) => packages.has(name)),
    ).toEqual([]);
  });
});
