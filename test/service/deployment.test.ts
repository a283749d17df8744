import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { text } from "node:stream/consumers";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import type { Hono } from "hono";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openAccess } from "../../app/access/access.js";
import { ServerApp } from "../../app/http/app.js";
import { refresh } from "../../app/index.js";
import { ServedWiki } from "../../app/served-wiki.js";
import { restore } from "../../pipeline/backup/backup.js";
import { connected } from "../app/servers.js";
import { HANDBOOK } from "../support/corpora.js";
import { folderWith, freshPath, writeFiles } from "../support/files.js";
import { jsonLines, opening } from "../support/wikis.js";
import { deploymentPage } from "./deployment-page.js";

/** Stands wherever a client can put a question. No line of the log and no metric may hold it. */
const QUESTION = "xylophone";
const PARKING = "# Parking\n\nVisitors park in the garage under the east wing.\n";
const LEAVE = "# Leave\n\nEveryone has thirty days of paid leave.\n";

const home = folderWith({
  ...Object.fromEntries(Object.entries(HANDBOOK).map(([file, content]) => [`corpora/support/${file}`, content])),
  "corpora/handbook/parking.md": PARKING,
  "corpora/handbook/leave.md": LEAVE,
  "questions/support.jsonl": '{"question": "What is the handling fee of a chargeback?", "answer": "fifteen euros"}\n',
  "questions/handbook.jsonl": '{"question": "Where do visitors park?", "answer": "east wing"}\n',
});
const page = deploymentPage(home);

/** What the page says that each token may do. */
const RIGHTS = {
  "support-bot": { read: ["support"], write: [] },
  editor: { read: ["handbook", "support"], write: ["handbook"] },
  prometheus: { read: [], write: [] },
} as Record<string, { read: string[]; write: string[] }>;
const WIKIS = ["handbook", "support"];
const CASES = Object.entries(RIGHTS).flatMap(([token, { read, write }]) =>
  WIKIS.map((wiki) => ({ token, wiki, mayRead: read.includes(wiki), mayWrite: write.includes(wiki) })),
);

// Taken from the app itself, so that a new route is walked without anyone's thinking of it.
const model = new ServerApp([{ name: "any", root: "/wikis/any/", served: new ServedWiki(freshPath()) }], {
  host: "localhost",
  access: openAccess,
});
const [SERVER_ROUTES, WIKI_ROUTES] = [routesOf(model.hono), routesOf(model.wikis[0].hono)];
/** What is not a plain read needs a writing token, unless it is listed here. Feedback changes nothing that readers see. */
const OPEN_TO_READERS = ["/mcp", "/api/feedback", "feedback"];
const PROBES = ["/healthz", "/readyz"];

function routesOf({ routes }: Pick<Hono, "routes">) {
  const all = routes.flatMap(({ method, path: pattern }) =>
    (method === "ALL" ? ["GET", "POST"] : [method]).map((it) => `${it} ${pattern}`),
  );
  return [...new Set(all)].map((route) => {
    const [method, pattern] = route.split(" ");
    return { method, pattern, address: pattern.replace(/:\w+(?:\{.*?\})?|\*/g, QUESTION) };
  });
}

let server: ChildProcessWithoutNullStreams;
let log: Promise<string>;
let url: string;
let tokens: Record<string, string>;
let requestsSent = 0;

beforeAll(async () => {
  const { status, stdout, stderr } = page.follow("token add");
  expect(status, stderr).toBe(0);
  tokens = Object.fromEntries(Array.from(stdout.matchAll(/^dreamwiki_(.+)_\w+$/gm), ([token, name]) => [name, token]));
  // The feedback tool is offered only where questions are kept.
  for (const folder of WIKIS.map((wiki) => path.join(home, "wikis", wiki))) {
    const settings = JSON.parse(fs.readFileSync(path.join(folder, "dreamwiki.json"), "utf8"));
    writeFiles(folder, { "dreamwiki.json": JSON.stringify({ ...settings, keepQuestionsDays: 7 }) });
  }
  server = page.startUnit("dreamwiki serve", "--port", "0", "--json");
  log = text(server.stderr);
  const [line] = await once(readline.createInterface(server.stdout), "line");
  url = JSON.parse(line).url;
});
afterAll(() => void server.kill("SIGKILL"));

const countingFetch: typeof fetch = (...request) => {
  requestsSent++;
  return fetch(...request);
};

/** `token` is the name of one, or what is to be sent in place of one. */
async function send(token: string | undefined, address: string, method = "GET", body: object = { text: QUESTION }) {
  const response = await countingFetch(url + address, {
    method,
    redirect: "manual",
    headers: {
      ...(token && { authorization: `Bearer ${tokens[token] ?? token}` }),
      "content-type": "application/json",
    },
    body: method === "GET" ? undefined : JSON.stringify(body),
  });
  const { date: _, ...headers } = Object.fromEntries(response.headers);
  return { status: response.status, headers, text: await response.text() };
}

function mcp(token: string, wiki: string) {
  const options = { fetch: countingFetch, requestInit: { headers: { authorization: `Bearer ${tokens[token]}` } } };
  return connected(new StreamableHTTPClientTransport(new URL(`${url}/wikis/${wiki}/mcp`), options));
}

async function metric(name: string, wiki: string) {
  const pattern = new RegExp(`^dreamwiki_${name}\\{wiki="${wiki}"\\} (.*)`, "m");
  return Number(pattern.exec((await send("prometheus", "/metrics")).text)?.[1]);
}

const found = async (wiki: string, query: string) =>
  (await send("editor", `/wikis/${wiki}/api/search?q=${query}`)).text;

/** Every route of the server and of both wikis, but the probes. */
async function expectRefusedEverywhere(token: string | undefined) {
  for (const { method, address } of SERVER_ROUTES.filter(({ pattern }) => !PROBES.includes(pattern)))
    expect((await send(token, address, method)).status, `${method} ${address}`).toBe(401);
  for (const { method, address } of WIKI_ROUTES) {
    const reply = await send(token, `/wikis/support${address}`, method);
    expect(reply.status, `${method} ${address}`).toBe(401);
    expect(reply).toEqual(await send(undefined, `/wikis/absent${address}`, method));
  }
}

describe("three tokens", () => {
  test("only their hashes are stored", () => {
    expect(Object.keys(tokens)).toEqual(Object.keys(RIGHTS));
    for (const [name, token] of Object.entries(tokens))
      expect(fs.readFileSync(path.join(home, "tokens", `${name}.json`), "utf8")).not.toContain(token.slice(-64));
  });

  test("without a right token, nothing is learnt but that the server is up", async () => {
    await expectRefusedEverywhere(undefined);
    await expectRefusedEverywhere(`dreamwiki_editor_${"0".repeat(64)}`);
    const replies = await Promise.all(PROBES.map(async (probe) => JSON.parse((await send(undefined, probe)).text)));
    expect(replies).toEqual([{ ok: true, ready: true }, { ready: true }]);
  });

  test.each(Object.keys(RIGHTS))("the server's own routes show %s only what is its own", async (token) => {
    const { read, write } = RIGHTS[token];
    for (const { method, address } of SERVER_ROUTES) {
      const reply = await send(token, address, method);
      if (address === "/metrics") expect(reply.status).toBe(token === "prometheus" ? 200 : 403);
      if (address !== "/metrics" || token !== "prometheus")
        expect(WIKIS.filter((wiki) => !read.includes(wiki) && reply.text.includes(wiki))).toEqual([]);
    }
    expect(JSON.parse((await send(token, "/api/wikis")).text).wikis).toEqual(
      read.map((name) => ({ name, root: `/wikis/${name}/`, write: write.includes(name) })),
    );
  });

  test.each(CASES)("every route of $wiki, with $token", async ({ token, wiki, mayRead, mayWrite }) => {
    expect(WIKI_ROUTES.map(({ pattern }) => pattern)).toEqual(expect.arrayContaining(["/", "/mcp", "/api/notes"]));
    for (const { method, pattern, address } of WIKI_ROUTES) {
      const route = `${method} ${pattern}`;
      const reply = await send(token, `/wikis/${wiki}${address}?q=${QUESTION}`, method);
      const isForWriters = method !== "GET" && !pattern.endsWith("*") && !OPEN_TO_READERS.includes(pattern);
      if (!mayRead) expect(reply, route).toEqual(await send(token, `/wikis/absent${address}`, method));
      if (!mayRead || (isForWriters && !mayWrite)) expect(reply.status, route).toBe(403);
      else expect([200, 201, 400, 404, 405, 406], route).toContain(reply.status);
    }
  });

  test.each(CASES)("every MCP tool of $wiki, with $token", async ({ token, wiki, mayRead, mayWrite }) => {
    const { tools } = await (await mcp("editor", "handbook")).client.listTools();
    const client = mayRead ? await mcp(token, wiki) : undefined;
    const offered = (await client?.client.listTools())?.tools.map(({ name }) => name) ?? [];
    expect(offered.includes("search")).toBe(mayRead);
    expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining([...offered, "note", "feedback"]));
    for (const { name, annotations, inputSchema } of tools) {
      const onlyReads = annotations?.readOnlyHint === true && !name.startsWith("task_");
      const isAllowed = mayWrite || (mayRead && (onlyReads || OPEN_TO_READERS.includes(name)));
      const input = Object.fromEntries((inputSchema.required ?? []).map((field) => [field, QUESTION]));
      expect(offered.includes(name), name).toBe(isAllowed);
      if (isAllowed) expect((await client?.call(name, input))?.text, name).toMatch(/\w/);
      else {
        const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } };
        for (const body of [call, [call]])
          expect((await send(token, `/wikis/${wiki}/mcp`, "POST", body)).status, name).toBe(403);
      }
    }
  });

  test("each wiki answers from its own corpus and its own notes", async () => {
    const { call } = await mcp("editor", "handbook");
    expect((await call("note", { text: "The garage closes at midnight." })).isError).toBe(false);
    expect(await found("handbook", "garage")).toMatch(/midnight.*east wing/s);
    expect(await found("support", "garage")).not.toMatch(/midnight|east wing/);
    expect(await found("support", "chargeback+fee")).toContain("fifteen euros");
  });

  test("a search says whether the corpus covers it, over HTTP and MCP", async () => {
    const query = "How do volcanoes erupt?";
    expect(JSON.parse(await found("handbook", query))).toMatchObject({
      coverage: "not covered",
      missingWords: ["volcanoes", "erupt"],
    });
    const { call } = await mcp("editor", "handbook");
    expect((await call("search", { query })).text).toContain(
      'Coverage: not covered. No source has "volcanoes", "erupt".',
    );
    expect((await call("search", { query: "Where do visitors park?" })).text).toContain("Coverage: covered.");
  });

  test("the reader's links stay within its wiki", async () => {
    const { text: html } = await send("support-bot", "/wikis/support/wiki/payout");
    const addresses = Array.from(html.matchAll(/(?:href|src|action|data-root)="(\/[^"]*)"/g), ([, address]) => address);
    expect(addresses).toContain("/wikis/support/assets/reader.css");
    expect(addresses.filter((address) => !address.startsWith("/wikis/support/"))).toEqual([]);
    expect(await send("support-bot", "/wikis/support")).toMatchObject({ headers: { location: "/wikis/support/" } });
  });
});

describe("the nights", () => {
  test("under cron, the gate stops one refresh and lets the other through, and both wikis are backed up", async () => {
    const lastGood = () => Promise.all(WIKIS.map((wiki) => metric("last_good_refresh_timestamp_seconds", wiki)));
    const before = await lastGood();
    writeFiles(home, {
      "corpora/handbook/leave.md": LEAVE.replace("thirty", "forty"),
      "corpora/support/support/chargeback.md": "# Chargeback\n\nThis page has moved.\n",
    });
    expect(page.runCrontab().status).toBe(0);
    expect(jsonLines(fs.readFileSync(path.join(home, "nightly.jsonl"), "utf8"))).toMatchObject([
      { version: 2, isLive: true, gate: { isWorse: false } },
      { version: 2, problems: [] },
      { version: 2, isLive: false, gate: { isWorse: true } },
      { version: 1, problems: [] },
    ]);
    expect(await found("handbook", "paid+leave")).toContain("forty days");
    expect(await found("support", "chargeback+fee")).toContain("fifteen euros");
    const after = await lastGood();
    expect([after[0] > before[0], after[1]]).toEqual([true, before[1]]);
    expect([await metric("live_version", "support"), await metric("newest_version", "support")]).toEqual([1, 2]);
  });

  test("under systemd, the mended corpus goes live", async () => {
    writeFiles(home, { "corpora/support/support/chargeback.md": HANDBOOK["support/chargeback.md"] });
    expect(page.runUnit("Refresh the wiki", "support").status).toBe(0);
    expect(await metric("live_version", "support")).toBe(3);
  });

  test("a backup that is taken during a refresh is restored elsewhere, and passes check", async () => {
    writeFiles(home, { "corpora/support/walrus.md": "# Walrus\n\nThe walrus audits the ledger service.\n" });
    let backup: ReturnType<typeof page.runUnit> | undefined;
    const { version } = await refresh({
      wiki: path.join(home, "wikis/support"),
      threads: 1,
      onProgress({ stage }) {
        if (stage === "dream") backup ??= page.runUnit("Back up the wiki", "support");
      },
    });
    expect([version, backup?.status, backup?.stdout]).toEqual([4, 0, expect.stringContaining("Backed up version 3")]);

    const elsewhere = freshPath();
    await restore({ wiki: elsewhere, from: /to (\S+)/.exec(backup?.stdout ?? "")?.[1] ?? "" });
    expect([opening(elsewhere).status().version, opening(elsewhere).check()]).toEqual([3, []]);
  });

  test("the running server follows a restore", async () => {
    expect(await found("support", "walrus")).toContain("audits");
    expect(page.follow("dreamwiki restore")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("No problems"),
    });
    expect(await found("support", "walrus")).not.toContain("audits");
    expect(await found("support", "chargeback+fee")).toContain("fifteen euros");
  });
});

test("a revoked token is refused at once, by a client that is connected too", async () => {
  const { call } = await mcp("support-bot", "support");
  const { status, stdout } = page.follow("token revoke");
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^Revoked.*\neditor .*writes to handbook\nprometheus /)]);
  await expect(call("status")).rejects.toThrow();
  await expectRefusedEverywhere("support-bot");
  expect((await send("editor", "/wikis/support/api/status")).status).toBe(200);
});

test("the metrics are those that the page lists, and hold no question", async () => {
  const { text: metrics } = await send("prometheus", "/metrics");
  const names = Array.from(metrics.matchAll(/^# TYPE dreamwiki_(\w+)/gm), ([, name]) => name);
  const table = /\| `dreamwiki_` and.*?\n\n/s.exec(page.text)?.[0] ?? "";
  const listed = table.split("\n").flatMap((row) => row.split("|")[1]?.match(/(?<=`)\w+[a-z](?=`)/g) ?? []);
  expect(names.sort()).toEqual(listed.sort());
  expect(metrics).toMatch(/^dreamwiki_requests_total\{wiki="support",route="\/mcp",tool="search",status="200"\} 2$/m);
  expect(metrics).not.toMatch(new RegExp(`${QUESTION}|absent`));
});

test("SIGTERM stops it, and its log has a line for each request, with no question and no token", async () => {
  server.kill("SIGTERM");
  expect(await once(server, "exit")).toEqual([0, null]);
  const lines = jsonLines(await log);
  expect(lines).toHaveLength(requestsSent);
  expect(lines.filter(({ level }) => level !== "info")).toEqual([]);
  expect(lines).toContainEqual(expect.objectContaining({ wiki: "handbook", tool: "note", token: "editor" }));
  expect(lines).toContainEqual(expect.objectContaining({ route: "/api/pages/:name", status: 404 }));
  expect(await log).not.toMatch(new RegExp(`${QUESTION}|absent|garage|chargeback|[\\da-f]{64}`));
});
