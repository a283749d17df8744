import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { OpenWiki } from "../../app/wiki.js";
import { folderWith, freshPath, writeFiles } from "../support/files.js";
import { quickBuild, reading } from "../support/nights.js";

const PATHS = ["a/x.md", "b/x.md", "a/y.md", "b/y/index.md", "a/y.txt", "Node.js.md", "b/a/x.md"];
const LINKS = ["[l](x.md)", "[l](../b/y/)", "[l](a/x.md)", "[l](y)", "[[X]]", "[[Node.js]]", "[[Other Name]]"];
const note = fc
  .record({ links: fc.subarray(LINKS), hasAlias: fc.boolean() })
  .map(({ links, hasAlias }) => `${hasAlias ? "---\naliases: [other name]\n---\n" : ""}See ${links.join(" and ")}.\n`);
const edit = fc.tuple(fc.constantFrom(...PATHS), fc.option(note, { freq: 3 }));

const edgesOf = (folder: string) =>
  reading(folder, (wiki) => {
    const { graph } = (wiki as OpenWiki).contents();
    return [...wiki.sources()].map((id) => [id, graph.edgesFrom(id), graph.linksTo(id)]);
  });

test("a graph that is updated from each night's changes has the edges of one that is made afresh", async () => {
  const nights = fc.array(fc.array(edit, { minLength: 1, maxLength: 3 }), { minLength: 5, maxLength: 5 });
  const property = fc.asyncProperty(nights, async (all) => {
    const corpus = folderWith(Object.fromEntries(LINKS.map((link, at) => [`a/fixed-${at}.md`, `See ${link}.\n`])));
    const [nightly, fresh] = [freshPath(), freshPath()];
    for (const edits of all) {
      for (const [file, text] of edits) {
        if (text === null) fs.rmSync(`${corpus}/${file}`, { force: true });
        else writeFiles(corpus, { [file]: text });
      }
      await quickBuild({ corpus, wiki: nightly });
    }
    await quickBuild({ corpus, wiki: fresh });
    expect(await edgesOf(nightly)).toEqual(await edgesOf(fresh));
  });
  await fc.assert(property, { seed: 20, numRuns: 12 });
});
