import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll } from "vitest";

const scratchRoot = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "dreamwiki-test-")));
afterAll(() => fs.rmSync(scratchRoot, { recursive: true, force: true }));

export type Files = Record<string, string | Uint8Array>;

/** A new folder, removed when the test file ends. */
export function folderWith(files: Files = {}) {
  const folder = path.join(fs.mkdtempSync(path.join(scratchRoot, "case-")), "handbook");
  fs.mkdirSync(folder);
  writeFiles(folder, files);
  return folder;
}

/** A path at which nothing exists yet. */
export function freshPath() {
  return path.join(folderWith(), "wiki");
}

export function writeFiles(folder: string, files: Files) {
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    fs.writeFileSync(path.join(folder, file), content);
  }
}

/** Every file under `folder` but those of the store, by relative path. */
export function visibleFiles(folder: string) {
  const files = fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  return Object.fromEntries(
    files
      .filter((file) => !file.startsWith(".dreamwiki") && fs.statSync(path.join(folder, file)).isFile())
      .map((file) => [file, fs.readFileSync(path.join(folder, file), "utf8")]),
  );
}
