import { hash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

/** Regular files, by their path from `root`. */
export function* filesUnder(root: string, folder = ""): Generator<string> {
  for (const entry of fs.readdirSync(path.join(root, folder), { withFileTypes: true })) {
    const id = folder === "" ? entry.name : `${folder}/${entry.name}`;
    if (entry.isDirectory()) yield* filesUnder(root, id);
    else if (entry.isFile()) yield id;
  }
}

/** The floor for a refresh: list every file and `stat` it. */
export function walk(root: string): { files: number; bytes: number } {
  const totals = { files: 0, bytes: 0 };
  for (const id of filesUnder(root)) {
    totals.files++;
    totals.bytes += fs.statSync(`${root}/${id}`).size;
  }
  return totals;
}

/** One file in `oneIn`, as hard links, so that the benchmark can change files without touching the originals. */
export function linkSample(corpus: string, copy: string, oneIn: number): void {
  for (const id of filesUnder(corpus)) {
    if (!isChosen(id, oneIn, "sample")) continue;
    fs.mkdirSync(path.dirname(path.join(copy, id)), { recursive: true });
    fs.linkSync(path.join(corpus, id), path.join(copy, id));
  }
}

/**
 * Changes one file in a hundred, and another `night` picks others. Of ten, one is deleted, one gets a sibling, and the
 * rest gain a line at the top, which moves every line that a page cites.
 */
export function changeSomeFiles(copy: string, night: number): void {
  for (const id of [...filesUnder(copy)].filter((it) => isChosen(it, 100, `night ${night}`))) {
    const file = path.join(copy, id);
    if (isChosen(id, 10, "deleted")) fs.rmSync(file);
    else if (isChosen(id, 9, "added")) revise(file, night, path.join(file, `../${night}-${path.basename(id)}`));
    else revise(file, night);
  }
}

export function revise(file: string, night: number, target = file): void {
  const bytes = fs.readFileSync(file);
  if (bytes.includes(0)) return;
  // The file is a link to the original, which must stay as it is.
  fs.rmSync(target, { force: true });
  fs.writeFileSync(target, Buffer.concat([Buffer.from("\n"), bytes, Buffer.from(`\nRevised on night ${night}.\n`)]));
}

function isChosen(id: string, oneIn: number, salt: string): boolean {
  return Number.parseInt(hash("sha256", salt + id).slice(0, 8), 16) % oneIn === 0;
}
