import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { type Capture, UnreadableFile } from "../../corpus-adapters/adapter.js";
import { ADAPTERS, adapterFor } from "../../corpus-adapters/registry.js";

const FRAGMENTS = [
  ..."/* */ // //! # -- ; % ! ``` --- === ::: > - 1. | :: <p> </p> <pre> <h1> </h1> <td> <li> <!-- --> { }".split(" "),
  ...[
    "\n",
    "\n",
    "\n\n",
    "\r\n",
    "  ",
    "\t",
    '"""',
    ".. note:: ",
    "@Tag",
    "#[a]",
    "[a](b.md)",
    "é",
    "潮汐表每日更新。",
  ],
  ...["\nclass Tide {", "\ndef tide():\n", "\nint tide(void)", "\npub fn tide", "\nimport a.b", "TIDE TABLES"],
  ...["The tide turns twice a day.", "\nThe tide turns twice a day.\n"],
];
const documents = fc
  .array(fc.constantFrom(...FRAGMENTS), { maxLength: 60, size: "max" })
  .map((parts) => parts.join(""));
const truncated = fc.tuple(documents, fc.nat(600)).map(([text, length]) => Buffer.from(text).subarray(0, length));
const inputs = fc.oneof(truncated, truncated, fc.uint8Array());

function expectConsistent({ text, headings, paragraphs, symbols, links }: Capture): void {
  expect(text.isWellFormed() && !text.includes("\r")).toBe(true);
  const lineCount = text.split("\n").length;
  const ascending = (lines: number[]): void => {
    expect([1, ...lines, lineCount]).toEqual([1, ...lines, lineCount].sort((a, b) => a - b));
  };
  ascending(paragraphs.flatMap(({ startLine, endLine }) => [startLine, endLine]));
  ascending(headings.map(({ line }) => line));
  ascending(symbols.map(({ line }) => line));
  for (const [index, { startLine, endLine }] of paragraphs.entries()) {
    expect(startLine).toBeGreaterThan(paragraphs[index - 1]?.endLine ?? 0);
    expect(headings.filter(({ line }) => line >= startLine && line <= endLine)).toEqual([]);
  }
  expect(new Set(links.map(({ target }) => target)).size).toBe(links.length);
}

describe.each(ADAPTERS)("the $name adapter", (adapter) => {
  it("is chosen for each of its endings, in any case", () => {
    for (const ending of adapter.extensions) {
      expect(adapterFor(`a.b${ending.toUpperCase()}`, new Uint8Array()).name).toBe(adapter.name);
    }
  });

  it("captures an empty file", async () => {
    expect(await adapter.capture(new Uint8Array())).toMatchObject({ text: "", title: undefined, paragraphs: [] });
  });

  it("refuses binary content", async () => {
    await expect(async () => adapter.capture(Uint8Array.of(1, 0, 0, 0, 2, 0, 0, 200))).rejects.toThrow(UnreadableFile);
  });

  it.skipIf(adapter.name === "html")("keeps the file's own lines", async () => {
    expect((await adapter.capture(Buffer.from("\ufeffone\r\n\r  two\n"))).text).toBe("one\n\n  two\n");
  });

  it("gives a consistent capture of any input that it accepts", async () => {
    const property = fc.asyncProperty(inputs, async (bytes) => {
      try {
        expectConsistent(await adapter.capture(bytes));
      } catch (error) {
        if (!(error instanceof UnreadableFile)) throw error;
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

it.each([
  ["guide.rst.txt", "", "rst"],
  ["app.min.js", "", "data"],
  ["src/Makefile", "", "hash-comments"],
  ["Dockerfile.dev", "", "hash-comments"],
  ["Dockerfile.md", "", "markdown"],
  ["CMakeLists.txt", "", "hash-comments"],
  ["deploy", "#!/usr/bin/env python3\n", "python"],
  ["deploy", "#!/bin/bash\n", "shell"],
  ["README", "Hello", "plain-text"],
  ["notes.unheard-of", "Hello", "plain-text"],
])("reads %s starting with %j as %s", (fileName, content, name) => {
  expect(adapterFor(fileName, Buffer.from(content)).name).toBe(name);
});
