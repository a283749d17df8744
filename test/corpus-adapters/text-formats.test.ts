import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { UnreadableFile } from "../../corpus-adapters/adapter.js";
import { ADAPTERS, adapterFor, TEXT_ADAPTERS } from "../../corpus-adapters/registry.js";
import { expectConsistent } from "./reading.js";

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

it.each(ADAPTERS)("chooses the $name adapter for each of its endings, in any case", ({ name, extensions }) => {
  for (const ending of extensions) expect(adapterFor(`a.b${ending.toUpperCase()}`, new Uint8Array()).name).toBe(name);
});

describe.each(TEXT_ADAPTERS)("the $name adapter", (adapter) => {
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
