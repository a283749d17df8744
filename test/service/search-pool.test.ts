import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type net from "node:net";
import { PassThrough } from "node:stream";
import { json } from "node:stream/consumers";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Piscina } from "piscina";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { openAccess } from "../../app/access/access.js";
import { rootOfNamed } from "../../app/http/hosted-wiki.js";
import { startHttpServer } from "../../app/http/server.js";
import { jsonLog } from "../../app/operations/request-log.js";
import { clientSignal } from "../../app/search-pool/client-signal.js";
import { packError, unpackError } from "../../app/search-pool/packed-error.js";
import { SearchPool } from "../../app/search-pool/search-pool.js";
import { ServedWiki } from "../../app/served-wiki.js";
import { backUp, restore } from "../../pipeline/backup/backup.js";
import { WikiBusy } from "../../pipeline/run/open-storage.js";
import { purge } from "../../pipeline/upkeep/purge.js";
import { repair } from "../../pipeline/upkeep/repair.js";
import { PassageIndex } from "../../search/index/passage-index.js";
import { QueryTooCostly } from "../../search/query-limits.js";
import { cancel, cancellable, newCancelFlag, SearchCancelled } from "../../wiki/cancellation.js";
import { NotFound } from "../../wiki/read.js";
import { StoreDamaged } from "../../wiki/store/damage.js";
import { DocumentTable } from "../../wiki/store/document-table.js";
import { Snapshot } from "../../wiki/store/snapshot.js";
import { takeRecordedUse } from "../../wiki/store/use-file.js";
import { connected } from "../app/servers.js";
import { HANDBOOK } from "../support/corpora.js";
import { freshPath, writeFiles } from "../support/files.js";
import { built, indexFile } from "../support/wikis.js";

// An embeddings endpoint that holds its answer to any text with "stuck" in it. It is on this thread, so a search
// that ran here would never get one.
const embedded: string[] = [];
const held: (() => void)[] = [];
const endpoint = http.createServer(async (request, response) => {
  const { input } = (await json(request)) as { input: string[] };
  embedded.push(...input);
  if (input.join().includes("stuck")) await new Promise<void>((release) => held.push(release));
  const data = input.map((text, index) => ({ index, embedding: /quit|terminat/.test(text) ? [1, 0] : [0, 1] }));
  response.end(JSON.stringify({ data }));
});
await once(endpoint.listen(0, "127.0.0.1"), "listening");
vi.stubEnv("DREAMWIKI_EMBEDDINGS_URL", `http://127.0.0.1:${(endpoint.address() as net.AddressInfo).port}/`);

const plain = await built(HANDBOOK);
const withMeaning = await built(
  { ...HANDBOOK, "leaving.txt": "Either party may terminate the employment.\n" },
  { embeddings: "endpoint:tiny" },
);

const pool = new SearchPool({ threads: 1, maxWaiting: 1 });
const wikis = Object.entries({ plain, meaning: withMeaning }).map(([name, { folder }]) => ({
  name,
  root: rootOfNamed(name),
  served: new ServedWiki(folder, pool),
}));
const log = jsonLog(new PassThrough().resume());
const server = await startHttpServer(wikis, { host: "127.0.0.1", port: 0, access: openAccess, log });
const { call } = await connected(new StreamableHTTPClientTransport(new URL(`${server.url}/wikis/meaning/mcp`)));
afterAll(async () => {
  await server.close();
  await pool.close();
  await Promise.all(wikis.map(({ served }) => served.close()));
  endpoint.close();
});

const get = (route: string, init?: RequestInit) => fetch(`${server.url}/wikis/meaning/${route}`, init);
const until = (isSo: () => boolean) => vi.waitUntil(isSo, { timeout: 60_000, interval: 5 });
const untilWaiting = (count: number) => until(() => pool.waitingFor(withMeaning.folder) === count);
const release = () => held.shift()?.();

/** Takes the only thread until `release`. */
async function stuckSearch(init?: RequestInit) {
  const reply = get("api/search?q=stuck+payout", init);
  await until(() => held.length === 1);
  return { reply };
}

function serving(folder: string, on = pool) {
  const served = new ServedWiki(folder, on);
  onTestFinished(() => served.close());
  return served.reader;
}

describe("a search thread", () => {
  test("is not started by a probe or a page read", async () => {
    expect((await fetch(`${server.url}/readyz`)).status).toBe(200);
    expect((await get("api/pages/payout")).status).toBe(200);
    expect(pool.threadCount).toBe(0);
  });

  test("gives the library's results, and its use of pages is recorded as the library's is", async () => {
    const { wiki, folder } = plain;
    const reader = serving(folder);
    for (const options of [
      {},
      { mode: "search", explain: true },
      { under: "billing" },
      { recordsUse: false },
    ] as const) {
      const [expected, used] = [wiki.search("settlement window", options), takeRecordedUse(folder)];
      expect(await reader.search("settlement window", options)).toStrictEqual(expected);
      expect(takeRecordedUse(folder)).toEqual(used);
    }
    await reader.search("settlement window", {});
    expect(takeRecordedUse(folder)).toContain("settlement-window");
    expect(await reader.files("payout", {})).toEqual(wiki.files("payout"));
    expect(await reader.grep("pay.ut", { context: 1 })).toEqual(wiki.grep("pay.ut", { context: 1 }));
    await expect(reader.grep("payout", { context: 1000 })).rejects.toBeInstanceOf(QueryTooCostly);
  });

  test("searches by meaning", async () => {
    const { passages } = await (await get("api/search?q=quitting")).json();
    expect(passages[0]).toMatchObject({ source: "leaving.txt", via: "its meaning" });
  });

  test("follows a refresh, a purge, a lost index and a restore", async () => {
    const { folder, corpus, rebuild } = await built({ "a.md": "# A\n\nThe zeppelin is moored.\n", "z.md": "Other.\n" });
    const reader = serving(folder);
    const found = async () => (await reader.search("zeppelin", {})).passages.map(({ source }) => source).sort();
    expect(await found()).toEqual(["a.md"]);

    writeFiles(corpus, { "b.md": "# B\n\nA second zeppelin left at dawn.\n" });
    await rebuild();
    expect(await found()).toEqual(["a.md", "b.md"]);

    await purge({ wiki: folder, path: "a.md" });
    expect(await found()).toEqual(["b.md"]);

    for (const ending of ["", "-wal", "-shm"]) fs.rmSync(indexFile(folder, "source") + ending, { force: true });
    await expect(found()).rejects.toThrow("check --repair");
    await repair({ wiki: folder });
    expect(await found()).toEqual(["b.md"]);

    const backup = await backUp({ wiki: folder, into: freshPath() });
    writeFiles(corpus, { "b.md": "Gone.\n" });
    await rebuild();
    expect(await found()).toEqual([]);
    fs.rmSync(folder, { recursive: true });
    await restore({ wiki: folder, from: backup.folder });
    expect(await found()).toEqual(["b.md"]);
  });

  test.each([
    new NotFound("no such page"),
    new WikiBusy("a build is running"),
    new StoreDamaged("a page"),
    Object.assign(new Error("disk I/O error"), { sqliteCodeName: "SQLITE_IOERR", sqliteCode: 10 }),
  ])("passes on its error whole: %s", (error) => {
    const arrived = unpackError(structuredClone(packError(error)));
    expect(arrived.constructor).toBe(error.constructor);
    expect(arrived).toMatchObject({ ...error, name: error.name, message: error.message, stack: error.stack });
  });
});

describe("a search that has begun", () => {
  test("is cancelled on its thread when its client leaves, and the next one is not", async () => {
    const served = new ServedWiki(plain.folder, pool);
    const run = vi.spyOn(Piscina.prototype, "run");
    onTestFinished(() => {
      run.mockRestore();
      return served.close();
    });
    const leaving = new AbortController();
    const grep = clientSignal.run(leaving.signal, () =>
      pool.run(plain.folder, { method: "grep", query: "payout", options: {} }, async () => {
        leaving.abort();
        return (await served.current()).filesIdentity();
      }),
    );
    await expect(grep).rejects.toBeInstanceOf(SearchCancelled);
    expect(await run.mock.results[0].value).toMatchObject({ error: { message: "the search was cancelled" } });
    expect(await served.reader.grep("payout", {})).toEqual(plain.wiki.grep("payout"));
  });

  test.each([
    ["grep", DocumentTable.prototype, "text"],
    ["files", PassageIndex.prototype, "all"],
    ["files", Snapshot.prototype, "holders"],
  ] as const)("%s stops at the step in which it is cancelled (%#)", (method, owner, step) => {
    const flag = newCancelFlag();
    const original = owner[step];
    const spy = vi.spyOn(owner, step).mockImplementation(function (...given) {
      cancel(flag);
      return original.apply(this, given);
    });
    onTestFinished(() => spy.mockRestore());
    expect(() => cancellable(flag, () => plain.wiki[method]("payout"))).toThrow(SearchCancelled);
    expect(spy).toHaveBeenCalledTimes(1);
    expect(plain.wiki.files("payout").length).toBeGreaterThan(1);
  });
});

describe("while a search is stuck", () => {
  test("pages are read, and a search past the end of the queue is refused", async () => {
    const { reply } = await stuckSearch();
    const queued = get("api/search?q=refund");
    await untilWaiting(1);

    for (const route of ["api/pages/payout", "api/status", ""]) expect((await get(route)).status).toBe(200);
    expect(await call("read", { id: "payout" })).toMatchObject({ isError: false });
    expect((await fetch(`${server.url}/readyz`)).status).toBe(200);

    for (const route of ["api/search", "api/files", "search", "data/hits.json", "../plain/api/search"]) {
      const refused = await get(`${route}?q=payout`);
      expect([refused.status, refused.headers.get("Retry-After")]).toEqual([503, "2"]);
      expect(await refused.text()).toContain("server is busy");
    }
    const busy = { isError: true, text: expect.stringContaining("try again in 2 seconds") };
    expect(await call("search", { query: "payout" })).toEqual(busy);
    expect(await call("grep", { pattern: "payout" })).toEqual(busy);
    const metrics = await (await fetch(`${server.url}/metrics`)).text();
    expect(metrics.match(/^dreamwiki_(queued|refused)_searches.*/gm)).toEqual([
      'dreamwiki_queued_searches{wiki="plain"} 0',
      'dreamwiki_queued_searches{wiki="meaning"} 1',
      'dreamwiki_refused_searches_total{wiki="plain"} 1',
      'dreamwiki_refused_searches_total{wiki="meaning"} 6',
    ]);

    release();
    expect([(await reply).status, (await queued).status]).toEqual([200, 200]);
  });

  const toolCall = { name: "search", arguments: { query: "abandoned" } };
  const overMcp = {
    method: "POST",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: toolCall }),
  };
  test.each([
    ["api/search?q=abandoned", {}],
    ["search?q=abandoned", {}],
    ["mcp", overMcp],
  ])("a client of %s that leaves takes its search out of the queue", async (route, init) => {
    const { reply } = await stuckSearch();
    const leaving = new AbortController();
    get(route, { ...init, signal: leaving.signal }).catch(() => {});
    await untilWaiting(1);
    leaving.abort();
    await untilWaiting(0);
    release();
    await reply;
    expect((await get("api/search?q=payout")).status).toBe(200);
    expect(embedded).not.toContain("abandoned");
  });

  test("its own client may leave: it keeps its thread while it waits, and counts as no use", async () => {
    const leaving = new AbortController();
    const { reply } = await stuckSearch({ signal: leaving.signal });
    takeRecordedUse(withMeaning.folder);
    leaving.abort();
    await expect(reply).rejects.toThrow();
    const next = get("api/files?q=payout");
    await untilWaiting(1);
    await get("api/status");
    expect([pool.threadCount, pool.waitingFor(withMeaning.folder)]).toEqual([1, 1]);
    release();
    expect((await next).status).toBe(200);
    expect(takeRecordedUse(withMeaning.folder)).toEqual([]);
  });

  test("a version goes live, and the reader searches again so that it shows only one", async () => {
    const reply = get("search?q=stuck+zeppelin");
    await until(() => held.length === 1);
    writeFiles(withMeaning.corpus, { "airship.txt": "The zeppelin is moored.\n" });
    await withMeaning.rebuild();
    const releasing = setInterval(release, 5);
    onTestFinished(() => clearInterval(releasing));
    expect(await (await reply).text()).toContain("airship.txt");
  });

  test("a second thread answers, and a stop waits for the first", async () => {
    const two = new SearchPool({ threads: 2 });
    const reader = serving(withMeaning.folder, two);
    const stuck = reader.search("stuck payout", {});
    const [files] = await Promise.all([reader.files("payout", {}), until(() => held.length === 1)]);
    expect(files).toContain("billing/payout.md");
    expect(two.threadCount).toBe(2);
    const closed = two.close();
    await expect(reader.files("payout", {})).rejects.toThrow("stopping");
    release();
    expect((await stuck).passages).not.toEqual([]);
    await closed;
    expect(two.threadCount).toBe(0);
  });
});
