import path from "node:path";
import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { readChecks, readQuestions } from "../../pipeline/evaluation/questions.js";
import { folderWith, writeFiles } from "../support/files.js";

const folder = folderWith();
function saved(content: string | Uint8Array) {
  writeFiles(folder, { questions: content });
  return path.join(folder, "questions");
}

const WANTED = [
  { question: "Who pays, and when?", gold: ["billing/payout.md", "Smith, J.md"], answer: "the café" },
  { question: "What is the fee?", gold: ["fees"], answer: "15" },
];
const CSV =
  'question,gold,answer\n"Who pays, and when?","billing/payout.md, Smith, J.md",the café\nWhat is the fee?,fees,15\n';
const TSV =
  "Question\tSources\tExpected answer\nWho pays, and when?\tbilling\\payout.md; Smith, J.md\tthe café\nWhat is the fee?\t./fees\t15";

test.each([
  ["JSON Lines", WANTED.map((it) => JSON.stringify(it)).join("\n\n"), [1, 3]],
  [
    "JSON Lines with capitals",
    `${JSON.stringify(WANTED[0])}\n{"Question": "What is the fee?", "Gold": "fees", "ANSWER": 15}`,
    [1, 2],
  ],
  ["a JSON array", JSON.stringify(WANTED, undefined, 2), [2, 10]],
  ["CSV", CSV, [2, 3]],
  ["CSV with a byte order mark and CRLF", `\ufeff${CSV.replaceAll("\n", "\r\n")}`, [2, 3]],
  ["CSV under a title, with empty rows", `Our questions,,\n,,\n${CSV.replace("\nWhat", "\n,,\n\nWhat")}`, [4, 7]],
  ["CSV with a delimiter after each row", CSV.replace(/(?<=é|5)\n/g, ",\n"), [2, 3]],
  ["tabs in UTF-16", iconv.encode(TSV, "utf-16le", { addBOM: true }), [2, 3]],
  [
    "semicolons, other columns and a cell of two lines",
    'sep=;\nId;Answer;Gold;Source;Question\n1;the café;"billing/payout.md\nSmith, J.md";Ann;Who pays, and when?\n2;15;fees;Bo;What is the fee?',
    [3, 5],
  ],
  [
    "a column for each gold source",
    "question|gold 1|gold 2|answer\nWho pays, and when?|billing/payout.md|Smith, J.md|the café\nWhat is the fee?|fees||15",
    [2, 3],
  ],
])("reads %s", (_, content, lines) => {
  expect(readQuestions(saved(content))).toMatchObject(WANTED.map((it, at) => ({ ...it, line: lines[at] })));
});

test.each([
  ['{"question": "a", "answer": "b"}\n{oops', "line 2 is not JSON"],
  ['[\n{"question": "a", "answer": "b"}\n{"question": "c"}]', "line 3 is not JSON"],
  ['{"question": "a", "golds": ["b"]}', 'line 1: it needs "gold" sources or an "answer"'],
  ['{"question": " ", "answer": "b"}', "line 1: question: it is empty"],
  ['{"question": "a", "gold": [{"path": "b"}]}', "line 1: gold: it must be text, or a list of texts"],
  [JSON.stringify({ question: '"a" "b" "c" "d" "e" "f" "g" "h" "i" "j"', answer: "b" }), "line 1: the query quotes"],
  ["question,gold\na,b\n,c", "line 3: question: it is empty"],
  ["question,gold,answer\na,b,c\nWho, and when?,d,", "line 3 has more cells than the header"],
  ['question,gold\na,b\n"c,d\ne,f', "line 3 has a double quote that is not closed"],
  ["\nWho pays?\nWhen?", "line 2 is not JSON, and no header follows"],
  ["question,gold\n", "holds no questions"],
  ["[]", "holds no questions"],
])("refuses %j", (content, message) => {
  expect(() => readQuestions(saved(content))).toThrow(message);
});

test("a table of checks may mix facts and questions", () => {
  expect(readChecks(saved("fact,question,source\nIt is red,,a.md\n,Is it big?,b.md"))).toEqual([
    { line: 2, question: undefined, expected: "It is red", sources: ["a.md"] },
    { line: 3, question: "Is it big?", expected: undefined, sources: ["b.md"] },
  ]);
});

test("whatever a spreadsheet quotes comes back, on the line where its row starts", () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab ,;|\t"\n'), maxLength: 12 }).map((inner) => `x${inner}x`);
  const table = fc.array(fc.record({ question: cell, answer: cell }), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(table, fc.constantFrom(",", ";", "\t"), (rows, delimiter) => {
      const quoted = (text: string) => `"${text.replaceAll('"', '""')}"`;
      const lines = [["question", "answer"], ...rows.map(({ question, answer }) => [question, answer].map(quoted))].map(
        (cells) => cells.join(delimiter),
      );
      const lineOf = (row: number) =>
        lines
          .slice(0, row + 1)
          .join("\n")
          .split("\n").length + 1;
      expect(readQuestions(saved(lines.join("\n")))).toMatchObject(
        rows.map((row, at) => ({ ...row, line: lineOf(at) })),
      );
    }),
    { seed: 19, numRuns: 100 },
  );
});
