import { expect, it } from "vitest";
import { capture, outline, quotes } from "./reading.js";

const YES = "The tide is high.";
const NO = "This is not quoted.";
const DESIGN = `${YES} `.repeat(16).trim();

it.each([
  [
    "a.c",
    `// SPDX-License-Identifier: MIT\n/*\n * ${YES}\n * Copyright 2020 Ana\n *\n * This is free software for all.\n */`,
    [YES],
  ],
  [
    "a.c",
    `int a;\n\n/* ${NO} */\n\n/* ${DESIGN} */\n\n/* ${DESIGN} */\nstatic int b(void) {\n\t/* ${DESIGN} */\n}`,
    [DESIGN],
  ],
  [
    "a.c",
    `int a;\n/**\n * ${YES}\n * @port: ${NO}\n *\n *     ${NO}\n *\n * +--- the big box ---+\n */\nint tide(int port);`,
    [YES],
  ],
  [
    "A.java",
    `import a.B;\n/**\n * ${YES}\n * <p>${YES}\n * <pre>\n * ${NO}\n * </pre>\n * @author ${NO}\n */\nclass A {}`,
    [YES, YES],
  ],
  ["a.rs", `//! ${YES}\n//! \`\`\`\n//! ${NO}\n//! \`\`\`\n/// ${YES}\npub fn tide() {}`, [YES, YES]],
  ["a.go", `//go:build linux and not windows\n\n// ${YES}\n//\n//\t${NO}\npackage sea`, [YES]],
  [
    "a.py",
    `#!/bin/python\n"""${YES}"""\ndef tide(\n  a,\n):\n    """${YES}\n\n    Args:\n        a: ${NO}\n    """`,
    [YES, YES],
  ],
  ["a.sql", `-- ${YES}\n-- * ${YES}\nselect 1;\n-- ${NO}`, [YES, `item: ${YES}`]],
])("quotes the explanations in %s: %j", async (fileName, source, expected) => {
  expect(quotes(await capture(fileName, source))).toEqual(expected);
});

it("reads headings in comments", async () => {
  expect(outline(await capture("a.c", `/*\n * Tides\n * =====\n * ${YES}\n *\n * ## Ebb\n */`))).toEqual([
    "1 Tides",
    "2 Ebb",
  ]);
});

it.each([
  [
    "a.c",
    `struct sea;\n/* ${YES} */\n\nint\ntide (void)\nstatic int ebb(void)\nstruct port {`,
    ["function tide 4 2", "type port 7 7"],
  ],
  ["a.h", "typedef struct {\n  int a;\n} port_t;\nEXPORT(tide);", ["type port_t 1 1"]],
  [
    "A.java",
    `package sea;\n/** ${YES} */\n@Tag(a = {\n  "b"})\npublic final class Tide {\n  class Inner {}`,
    ["type Tide 5 2"],
  ],
  [
    "a.go",
    `// ${YES}\npackage sea\nfunc Tide() {}\nfunc ebb() {}\nfunc (s Sea) Rise() {}`,
    ["module sea 2 1", "function Tide 3 3"],
  ],
  ["a.go", "// Copyright 2020 Ana and her friends.\npackage sea", []],
  ["a.rs", `use a;\n/// ${YES}\n#[derive(Clone)]\npub struct Tide;\nfn ebb() {}`, ["type Tide 4 2"]],
  ["a.rs", `//! ${YES}\npub struct Tide;`, ["type Tide 2 2"]],
  [
    "a.ts",
    "export const tide = async () => 1;\nexport const A = 1;\nexport interface Sea {}",
    ["function tide 1 1", "type Sea 3 3"],
  ],
  [
    "a.py",
    `A = """\ndef no():\n"""\nclass Sea: pass\ndef tide():\n    """${YES}"""\ndef _ebb(): pass`,
    ["type Sea 4 4", "function tide 5 6"],
  ],
  ["a.sh", `set -e\n# ${YES}\ntide() {\n}`, ["function tide 3 2"]],
])("finds the symbols of %s: %j", async (fileName, source, expected) => {
  const { symbols } = await capture(fileName, source);
  expect(symbols.map(({ kind, name, line, commentLine }) => `${kind} ${name} ${line} ${commentLine}`)).toEqual(
    expected,
  );
});

it("prefers types when there are too many symbols", async () => {
  const functions = Array.from({ length: 70 }, (_, index) => `func F${index}() {}\n`).join("");
  const { symbols } = await capture("a.go", `${functions}type Sea int`);
  expect([symbols.length, symbols.at(-1)?.name]).toEqual([60, "Sea"]);
});

it.each([
  ["a.c", '#include <sea/tide.h>\n# include "ebb.h"', ["sea/tide.h", "ebb.h"]],
  ["A.java", "import sea.Tide;\nimport static sea.Moon.pull;", ["sea/Tide", "sea/Moon"]],
  ["a.go", 'import (\n\t"sea/tide"\n\tm "moon"\n)', ["sea/tide", "moon"]],
  ["a.rs", "mod ebb;\nuse crate::sea::Tide;", ["./ebb", "sea"]],
  ["a.ts", 'import {\n  a,\n} from "./a.js";\nimport "node:fs";\nconst b = require("../b");', ["./a.js", "../b"]],
  ["a.py", "from .a.b import c\nfrom .. import d\nimport e.f as g, h", ["./a/b", "../d", "e/f", "h"]],
])("finds the imports of %s", async (fileName, source, expected) => {
  expect((await capture(fileName, source)).links.map(({ target }) => target)).toEqual(expected);
});
