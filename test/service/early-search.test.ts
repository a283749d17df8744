import fs from "node:fs";
import path from "node:path";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, test } from "vitest";
import { type BuildOptions, build, note, type Progress } from "../../app/index.js";
import { PAGES_TO_COME } from "../../app/unpublished.js";
import { estimateBuild } from "../../pipeline/dry-run.js";
import { purge } from "../../pipeline/upkeep/purge.js";
import { connected, inProcess } from "../app/servers.js";
import { HANDBOOK } from "../support/corpora.js";
import { type Files, folderWith, freshPath, writeFiles } from "../support/files.js";
import { dreamwiki, opening } from "../support/wikis.js";

const CORPUS = {
  ...HANDBOOK,
  "private/plans.md": "# Plans\n\nThe zeppelin is moored.\n",
  "fees.py": "def late_fee(days):\n    return days\n",
};
const UNFINISHED = "has not finished";

function firstBuild(files: Files = CORPUS) {
  const options = { corpus: folderWith(files), wiki: freshPath(), threads: 1 };
  return {
    ...options,
    finish: (more: Partial<BuildOptions> = {}) => build({ ...options, ...more }),
    /** Leaves the draft as a build that dies there does. By `publish`, it has all its pages. */
    async dieIn(stage: Progress["stage"], more: Partial<BuildOptions> = {}) {
      const onProgress = (progress: Progress) => {
        if (progress.stage === stage) throw new Error("died");
      };
      await expect(build({ ...options, onProgress, ...more })).rejects.toThrow("died");
    },
  };
}

test("a first build's sources are searched and read before it publishes, and its pages are not", async () => {
  const run = firstBuild();
  await run.dieIn("publish");
  await note({ wiki: run.wiki, text: "The settlement window is short on Fridays." });
  const wiki = opening(run.wiki);
  const ofSources = () => [
    wiki.search("settlement window", { mode: "search" }).passages,
    wiki.files("payout"),
    wiki.grep("pay.ut"),
    wiki.list("billing"),
    wiki.read("billing/payout.md"),
    wiki.symbol("late_fee"),
  ];
  const early = ofSources();
  const found = wiki.search("settlement window");
  expect([found.notice, found.passages.length > 0]).toEqual([PAGES_TO_COME, true]);
  expect(JSON.stringify(found)).toContain("Fridays");
  expect(wiki.search("chargeback", { mode: "wiki" }).pages).toEqual([]);
  expect(() => wiki.read("[[payout]]")).toThrow("still being written");
  for (const call of [
    () => wiki.status(),
    () => wiki.pages(),
    () => wiki.links("payout"),
    () => wiki.grep("payout", { pages: true }),
  ])
    expect(call).toThrow(/has not finished.*already finds its sources/);
  const { stdout } = dreamwiki("search", "zeppelin", "--wiki", run.wiki);
  expect([stdout.includes("private/plans.md"), stdout.includes(PAGES_TO_COME)]).toEqual([true, true]);

  await run.finish();
  expect(ofSources()).toEqual(early);
  expect(wiki.search("chargeback", { mode: "wiki" })).toMatchObject({
    notice: null,
    pages: expect.arrayContaining([expect.objectContaining({ name: "chargeback" })]),
  });
});

test("a server follows the draft as it is opened, withdrawn and published", async () => {
  const run = firstBuild();
  const get = inProcess(run.wiki);
  const statuses = (routes: string[]) => Promise.all(routes.map(async (route) => (await get(route)).status));
  const ofSources = [
    "/api/search?q=zeppelin",
    "/api/files?q=zeppelin",
    "/api/sources/fees.py",
    "/api/symbols/late_fee",
  ];
  const ofVersion = ["/readyz", "/api/status", "/api/pages", "/api/pages/payout", "/source/fees.py"];
  expect(await statuses(ofSources)).toEqual(ofSources.map(() => 503));

  await run.dieIn("publish");
  expect(await statuses(ofSources)).toEqual(ofSources.map(() => 200));
  expect(await statuses(ofVersion)).toEqual(ofVersion.map(() => 503));
  expect(await (await get("/healthz")).json()).toEqual({ ok: true, ready: false });
  expect(await (await get("/search?q=zeppelin")).text()).toContain(UNFINISHED);
  const fetch = (url: string | URL, init?: RequestInit) =>
    get(String(url), { ...init, headers: Object.fromEntries(new Headers(init?.headers)) });
  const { call } = await connected(new StreamableHTTPClientTransport(new URL("http://localhost/mcp"), { fetch }));
  expect((await call("search", { query: "zeppelin" })).text).toContain(PAGES_TO_COME);
  expect((await call("grep", { pattern: "zeppelin" })).text).toContain("private/plans.md");
  expect((await call("list", {})).text).toContain("fees.py");
  expect((await call("read", { id: "private/*" })).text).toContain("moored");

  writeFiles(run.corpus, { "hangar.md": "A second zeppelin left at dawn.\n" });
  await run.dieIn("ingest");
  expect(await statuses(ofSources)).toEqual(ofSources.map(() => 503));

  await run.dieIn("publish", { exclude: ["private"] });
  const { passages } = await (await get("/api/search?q=zeppelin")).json();
  expect(passages.map(({ source }) => source)).toEqual(["hangar.md"]);
  expect(await statuses(["/api/sources/private/plans.md"])).toEqual([404]);
  expect(await (await get("/api/search?q=mooored")).text()).not.toMatch(/\bmoor/);

  await run.finish();
  expect(await statuses([...ofSources, ...ofVersion])).toEqual([...ofSources, ...ofVersion].map(() => 200));
});

test("a purge withdraws the draft, which comes back without what was purged", async () => {
  const run = firstBuild();
  await run.dieIn("publish");
  const wiki = opening(run.wiki);
  expect(wiki.files("zeppelin")).toEqual(["private/plans.md"]);
  await purge({ wiki: run.wiki, path: "private/plans.md" });
  expect(() => wiki.files("zeppelin")).toThrow(UNFINISHED);
  await run.dieIn("publish");
  expect([wiki.files("zeppelin"), wiki.grep("zeppelin").counts]).toEqual([[], []]);
});

test("a build that needs a review or a gate opens nothing, even where an earlier one had", async () => {
  const gate = path.join(folderWith(), "questions.jsonl");
  fs.writeFileSync(gate, JSON.stringify({ question: "What is moored?", gold: ["private/plans.md"] }));
  const run = firstBuild();
  for (const options of [{ promote: false }, { gate }]) {
    await run.dieIn("publish");
    await run.dieIn("publish", options);
    expect(() => opening(run.wiki).search("zeppelin")).toThrow(UNFINISHED);
  }
});

test("only a long build says that it can be searched, and at that moment it can", async () => {
  const said: string[] = [];
  await firstBuild().finish({ onNotice: (notice) => said.push(notice) });
  expect(said).toEqual([]);

  const run = firstBuild(Object.fromEntries(Array.from({ length: 2000 }, (_, at) => [`${at}.txt`, `crate${at}\n`])));
  const onNotice = (notice: string) => said.push(notice, ...opening(run.wiki).files("crate7"));
  const onProgress = ({ stage }: Progress) => {
    if (stage === "dream") throw new Error("died");
  };
  await expect(estimateBuild({ corpus: run.corpus, wiki: run.wiki, threads: 1, onNotice, onProgress })).rejects.toThrow(
    "died",
  );
  expect(said).toEqual([]);
  await run.dieIn("dream", { onNotice });
  expect(said).toEqual([expect.stringContaining("You can search"), "7.txt"]);
});
