import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, it } from "vitest";
import { type Scan, type ScanOptions, scanCorpus } from "../../corpus-adapters/scan.js";

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "dreamwiki-scan-"));
});
afterEach(() => rmSync(folder, { recursive: true }));

function write(paths: string[], content = ""): void {
  for (const path of paths) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

function scan(root = "", options: Partial<ScanOptions> = {}, name?: string): Scan {
  const defaults = { include: [], exclude: [], wikiFolder: join(folder, "wiki") };
  return scanCorpus([{ name, path: join(folder, root) }], { ...defaults, ...options });
}

function ids({ files }: Scan): string[] {
  return files.map(({ id }) => id);
}

it("lists files in code-unit order, outside the wiki and version control", () => {
  write(["a/b.md", "a.md", "Z.md", ".hg/x", "a/.dreamwiki/x", "wiki/index.md"], "four");
  expect(ids(scan())).toEqual(["Z.md", "a.md", "a/b.md"]);
  expect(scan().files[0]).toMatchObject({ path: join(folder, "Z.md"), size: 4 });
});

it("names the files of named and single-file roots", () => {
  write(["docs/api/a.md", "docs/b.md"]);
  expect(ids(scan("docs/b.md"))).toEqual(["b.md"]);
  expect(ids(scan("docs/b.md", {}, "one"))).toEqual(["one/b.md"]);
  expect(ids(scan("docs", { include: ["api/*.md"] }, "one"))).toEqual(["one/api/a.md"]);
  expect(ids(scan("docs", { exclude: ["one/api"] }, "one"))).toEqual(["one/b.md"]);
});

it.each([
  [["*.md"], [".a.md", "docs/b.md", "old (1)/docs/d.md"]],
  [["docs"], ["docs/b.md", "docs/c.txt", "old (1)/docs/d.md", "src/docs"]],
  [["docs/"], ["docs/b.md", "docs/c.txt", "old (1)/docs/d.md"]],
  [["./docs"], ["docs/b.md", "docs/c.txt"]],
  [["docs/*.{md,txt}", "!c.txt"], ["docs/b.md"]],
  [["old (1)/**"], ["old (1)/docs/d.md"]],
])("includes and excludes by %j", (globs, matching) => {
  const all = [".a.md", "docs/b.md", "docs/c.txt", "old (1)/docs/d.md", "src/docs"];
  write(all);
  expect(ids(scan("", { include: globs }))).toEqual(matching);
  expect(ids(scan("", { exclude: globs }))).toEqual(all.filter((id) => !matching.includes(id)));
});

it("honours ignore files only inside a work tree", () => {
  write([".gitignore", "repo/.gitignore"], ".gitignore\n*.log\nout/");
  write(["repo/.git/info/exclude"], "secret");
  write(["repo/keep/.gitignore"], "!*.log\n!out/");
  write(["a.log", "repo/b.log", "repo/secret", "repo/out/c", "repo/out/d", "repo/keep/e.log", "repo/keep/out/f"]);
  expect(ids(scan())).toEqual([".gitignore", "a.log", "repo/keep/e.log", "repo/keep/out/f"]);
  expect(scan().ignored).toBe(5);
});

it("inherits rules from above the root, unless they ignore the root", () => {
  write([".gitignore"], "*.log\nout/\ndata/*");
  write([".git/HEAD", "docs/a.md", "docs/b.log", "out/deep/c.md", "data/d.md"]);
  expect(["docs", "out/deep", "data"].map((root) => ids(scan(root)))).toEqual([["a.md"], ["c.md"], ["d.md"]]);
});

it.skipIf(process.platform === "win32")("follows only links to files of the corpus, and opens no pipe", () => {
  write(["root/a.md", "root/.git/HEAD", "root/wiki/page.md", "outside.md"]);
  const links = { alias: "a.md", cycle: ".", broken: "none", self: "self", out: "../outside.md", page: "wiki/page.md" };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, "root", name));
  symlinkSync("root/wiki", join(folder, "wiki"));
  execFileSync("mkfifo", [join(folder, "root/.gitignore")]);

  const result = scan("root");
  expect([ids(result), result.ignored]).toEqual([["a.md", "alias"], 1]);
  expect(result.skipped).toEqual([
    { path: ".gitignore", reason: "named pipe" },
    { path: "broken", reason: "broken symbolic link" },
    { path: "out", reason: "symbolic link out of the corpus" },
    { path: "page", reason: "symbolic link into the wiki folder" },
    { path: "self", reason: "broken symbolic link" },
  ]);
});

it.skipIf(!process.getuid?.())("reports a folder that it may not read", () => {
  write(["locked/a.md"]);
  chmodSync(join(folder, "locked"), 0);
  const { skipped } = scan();
  chmodSync(join(folder, "locked"), 0o700);
  expect(skipped).toEqual([{ path: "locked", reason: "permission denied" }]);
});
