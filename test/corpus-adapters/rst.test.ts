import { expect, it } from "vitest";
import { capture, outline, quotes } from "./reading.js";

const YES = "The tide is high.";
const NO = "This is not prose.";

it.each([
  ["literal blocks", `Run it like so::\n\n  ${NO}\n\n${YES}`, ["Run it like so:", YES]],
  ["comments and directives", `.. ${NO}\n   ${NO}\n\n.. code:: c\n\n   ${NO}\n\n${YES}`, [YES]],
  [
    "callouts",
    `.. note:: ${YES}\n\n.. warning::\n   :class: a\n\n   ${YES}\n\n${YES}`,
    [`aside: ${YES}`, `aside: ${YES}`, YES],
  ],
  ["fields", `:Author: ${NO}\n   ${NO}\n\n${YES}`, [YES]],
  ["tables", `== ==\na  b\n== ==\n${NO}\n\n${NO}\n== ==\n\n+---+\n| ${NO}\n\n${YES}`, [YES]],
  ["lists", `* The tide\n  is high.\n* ${YES}`, [`item: ${YES}`, `item: ${YES}`]],
  ["definitions", `flood\n   ${YES}`, [YES]],
])("finds the prose among %s", async (_, rst, expected) => {
  expect(quotes(await capture("a.rst", rst))).toEqual(expected);
});

it("gives headings their depths in order of appearance", async () => {
  const document = await capture("a.rst", "=======\n``sea``\n=======\n\nEbb\n===\n\nLow\n---\n\nFlood\n=====\n");
  expect(outline(document)).toEqual(["1 sea", "2 Ebb", "3 Low", "2 Flood"]);
  expect(document.title).toBe("sea");
});

it("finds links to documents", async () => {
  const rst = ".. toctree::\n   :glob:\n\n   ebb\n   Flood <sea/flood>\n   more/*\n\nSee :doc:`the moon </moon>`.";
  expect((await capture("a.rst", rst)).links).toEqual([
    { target: "ebb", label: "" },
    { target: "sea/flood", label: "Flood" },
    { target: "/moon", label: "the moon" },
  ]);
});
