import fs from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { sharedTokenAccess } from "../../app/access/access.js";
import { build } from "../../app/index.js";
import { note } from "../../app/notes.js";
import { liveSourceAddress } from "../../app/reader/addresses.js";
import { currentSite } from "../../app/reader/site.js";
import { ServedWiki } from "../../app/served-wiki.js";
import { readLiveProgress } from "../../pipeline/run/live-progress.js";
import { describeResult } from "../../search/describe-result.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { takeRecordedUse } from "../../wiki/store/use-file.js";
import { inProcess } from "../app/servers.js";
import { HANDBOOK } from "../support/corpora.js";
import { folderWith, freshPath, writeFiles } from "../support/files.js";
import { edited, nightly } from "../support/nights.js";
import { buildWith, built } from "../support/wikis.js";
import { activeParts, elementsOf, HOSTILE, ODD_SOURCE, REPOSITORY, readerWiki } from "./fixture.js";

function reader(folder: string, options?: Parameters<typeof inProcess>[1]) {
  const request = inProcess(folder, options);
  return async (route: string, headers = {}) => {
    const response = await request(route, { headers });
    return { status: response.status, headers: Object.fromEntries(response.headers), text: await response.text() };
  };
}

let fixture: Awaited<ReturnType<typeof readerWiki>>;
let get: ReturnType<typeof reader>;
beforeAll(async () => {
  fixture = await readerWiki();
  get = reader(fixture.folder);
});

describe("the views", () => {
  test("every link leads somewhere, and no text has become markup", async () => {
    const routes = new Set(["/"]);
    const failures: string[] = [];
    for (const route of routes) {
      const { status, headers, text } = await get(route);
      if (status !== 200) failures.push(route);
      if (!headers["content-type"].includes("html")) continue;
      expect(headers["content-security-policy"]).toContain("default-src 'none'; script-src 'self';");
      expect(activeParts(text), route).toEqual([]);
      for (const { attributes } of elementsOf(text)) {
        const url = new URL(attributes.href ?? attributes.src ?? "", `http://localhost${route}`);
        if (url.host === "localhost") routes.add(url.pathname + url.search);
      }
    }
    // A person wrote this citation, and its source has no such line.
    expect(failures).toEqual(["/source/long.txt?lines=9000-9000"]);
    expect(routes).toContain(`/${liveSourceAddress({ source: ODD_SOURCE })}`);
    expect(routes).toContain(`/wiki/${fixture.noteId}`);
    expect(routes).toContain("/runs/diff?from=1&to=2");
  });

  test.each([
    ["/wiki/settlement-window", 200, "Extractive"],
    ["/wiki/settlement-window", 200, `href="${REPOSITORY}/billing/settlement-window.md#L6-L7"`],
    ["/wiki/ledger-service", 200, "Edited by a person"],
    ["/wiki/ledger-service", 200, "&lt;script&gt;window.hacked"],
    ["/pages", 200, "Source pages"],
    ["/pages", 200, "unverified note"],
    ["/source/billing/payout.md", 200, "<h1>billing/<wbr/>payout.md</h1>"],
    ["/source/long.txt", 200, 'href="?from=3001"'],
    ["/source/long.txt?lines=3000-3001", 200, 'data-line="3001" class="marked"'],
    ["/runs", 200, "photo.png"],
    ["/runs", 200, "run-finished"],
    ["/runs?before=2", 200, "run-started"],
    ["/runs/diff?from=1&to=2", 200, "Each payout leaves our account five working days"],
    ["/at/1/wiki/payout", 200, "two working days"],
    ["/at/1/wiki/payout", 200, 'href="/at/1/source/billing/payout.md?lines='],
    ["/at/1/data/graph.json", 200, '"href":"at/1/wiki/payout"'],
    ["/at/1/source/long.txt", 200, "Entry 77 of"],
    ["/at/9/", 400, "no version 9"],
    ["/agents", 200, "No agent has worked"],
    ["/search", 200, "Filters"],
    ["/search?q=+&under=", 200, "Filters"],
    ["/search?q=payout&under=nowhere", 200, "nowhere"],
    ["/search?q=chargebak+fee", 200, 'Did you mean <a href="/search?q=chargeback+fee"'],
    ["/search?q=payout&limit=900", 400, "from 1 to 50"],
    ["/source/nowhere.md:1-2", 404, "No page or source"],
    ["/wiki/setlement-window", 404, 'Did you mean</h2><ul class="plain"><li><a href="/wiki/settlement-window"'],
    ["/wiki/%3Cscript%3E", 404, "&lt;script&gt;"],
    ["/source/payout.txt", 404, "No page or source"],
    ["/source/old/payout.md", 404, "did you mean billing/payout.md"],
    ["/source/..%2Fprivate.txt", 404, "outside the corpus"],
    ["/elsewhere", 404, "Nothing is at this address"],
    ["/source/long.txt?lines=9000", 400, "no line 9000"],
    ["/source/long.txt?lines=many", 400, "such as 12-20"],
    ["/runs/diff?from=1&to=9", 400, "no version 9"],
  ])("%s answers %i with %s", async (route, status, shown) => {
    expect(await get(route)).toMatchObject({ status, text: expect.stringContaining(shown) });
  });

  test("no question or hit becomes markup, and searching is no use of a page", async () => {
    takeRecordedUse(fixture.folder);
    for (const query of ["walrus", "zeppelin", "payout", HOSTILE, `"><img src=x>`]) {
      const { status, text } = await get(`/search?${new URLSearchParams({ q: query })}`);
      expect([status, activeParts(text)]).toEqual([200, []]);
    }
    expect(takeRecordedUse(fixture.folder)).toEqual([]);
  });

  test("a title leads to its page", async () => {
    expect((await get("/wiki/Settlement%20window")).headers.location).toBe("/wiki/settlement-window");
  });

  test("a browser gives the token as a password, and learns nothing without it", async () => {
    const guarded = reader(fixture.folder, { access: sharedTokenAccess("open:sesame") });
    const withPassword = (password: string) => guarded("/", { authorization: `Basic ${btoa(`any:${password}`)}` });
    expect((await withPassword("open:sesame")).status).toBe(200);
    const refused = await withPassword("open");
    expect(refused).toMatchObject({ status: 401, headers: { "www-authenticate": expect.stringMatching(/^Basic/) } });
    expect(Object.keys(JSON.parse(refused.text))).toEqual(["error"]);
  });
});

test("hits and citations have a url", () => {
  const result = fixture.wiki.search("treasurer", { limit: 1 });
  const [{ startLine, endLine, url }] = result.passages;
  expect(url).toBe(`${REPOSITORY}/ledger/reconciliation.md#L${startLine}-L${endLine}`);
  expect(describeResult(result)).toContain(url);
  const citations = fixture.wiki.pages().flatMap((page) => page.citations);
  expect(new Set(citations.map((citation) => citation.url?.startsWith(REPOSITORY)))).toEqual(new Set([true]));
});

test("before the first build, notes are served, and then the build is followed", async () => {
  const wiki = freshPath();
  const [served, get] = [new ServedWiki(wiki), reader(wiki)];
  onTestFinished(() => served.close());
  expect(await get("/")).toMatchObject({ status: 200, text: expect.stringContaining("No version to show yet") });
  expect((await get("/runs")).text).toContain("The log is empty");

  const { id } = await note({ wiki, text: "Never rerun the zeppelin export." });
  expect(await served.reader.search("zeppelin", {})).toMatchObject({ pages: [{ name: id }], passages: [] });
  expect((await served.reader.read(id, {})).text).toContain("Unverified note");
  await expect(served.reader.read("payout", {})).rejects.toThrow("build");
  expect(JSON.parse((await get("/api/search?q=zeppelin")).text).pages).toHaveLength(1);
  expect(JSON.parse((await get(`/api/pages/${id}`)).text)).toMatchObject({ name: id, type: "note" });
  expect((await get(`/wiki/${id}`)).text).toContain("unverified note");

  const stages = new Set<string | undefined>();
  const onProgress = () => stages.add(readLiveProgress(wiki)?.progress?.stage);
  await build({ corpus: folderWith(HANDBOOK), wiki, threads: 1, onProgress });
  expect([...stages]).toEqual(["ingest", "plan", "write", "dream", "publish"]);
  expect(readLiveProgress(wiki)).toBeUndefined();
  expect((await get("/wiki/payout")).status).toBe(200);

  const aboveEveryPid = 2 ** 30;
  writeFiles(wiki, { ".dreamwiki/progress.json": JSON.stringify({ pid: aboveEveryPid, version: 2 }) });
  expect((await get("/runs")).text).toContain("No build is running");
  fs.writeFileSync(path.join(wiki, "dreamwiki.json"), "{");
  expect((await get("/api/search?q=payout")).status).toBe(200);
});

test("pages are read once, and again after an edit, a note or a new setting", async () => {
  const { folder, wiki } = await built(HANDBOOK);
  const get = reader(folder);
  expect(currentSite(wiki.contents())).toBe(currentSite(wiki.contents()));
  const unchanged = { "if-none-match": (await get("/data/graph.json")).headers.etag };
  expect((await get("/data/graph.json", unchanged)).status).toBe(304);

  fs.appendFileSync(path.join(folder, "topics/payout.md"), "\nAsk the narwhal.\n");
  expect((await get("/wiki/payout")).text).toContain("Ask the narwhal.");
  const { id } = await note({ wiki: folder, text: "Never rerun the zeppelin export." });
  expect((await get(`/wiki/${id}`)).text).toContain("zeppelin");
  fs.appendFileSync(path.join(folder, `notes/${id}.md`), "\nNor the blimp.\n");
  expect((await get(`/wiki/${id}`)).text).toContain("blimp");
  writeFiles(folder, { "dreamwiki.json": JSON.stringify({ sourceUrls: { "": `${REPOSITORY}/{path}` } }) });
  expect((await get("/wiki/payout")).text).toContain(REPOSITORY);
});

test("lists go by title, and tell documents of one title apart by their files", async () => {
  const lease = (title: string, tenant: string) =>
    `# ${title}\n\nThis lease lets the north berth to ${tenant} for a year.\n`;
  const { folder } = await built(
    {
      "a.md": lease("Mooring", "Tern"),
      "b.md": lease("Lease", "Gull"),
      "c.md": lease("LEASE", "Skua"),
      "2023/deed.md": lease("Deed", "Auk"),
      "2024/deed.md": lease("Deed", "Shag"),
    },
    { sourcePages: true },
  );
  const get = reader(folder);
  const labels = ["Deed (2023/deed.md)", "Deed (2024/deed.md)", "Lease (b.md)", "LEASE (c.md)"];
  const listed = (await get("/pages")).text.split("<h2>Source pages</h2>")[1];
  const links = Array.from(listed.matchAll(/<a href="\/wiki\/[^>]+>([^<]+)/g), ([, label]) => label);
  expect(links).toEqual([...labels, expect.stringMatching(/^Mooring/)]);
  for (const route of ["/data/hits.json?q=leas", "/data/graph.json"])
    expect((await get(route)).text).toContain(labels[2]);
});

test("a source and its hits name the page, slide, sheet or cell", async () => {
  const cells = ["Berths are let by the year.", "The narwhal pays no dues."].map((source) => ({
    cell_type: "markdown",
    source,
  }));
  const get = reader((await built({ "dues.ipynb": JSON.stringify({ nbformat: 4, cells }) })).folder);
  expect((await get("/source/dues.ipynb")).text).toContain('<small class="place">cell 2</small><span>The narwhal');
  expect(
    JSON.parse((await get("/data/hits.json?q=narwhal")).text)
      .at(-1)
      .title.join(""),
  ).toMatch(/^dues.ipynb:\S+ \(cell \d\)$/);
});

test("of a text that has left the corpus, an earlier version shows only what its pages quote", async () => {
  const payout = `${HANDBOOK["billing/payout.md"]}\n<!-- narwhal -->\n`;
  const { folder, corpus, rebuild } = await built({ ...HANDBOOK, "billing/payout.md": payout });
  const get = reader(folder);
  expect((await get("/at/1/source/billing/payout.md")).text).toContain("narwhal");
  writeFiles(corpus, HANDBOOK);
  await rebuild();
  const { text } = await get("/at/1/source/billing/payout.md?lines=1-20");
  expect(text).toContain("A payout is a bank transfer");
  expect(text).not.toContain("narwhal");
});

test("the runs view says why a gate holds a version back, and why a run broke off", async () => {
  const { folder, corpus, night } = await nightly();
  const get = reader(folder);
  const asked = { question: "Which small balances are carried over?", gold: "billing/payout.md", answer: "ten euros" };
  const gate = path.join(folderWith({ "q.jsonl": JSON.stringify(asked) }), "q.jsonl");
  await night(edited("billing/payout.md", "under ten euros", "of little worth"), { gate });
  expect((await get("/runs")).text).toContain("against version 1, it does worse on 1 question");

  const stop = new AbortController();
  await expect(night({ "a.md": "A.\n" }, { signal: stop.signal, onProgress: () => stop.abort() })).rejects.toThrow();
  expect((await get("/runs")).text).toContain("The last run was interrupted.");
  const broken = {
    capacity: 1,
    run: () => Promise.reject(new DreamwikiError("the disk is full")),
    close: async () => {},
  };
  await expect(buildWith(broken, { corpus, wiki: folder })).rejects.toThrow("the disk is full");
  expect((await get("/runs")).text).toContain("The last run failed.</strong> The disk is full.");
});
