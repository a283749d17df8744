import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import path from "node:path";
import { PassThrough, Writable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { type Access, openAccess } from "../../app/access/access.js";
import { rootOfNamed } from "../../app/http/hosted-wiki.js";
import { startHttpServer } from "../../app/http/server.js";
import { jsonLog } from "../../app/operations/request-log.js";
import { ServedWiki } from "../../app/served-wiki.js";
import { Store } from "../../wiki/store/store.js";
import { connected, pool } from "../app/servers.js";
import { PAYOUT } from "../core/writer.js";
import { HANDBOOK } from "../support/corpora.js";
import { folderWith, freshPath } from "../support/files.js";
import { built, indexFile, jsonLines } from "../support/wikis.js";

const writerOfAll: Access = () => ({ mayRead: () => true, mayWrite: () => true, maySeeMetrics: true });

let folder: string;
beforeAll(async () => {
  const files = { ...HANDBOOK, "private/salaries.md": "One.\nTwo.\n" };
  ({ folder } = await built(files, { agent: "external", exclude: ["private"] }));
});

/** A server in this process, on a free port of the loopback address, until the test ends. */
async function hosting(folders: Record<string, string>, access = writerOfAll) {
  const wikis = Object.entries(folders).map(([name, it]) => ({
    name,
    root: rootOfNamed(name),
    served: new ServedWiki(it, pool),
  }));
  const written = new PassThrough();
  const server = await startHttpServer(wikis, { host: "127.0.0.1", port: 0, access, log: jsonLog(written) });
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= server.close());
  onTestFinished(async () => {
    await close();
    await Promise.all(wikis.map(({ served }) => served.close()));
  });
  const send = async (address: string, body?: object | string) => {
    const post = { method: "POST", body: typeof body === "object" ? JSON.stringify(body) : body };
    const response = await fetch(server.url + address, body === undefined ? {} : post);
    const text = await response.text();
    return { status: response.status, body: text.startsWith("{") ? JSON.parse(text) : text };
  };
  const wholeLog = async () => {
    await close();
    return String(written.read());
  };
  return { url: server.url, wikis, send, close, wholeLog };
}

test("a task is taken, rejected, mended and accepted over HTTP", async () => {
  const { send } = await hosting({ a: folder });
  const { ticket } = (await send("/wikis/a/api/tasks/next", { page: "payout" })).body.task;
  const submit = (submission: string) => send("/wikis/a/api/tasks/submit", { ticket, submission });
  expect(await submit("It takes 99 days.[@billing/payout.md:3]")).toMatchObject({
    status: 422,
    body: { status: "rejected" },
  });
  expect(await submit(PAYOUT)).toEqual({ status: 200, body: { status: "accepted" } });
  expect(await submit(PAYOUT)).toEqual({ status: 409, body: { status: "lease-lost" } });
});

test("a remote note learns nothing of a file that is kept out", async () => {
  const { send } = await hosting({ a: folder });
  const citing = (place: string) => send("/wikis/a/api/notes", { text: "Payouts take two days.", evidence: [place] });
  expect(await citing("billing/payout.md:7")).toMatchObject({ status: 201, body: { id: expect.any(String) } });
  for (const place of ["private/salaries.md:1", "private/salaries.md:9", "private/absent.md:1"])
    expect(await citing(place)).toMatchObject({
      status: 400,
      body: { error: expect.stringContaining("names no source") },
    });
});

test.each([
  ["api/notes", "{", 400, "not JSON"],
  ["api/notes", "[]", 400, "expected object"],
  ["api/notes", '{"txt": "a"}', 400, "the parameters are text"],
  ["api/tasks/next", '{"kind": "dance"}', 400, "dance"],
  ["api/tasks/submit", '{"ticket": "1", "submission": "a"}', 400, "not a ticket"],
  ["api/notes", "x".repeat(5e6), 413, "4 MiB"],
  ["mcp", "x".repeat(5e6), 413, "4 MiB"],
])("bad body %# gets a clear answer", async (route, body, status, message) => {
  const { send } = await hosting({ a: folder });
  expect(await send(`/wikis/a/${route}`, body)).toEqual({ status, body: { error: expect.stringContaining(message) } });
});

test("a wrong method is told the right one", async () => {
  const { url } = await hosting({ a: folder });
  const allowed = async (method: string, route: string) => {
    const { status, headers } = await fetch(`${url}/wikis/a/api/${route}`, { method });
    return [status, headers.get("allow")];
  };
  for (const method of ["GET", "PUT"]) expect(await allowed(method, "notes")).toEqual([405, "POST"]);
  expect(await allowed("POST", "search")).toEqual([405, "GET, HEAD"]);
  expect(await allowed("GET", "absent")).toEqual([404, null]);
});

test("without named tokens, nothing can be written", async () => {
  const { send } = await hosting({ a: folder }, openAccess);
  expect((await send("/wikis/a/api/notes", { text: "A lesson." })).status).toBe(403);
  expect((await send("/wikis/b/api/status")).status).toBe(404);
});

test("a wiki that is unbuilt, damaged or without its index is not ready, and the others are served", async () => {
  const indexless = freshPath();
  fs.cpSync(folder, indexless, { recursive: true, filter: (file) => !file.startsWith(indexFile(folder, "source")) });
  const damaged = folderWith({ ".dreamwiki/store-1.mdb": "", ".dreamwiki/store-1.mdb-size": "9000\n" });
  const unready = { unbuilt: freshPath(), damaged, indexless };
  expect(await (await hosting(unready)).send("/readyz")).toEqual({ status: 503, body: { ready: false } });
  const { send } = await hosting({ ...unready, sound: folder });
  expect(await send("/readyz")).toEqual({ status: 200, body: { ready: true } });
  expect((await send("/metrics")).body.match(/(?<=^dreamwiki_wiki_ready.* )\d/gm)).toEqual(["0", "0", "0", "1"]);
});

test("the metrics follow the queue and the spend", async () => {
  const { send } = await hosting({ a: folder });
  const store = new Store(folder);
  const [budget, spender] = [store.ledger.open("test", 5), { task: "t", role: "writer", model: "m" }];
  const [answered = 0] = [1, 2].map((worstCase) => store.ledger.reserve("test", budget, spender, worstCase));
  store.ledger.settle("test", answered, { usd: 0.25, inputTokens: 1, outputTokens: 1 });
  await store.close();
  const { waitingTasks } = (await send("/wikis/a/api/status")).body;
  expect(waitingTasks).toBeGreaterThan(0);
  await send("/metrics");
  expect((await send("/metrics")).body.split("\n")).toEqual(
    expect.arrayContaining([
      `dreamwiki_queued_tasks{wiki="a"} ${waitingTasks}`,
      'dreamwiki_spend_usd_total{wiki="a"} 0.25',
      'dreamwiki_unconfirmed_spend_usd{wiki="a"} 2',
    ]),
  );
});

test("a failure is logged and counted, without the question that its message repeats", async () => {
  const { url, wikis, send, wholeLog } = await hosting({ a: folder });
  wikis[0].served.reader.search = (query) => Promise.reject(new RangeError(`cannot search ${query}`));
  const query = "xylophone\n    at xylophone";
  expect((await send(`/wikis/a/api/search?q=${encodeURIComponent(query)}`)).status).toBe(500);
  for (const mode of ["legacy", "auto"] as const) {
    const transport = new StreamableHTTPClientTransport(new URL(`${url}/wikis/a/mcp`));
    const { call } = await connected(transport, { versionNegotiation: { mode } });
    expect((await call("search", { query })).isError).toBe(true);
  }
  expect((await send("/metrics")).body).toContain('dreamwiki_request_failures_total{wiki="a"} 3');
  const log = await wholeLog();
  const error = {
    name: "RangeError",
    stack: expect.arrayContaining([expect.stringContaining(path.basename(import.meta.url))]),
  };
  expect(jsonLines(log).filter(({ level }) => level === "error")).toMatchObject([
    { route: "/api/search", status: 500, error },
    { tool: "search", error },
    { tool: "search", error },
  ]);
  expect(log).not.toContain("xylophone");
});

/** A POST whose headers the server has taken, and whose body is still to come. */
async function begun(url: string) {
  const request = http.request(`${url}/wikis/a/api/notes`, { method: "POST", headers: { expect: "100-continue" } });
  await once(request, "continue");
  return request;
}

test("a stop finishes the request that is under way, and takes no other", async () => {
  const { url, send, close } = await hosting({ a: folder });
  const request = await begun(url);
  const closed = close();
  await expect(send("/healthz")).rejects.toThrow();
  const [response] = await once(request.end('{"text": "Written while stopping."}'), "response");
  expect(response.statusCode).toBe(201);
  await closed;
});

test("a client that leaves is logged, and is no failure", async () => {
  const { url, wholeLog } = await hosting({ a: folder });
  (await begun(url)).on("error", () => {}).destroy();
  expect(jsonLines(await wholeLog())).toMatchObject([{ level: "info", wiki: "a", status: 499 }]);
});

test("requests that were sent in a row are all logged, although their client has left", async () => {
  const { url, wikis, wholeLog } = await hosting({ a: folder });
  const socket = net.connect(Number(new URL(url).port), "127.0.0.1");
  let searches = 0;
  wikis[0].served.reader.search = () => new Promise(() => ++searches === 3 && socket.destroy());
  socket.write("GET /wikis/a/api/search?q=fee HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(3));
  await once(socket, "close");
  expect(jsonLines(await wholeLog()).map(({ status }) => status)).toEqual([499, 499, 499]);
});

test("a log that is not read, or that fails, costs only its lines", async () => {
  const stalled = new Writable({ write() {} });
  const log = jsonLog(stalled);
  for (let count = 0; count < 40; count++) log.warning("x".repeat(1e6));
  expect(stalled.writableLength).toBeLessThan(18e6);
  stalled.destroy(new Error("EPIPE"));
  await nextTurn();
});
