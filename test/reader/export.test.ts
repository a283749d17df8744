import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import MarkdownIt from "markdown-it";
import { beforeAll, expect, test } from "vitest";
import YAML from "yaml";
import { exportFolder, type FolderExportOptions } from "../../app/export/export-folder.js";
import { folderWith, freshPath, visibleFiles, writeFiles } from "../support/files.js";
import { dreamwiki } from "../support/wikis.js";
import { activeParts, elementsOf, REPOSITORY, readerWiki } from "./fixture.js";

let fixture: Awaited<ReturnType<typeof readerWiki>>;
beforeAll(async () => {
  fixture = await readerWiki();
});

/** Stands for a renderer that allows everything. */
const trusting = new MarkdownIt({ html: true });
trusting.validateLink = () => true;

async function exported(options: Pick<FolderExportOptions, "format"> & Partial<FolderExportOptions>) {
  const report = await exportFolder({ wiki: fixture.folder, out: freshPath(), ...options });
  return { report, files: visibleFiles(report.out) };
}

/** The links that lead to no file, or to no element of their file. */
function deadLinks(documents: Record<string, string>, files: Record<string, string>) {
  const parsed = new Map(Object.entries(documents).map(([file, html]) => [file, elementsOf(html)]));
  const links = [...parsed].flatMap(([file, elements]) =>
    elements.flatMap(({ attributes: { href, src } }) => {
      const url = (href ?? src) === undefined ? undefined : new URL(href ?? src, pathToFileURL(`/${file}`));
      return url?.protocol === "file:" ? { file, url } : [];
    }),
  );
  expect(links.length).toBeGreaterThan(50);
  return links.filter(({ url }) => {
    const [target, id] = [url.pathname, url.hash].map((part) => decodeURIComponent(part.slice(1)));
    return !(target in files) || (id !== "" && !parsed.get(target)?.some(({ attributes }) => attributes.id === id));
  });
}

test.each([false, true])("a static site has no dead link and no foreign markup (sources: %s)", async (withSources) => {
  const { report, files } = await exported({ format: "html", withSources });
  const documents = Object.fromEntries(Object.entries(files).filter(([file]) => file.endsWith(".html")));
  expect(deadLinks(documents, files)).toEqual([]);
  expect(Object.values(documents).flatMap(activeParts)).toEqual([]);
  for (const html of Object.values(documents)) expect(html).toContain("Content-Security-Policy");

  const inData = Array.from(`${files["data/search.js"]}${files["data/graph.js"]}`.matchAll(/"href":"(.*?)"/g));
  expect(inData.length).toBeGreaterThan(20);
  expect(inData.filter(([, href]) => !(decodeURI(href) in files))).toEqual([]);

  const everything = Object.values(files).join();
  expect(report.sourceText.included).toBe(withSources ? report.sourceText.quoted : 0);
  expect(everything.includes("ledger windows --list")).toBe(withSources);
  expect(everything.includes("Entry 3500 of")).toBe(withSources);
  expect(everything).not.toContain("Entry 3000 of");
  expect(everything).not.toContain(fixture.folder);
});

test.each(["okf", "llms-txt"] as const)("%s has standard links, none dead, and no live markup", async (format) => {
  const { files } = await exported({ format });
  const rendered = Object.entries(files).map(([file, text]) => [
    file,
    // This renderer knows no footnotes, and would take their definitions for links'.
    trusting.render(text.replace(/^\[\^[\w-]+\]:/gm, "Note:")),
  ]);
  expect(deadLinks(Object.fromEntries(rendered), files)).toEqual([]);
  expect(rendered.flatMap(([, html]) => activeParts(html))).toEqual([]);
  expect(Object.values(files).join()).not.toContain("[[");
  expect(Object.values(files).join()).toContain(`lines 6–7](${REPOSITORY}/billing/settlement-window.md#L6-L7)`);
});

test("an OKF bundle keeps to the format", async () => {
  const { files } = await exported({ format: "okf" });
  const fieldsOf = (file: string) => YAML.parse(/^---\n(.*?)\n---\n/s.exec(files[file])?.[1] ?? "");
  expect(fieldsOf("index.md")).toEqual({ okf_version: "0.2" });
  expect(files["log.md"]).toMatch(/Version 2.*Version 1/s);
  for (const file of Object.keys(files).filter((it) => it !== "index.md")) {
    if (/(?:^|\/)(?:index|log)\.md$/.test(file)) expect(fieldsOf(file), file).toBeNull();
    else expect(fieldsOf(file).type, file).toMatch(/^\w+$/);
  }
  expect(Object.keys(files)).toContainEqual(expect.stringMatching(/\/log_\.md$/));
  expect(fieldsOf(`notes/${fixture.noteId}.md`).status).toBe("draft");
  const labels = Array.from(files["topics/payout.md"].matchAll(/^\[\^(\w+)\]:/gm), ([, id]) => ({ id }));
  expect(fieldsOf("topics/payout.md")).toMatchObject({ title: "Payout", sources: labels });
});

test("llms.txt has a title, a summary and lists", async () => {
  const { files } = await exported({ format: "llms-txt" });
  expect(files["llms.txt"]).toMatch(/^# handbook\n\n> .+\n(?:\n## \w+\n\n(?:- \[.+\]\(wiki\/.+\.md\).*\n)+)+$/);
});

test("an earlier version is exported as it was published", async () => {
  const { files } = await exported({ format: "llms-txt", at: 1 });
  expect(files["wiki/payout.md"]).toContain("two working days");
  expect(files["wiki/ledger-service.md"]).not.toContain("By hand");
});

test("an export replaces an earlier one, and removes no other file", async () => {
  const out = freshPath();
  await exported({ format: "html", withSources: true, out });
  writeFiles(out, { "mine.txt": "kept", "../outside.txt": "kept" });
  fs.appendFileSync(path.join(out, ".dreamwiki-export"), "../outside.txt\n");
  const { files } = await exported({ format: "html", out });
  expect(Object.keys(files).filter((file) => file.startsWith("source"))).toEqual([]);
  expect([files["mine.txt"], fs.readFileSync(path.join(out, "../outside.txt"), "utf8")]).toEqual(["kept", "kept"]);
  await expect(exported({ format: "okf", out: folderWith({ "mine.txt": "" }) })).rejects.toThrow("such as mine.txt");
  await expect(exported({ format: "okf", out: path.join(out, "mine.txt") })).rejects.toThrow("is a file");
});

test.each([
  [["--format", "html", "--with-sources", "--out", freshPath()], 0, "It includes the text of"],
  [["--format", "html"], 2, "--out DIR"],
  [["--out", freshPath()], 2, "standard output"],
  [["--format", "okf", "--with-sources"], 2, "is for --format html"],
])("the command explains itself %#", (flags, code, message) => {
  const { status, stdout, stderr } = dreamwiki("export", "--wiki", fixture.folder, ...flags);
  expect([status, stdout + stderr]).toEqual([code, expect.stringContaining(message)]);
});
