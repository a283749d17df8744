import fs from "node:fs";
import path from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { getLoadablePath } from "sqlite-vec";
import { beforeAll, expect, test } from "vitest";
import { note, refresh } from "../../app/index.js";
import { backUp, restore } from "../../pipeline/backup/backup.js";
import { recordUnfinished } from "../../pipeline/erasure/erasure.js";
import { purge } from "../../pipeline/upkeep/purge.js";
import { repair } from "../../pipeline/upkeep/repair.js";
import { freezeSqlite, SqliteFile } from "../../wiki/store/sqlite.js";
import { Store } from "../../wiki/store/store.js";
import { HANDBOOK } from "../support/corpora.js";
import { folderWith, freshPath, visibleFiles, writeFiles } from "../support/files.js";
import { built, indexFile, opening } from "../support/wikis.js";

let folder: string;
let corpus: string;
let sound: string;

beforeAll(async () => {
  ({ folder, corpus } = await built(HANDBOOK));
  await note({ wiki: folder, text: "Ask the treasurer before a manual payout." });
  sound = (await backUp({ wiki: folder, into: freshPath() })).folder;
});

async function restored(from = sound) {
  const wiki = freshPath();
  expect(await restore({ wiki, from })).toMatchObject({ problems: [] });
  return wiki;
}

test("a restored wiki has the same files, log and answers, and is closed to others", async () => {
  const wiki = await restored();
  const contents = (it: string) => [visibleFiles(it), [...opening(it).log()], opening(it).search("manual payout")];
  expect(contents(wiki)).toEqual(contents(folder));
  expect([sound, wiki].map((it) => fs.statSync(it).mode & 0o077)).toEqual([0, 0]);
});

test("it takes every database and what people have added or edited, but no repository and nothing behind a link", async () => {
  const wiki = await restored();
  writeFiles(wiki, { "synonyms.txt": "fee, charge\n", "index.md": "Edited.\n", ".git/HEAD": "ref\n" });
  fs.symlinkSync(path.join(corpus, "billing"), path.join(wiki, "elsewhere"));
  const { folder: copy, problems, warnings } = await backUp({ wiki, into: freshPath() });
  expect([problems, warnings]).toEqual([[], [expect.stringContaining("index.md was edited by hand")]]);
  expect(visibleFiles(copy)).toMatchObject({ "synonyms.txt": "fee, charge\n", "index.md": "Edited.\n" });
  expect(fs.existsSync(path.join(copy, ".git"))).toBe(false);
  expect(fs.lstatSync(path.join(copy, "elsewhere")).isSymbolicLink()).toBe(true);
  const databases = (it: string) =>
    fs.readdirSync(path.join(it, ".dreamwiki")).filter((name) => /\.sqlite$/.test(name));
  expect(databases(copy)).toEqual(databases(wiki));
});

test("it takes any other file of the store's folder, and keeps a closed folder closed", async () => {
  const wiki = await restored();
  const files = { "models/maker/model/weights.onnx": "Weights.", "asked/2026-01-01.served.jsonl": "{}" };
  writeFiles(path.join(wiki, ".dreamwiki"), files);
  fs.chmodSync(path.join(wiki, ".dreamwiki/asked"), 0o700);
  const store = path.join(await restored((await backUp({ wiki, into: freshPath() })).folder), ".dreamwiki");
  for (const [file, text] of Object.entries(files)) expect(fs.readFileSync(path.join(store, file), "utf8")).toBe(text);
  expect(fs.statSync(path.join(store, "asked")).mode & 0o077).toBe(0);
});

test("a database of vectors is copied without its extension", async () => {
  const [live, copy] = [path.join(folderWith(), "live.sqlite"), path.join(folderWith(), "copy.sqlite")];
  const open = (file: string) => {
    const database = new DatabaseSync(file, { allowExtension: true, returnArrays: true });
    database.enableLoadExtension(true);
    database.loadExtension(getLoadablePath());
    return database;
  };
  const original = open(live);
  original.exec(`PRAGMA journal_mode = WAL; CREATE VIRTUAL TABLE vectors USING vec0(vector float[2]);
    INSERT INTO vectors(rowid, vector) VALUES (1, '[0, 1]'), (2, '[1, 0]')`);
  const frozen = freezeSqlite(live);
  await frozen?.copyTo(copy);
  frozen?.release();
  const copied = open(copy);
  expect(copied.prepare("SELECT rowid FROM vectors WHERE vector MATCH '[1, 0]' AND k = 1").all()).toEqual([[2]]);
  for (const database of [original, copied]) database.close();
});

test("a database that a run adds meanwhile does not stop the backup", async () => {
  const wiki = await restored();
  const underWay = backUp({ wiki, into: freshPath() });
  new SqliteFile(path.join(wiki, ".dreamwiki/added.sqlite"), "CREATE TABLE rows(n);").close();
  expect(await underWay).toMatchObject({ version: 1, problems: [] });
});

test("a frozen database is copied without what is written to it later", async () => {
  const wiki = await restored();
  const [live, copy] = [path.join(folderWith(), "live.sqlite"), path.join(folderWith(), "copy.sqlite")];
  const database = new SqliteFile(live, "CREATE TABLE rows(n); INSERT INTO rows VALUES (1);");
  const store = new Store(wiki);
  const [frozenSqlite, frozenStore, seq] = [freezeSqlite(live), store.freeze(), store.log.lastSeq()];
  database.run("INSERT INTO rows VALUES (2)");
  store.log.append("test", { type: "dream-finished", changes: 0 });

  const storeCopy = folderWith({ ".dreamwiki/.gitignore": "*\n" });
  await frozenSqlite?.copyTo(copy);
  await frozenStore.copyTo(path.join(storeCopy, ".dreamwiki/store-1.mdb"));
  for (const frozen of [frozenSqlite, frozenStore]) frozen?.release();
  const copies = [new SqliteFile(copy, ""), new Store(storeCopy)] as const;
  expect([copies[0].all("SELECT n FROM rows"), copies[1].log.lastSeq()]).toEqual([[[1]], seq]);
  await Promise.all([database, store, ...copies].map((it) => it.close()));
});

test("backups that overlap a refresh are whole, and a refresh of the first ends where that one did", async () => {
  const wiki = await restored();
  const moved = folderWith({ ...HANDBOOK, "support/refund.md": "# Refund\n\nA refund returns a payment in a week.\n" });
  const backups = new Map<string, ReturnType<typeof backUp>>();
  await refresh({
    ...{ wiki, corpus: moved, threads: 1 },
    onProgress({ stage }) {
      if (!backups.has(stage)) backups.set(stage, backUp({ wiki, into: freshPath() }));
    },
  });
  const reports = await Promise.all(backups.values());
  expect([...backups.keys()]).toEqual(expect.arrayContaining(["ingest", "write", "publish"]));
  for (const report of reports) expect(report).toMatchObject({ version: 1, problems: [], warnings: [] });

  const resumed = await restored(reports[1].folder);
  await refresh({ wiki: resumed, corpus: moved, threads: 1 });
  expect([visibleFiles(resumed), opening(resumed).check()]).toEqual([visibleFiles(wiki), []]);
});

test("--keep removes only the same wiki's oldest backups, and none for a backup with damage", async () => {
  const wiki = await restored();
  const into = freshPath();
  const names: string[] = [];
  // All three are of a folder called "wiki", and the oldest is another team's.
  for (const it of [folder, wiki, wiki]) names.push(path.basename((await backUp({ wiki: it, into })).folder));
  fs.cpSync(path.join(into, names[1]), path.join(into, "wiki-mine"), { recursive: true });
  writeFiles(into, { ".dreamwiki-copy-99999999-abcdef/index.md": "Left by a backup that was killed.\n" });
  const { folder: copy, removed } = await backUp({ wiki, into, keep: 2 });
  expect(removed).toEqual([path.join(into, names[1])]);
  expect(fs.readdirSync(into).sort()).toEqual([names[0], names[2], "wiki-mine", path.basename(copy)].sort());

  const store = new Store(wiki);
  store.log.atomically(() => store.documents.remove([...store.documents.hashes()][0]));
  await store.close();
  const damaged = await backUp({ wiki, into, keep: 1 });
  expect([damaged.problems[0], damaged.removed]).toMatchObject([{ part: "store" }, []]);
});

test("a wiki that has lost its versions displaces no backup that has them", async () => {
  const [wiki, into] = [await restored(), freshPath()];
  await backUp({ wiki, into });
  fs.rmSync(wiki, { recursive: true });
  await note({ wiki, text: "This makes an empty store." });
  expect(await backUp({ wiki, into, keep: 1 })).toMatchObject({ version: null, removed: [] });
});

test("no backup is made while a purge is unfinished, and nothing is left behind", async () => {
  const [wiki, into] = [await restored(), folderWith()];
  recordUnfinished(wiki, { traces: ["a secret"] });
  await expect(backUp({ wiki, into })).rejects.toThrow("purge");
  expect(fs.readdirSync(into)).toEqual([]);
});

test.each([
  ["no wiki has been built", () => backUp({ wiki: freshPath(), into: freshPath() })],
  ["lies within", () => backUp({ wiki: folder, into: path.join(folder, "backups") })],
  ["is not a folder", () => backUp({ wiki: folder, into: path.join(corpus, "billing/payout.md") })],
  ["replaces nothing", () => restore({ wiki: folder, from: sound })],
  ["lies within", () => restore({ wiki: path.join(sound, "wiki"), from: sound })],
  ["holds backups; name one", () => restore({ wiki: freshPath(), from: path.dirname(sound) })],
  ["is not a backup", () => restore({ wiki: freshPath(), from: corpus })],
  ["is not a backup", () => restore({ wiki: freshPath(), from: folder })],
  ["is not a backup", () => restore({ wiki: freshPath(), from: path.join(corpus, "billing/payout.md") })],
])("mistake %# is refused: %s", async (message, attempt) => {
  await expect(attempt()).rejects.toThrow(message);
});

test("a backup that was cut short on its way is refused, and makes no wiki", async () => {
  const [cut, wiki] = [freshPath(), freshPath()];
  fs.cpSync(sound, cut, { recursive: true });
  fs.truncateSync(path.join(cut, ".dreamwiki/store-1.mdb"), 20_000);
  await expect(restore({ wiki, from: cut })).rejects.toThrow(`${cut}/.dreamwiki/store-1.mdb has been cut short`);
  expect(fs.readdirSync(path.dirname(wiki))).toEqual([]);
});

test("a backup whose index is damaged is restored with that finding, and can be repaired", async () => {
  const [damaged, wiki] = [freshPath(), freshPath()];
  fs.cpSync(sound, damaged, { recursive: true });
  fs.writeFileSync(indexFile(damaged, "source"), "This is no database.".repeat(1000));
  expect(await restore({ wiki, from: damaged })).toMatchObject({
    version: 1,
    problems: [{ part: "index", message: expect.stringContaining(indexFile(wiki, "source")) }],
  });
  await repair({ wiki });
  expect(opening(wiki).check()).toEqual([]);
});

test("a backup holds nothing open afterwards, so a purge can follow it", async () => {
  const { folder: wiki } = await built({ ...HANDBOOK, "plan.txt": "The zeppelin is confidential.\n" });
  await backUp({ wiki, into: freshPath() });
  expect((await purge({ wiki, path: "plan.txt" })).remaining).toEqual([]);
});
