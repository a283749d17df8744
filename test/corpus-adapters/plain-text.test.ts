import { expect, it } from "vitest";
import { capture, outline, quotes } from "./reading.js";

const LONG = "The ferry waits for the tide. ".repeat(5).trim();

it.each([
  [
    "wrapped lines",
    "The ferry waits\nfor the tide.\n\nIt sails at noon.",
    ["The ferry waits for the tide.", "It sails at noon."],
  ],
  ["unwrapped lines", `${LONG}\n${LONG}`, [LONG, LONG]],
  ["chat turns", "Ana: is the ferry late\nbo: it left at noon", ["Ana: is the ferry late", "bo: it left at noon"]],
  [
    "lists",
    "Bring these along:\n- a warm coat\n- a paper map",
    ["Bring these along:", "item: a warm coat", "item: a paper map"],
  ],
  ["tables", "port     boat     day\nnorth    heron    monday", []],
  ["code", "if (tide is high) {\n  sail(the, boat);\n}", []],
  ["defined terms", "--late::\n\tWait for the tide.", ["Wait for the tide."]],
  ["logs", "2020-01-02 03:04:05 the ferry left the port", []],
  ["footers", "Harbour Board Annual Report, Page Two", []],
])("finds the prose among %s", async (_, text, expected) => {
  expect(quotes(await capture("a.txt", text))).toEqual(expected);
});

it("reads headings, but not list items or a table of contents", async () => {
  const text = "Ferries\n=======\n\n1. Fares 3\n\nGENERAL TERMS\n\n12.3 Governing Law.\n\n2. Buy a ticket\n";
  expect(outline(await capture("a.txt", text))).toEqual(["1 Ferries", "1 GENERAL TERMS", "2 12.3 Governing Law"]);
});

it.each([
  [`Ferry timetable\n\n${LONG}`, "Ferry timetable"],
  [`Exhibit 4\n\nMOORING AGREEMENT\n\n${LONG}`, "MOORING AGREEMENT"],
  [`Dear Ana,\n\n${LONG}`, undefined],
  [`1. Scope\n\n${LONG}`, undefined],
  [`HARBOUR BOARD\n\nNORTH QUAY\n\nMOORING AGREEMENT\n\n${LONG}`, undefined],
  ["The ferry waits\nfor the tide.", undefined],
])("finds the title of %j", async (text, title) => {
  expect((await capture("a.txt", text)).title).toBe(title);
});

it.each(["a.json", "a.yaml", "a.csv", "a.svg", "a.min.js"])("quotes nothing from %s", async (fileName) => {
  expect(await capture(fileName, LONG)).toMatchObject({ text: LONG, paragraphs: [] });
});
