import { expect, it } from "vitest";
import { capture, outline, quotes } from "./reading.js";

it.each([
  ["wrapped lines", "One\ntwo.\n\nThree.", ["One two.", "Three."]],
  ["front matter", "---\ntags: [a\n---\nText.", ["Text."]],
  ["unclosed front matter", "---\nText.", ["Text."]],
  ["rules around prose", "---\nSome text here.\n\n---\nMore.", ["Some text here.", "More."]],
  ["fences", "````md\n```\nNo.\n```\n````\nYes.\n\n    no()", ["Yes."]],
  ["lists", "- A\n  b\n    - C\n\n  D\n\n      no()\n\nE", ["item: A b", "item: C", "item: D", "E"]],
  ["a wrapped year", "It ended in\n1999. Then it began.", ["It ended in 1999. Then it began."]],
  ["tables", "Yes.\na | b\n--|--\n1 | 2\n\n| c |", ["Yes."]],
  ["callouts", "> [!NOTE]\n> A.\n\n::: tip Title\nB.\n:::\nC.", ["aside: A.", "aside: B.", "C."]],
  ["indented callouts", "!!! note\n\n    A.\n\nB.", ["aside: A.", "B."]],
  ["quoted fences", "> ```\n> no()\n> ```\n> A.", ["quote: A."]],
  ["HTML", '<div class="a">\n    A.\n</div>\n<!--\nNo.\n\n-->\n<script>\n\nno()\n</script>\nB.', ["A.", "B."]],
  ["MDX", 'import A from "./a"\n\n<A\n  b="c"\n/>\n\nimport duties apply.', ["import duties apply."]],
  ["navigation", "[![a](b.svg)](c)\n\n- [One](one.md)\n- [Two](two.md) is next.\n\n[d]: e.md", ["item: Two is next."]],
])("finds the prose among %s", async (_, markdown, expected) => {
  expect(quotes(await capture("a.md", markdown))).toEqual(expected);
});

it("reads headings", async () => {
  const markdown = "Tides\n=====\n## 1. The `<ebb>` *flag* {#ebb} ##\n### C# <sup>new</sup>\n#tag\n\nMoon\n---";
  expect(outline(await capture("a.md", markdown))).toEqual(["1 Tides", "2 1. The <ebb> flag", "3 C#", "2 Moon"]);
});

it.each([
  ["---\ntitle: 'It''s: high'\n---\n# Other", "It's: high"],
  ['---\ntitle: "Broken\n---\n# Tides', "Tides"],
  ['<h1 align="center">Tides</h1>', "Tides"],
  ["## Section", undefined],
])("finds the title of %j", async (markdown, title) => {
  expect((await capture("a.md", markdown)).title).toBe(title);
});

it("keeps links that could lead to a file, once each", async () => {
  const markdown =
    "[*A*](a%20b.md#c) [again](a%20b.md) [[Moon|luna]] [D][ref] `[no](no.md)` ![i](i) [w](https://x.org) [f](#f)\n\n[ref]: ../d.md";
  expect((await capture("a.md", markdown)).links).toEqual([
    { target: "a b.md", label: "A" },
    { target: "Moon", label: "luna" },
    { target: "../d.md", label: "D" },
  ]);
});

it("keeps at most 100 links", async () => {
  const markdown = Array.from({ length: 150 }, (_, index) => `[a](${index}.md)`).join(" ");
  expect((await capture("a.md", markdown)).links).toHaveLength(100);
});
