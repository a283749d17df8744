import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LinkResolver } from "../../graph/link-resolver.js";
import type { IndexEntry } from "../../search/index/index-entry.js";
import { PassageIndex } from "../../search/index/passage-index.js";
import { contentHash } from "../../wiki/content-hash.js";
import { compress, decompress } from "../../wiki/store/compression.js";
import { WordScanner } from "../../wiki/text/word-scanner.js";
import { freshPath } from "../support/files.js";
import { built } from "../support/wikis.js";

const entry = (name: string, bodies: string[]): IndexEntry => ({
  hash: contentHash(name),
  rows: bodies.map((body) => ["", "", body]),
});

test("a common term is estimated and a rare one counted, in any order of adding, and a purge leaves no trace in the sample", () => {
  const entries = Array.from({ length: 300 }, (_, n) =>
    entry(`document ${n}`, Array(101).fill(`tide ${n % 2 ? "ferry " : ""}${n === 7 ? "walrus " : ""}`)),
  );
  const secret = entry("secret", Array(256).fill("swordfish "));
  const counts = [entries, entries.toReversed()].map((ordered) => {
    const file = freshPath();
    const index = new PassageIndex(file);
    index.add([secret, ...ordered], 1);
    const found = ["ferry", "walrus", "absent"].map((term) => index.frequency(term));
    index.keepOnly(new Set(entries.map(({ hash }) => hash)));
    index.compact();
    index.close();
    expect(fs.readFileSync(file).includes("swordfish")).toBe(false);
    return found;
  });
  expect(counts[0]).toEqual(counts[1]);
  expect(counts[0].slice(1)).toEqual([101, 0]);
  expect(Math.abs(counts[0][0] / (150 * 101) - 1)).toBeLessThan(0.2);
});

test("a word of the path tells apart passages that say the same", async () => {
  const { wiki } = await built({
    "kiln/setup.txt": "Turn the dial to start the heater slowly.",
    "sauna/setup.txt": "Turn the dial to start the heater gently.",
  });
  for (const place of ["kiln", "sauna"])
    expect(wiki.search(`start the ${place} heater`, { mode: "search" }).passages[0].source).toBe(`${place}/setup.txt`);
});

test("the scanner gives what splitting by a pattern gives, whatever it has remembered", () => {
  const analyse = (run: string) => `${run.toUpperCase()} `;
  const scanner = new WordScanner(analyse);
  const text = fc.string({ unit: fc.constantFrom(..."ab1é字 _\n"), maxLength: 200, size: "max" });
  fc.assert(
    fc.property(text, fc.constantFrom(1, 1, 900), (written, times) => {
      const runs = written.repeat(times).match(/[ab1é字]+/g) ?? [];
      expect(scanner.scan(written.repeat(times))).toBe(runs.map(analyse).join(""));
    }),
    { seed: 7 },
  );
});

test("a relative link leads where joining the paths does, unless that is its own source", () => {
  const ids = ["x.md", "a/x.md", "a/b/x.md", "b/x.md", "a/b/a/x.md"];
  const resolver = new LinkResolver(ids);
  fc.assert(
    fc.property(
      fc.constantFrom(...ids),
      fc.constantFrom(".", ".."),
      fc.array(fc.constantFrom("a", "b", "..", "."), { maxLength: 3 }),
      (from, first, steps) => {
        const target = [first, ...steps, "x.md"].join("/");
        const joined = path.posix.join(from, "..", target);
        expect(resolver.resolve(from, target)).toBe(ids.find((id) => id === joined && id !== from));
      },
    ),
    { seed: 7, numRuns: 300 },
  );
});

test("text of any length comes back from compression", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), fc.nat(400), (text, times) => {
      expect(decompress(compress(text.repeat(times)))).toBe(text.repeat(times));
    }),
    { seed: 7 },
  );
});
