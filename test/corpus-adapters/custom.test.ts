import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { InvalidAdapter, loadAdapters } from "../../corpus-adapters/custom/load.js";
import { listing, outline, quotes, read, readAll } from "./reading.js";
import { zip } from "./samples/office.js";

const folder = mkdtempSync(join(tmpdir(), "dreamwiki-adapters-"));
afterAll(() => rmSync(folder, { recursive: true }));

let count = 0;
function moduleWith(exported: string): string[] {
  const path = join(folder, `${count++}.mjs`);
  writeFileSync(path, `export default ${exported};`);
  return [path];
}
const returning = (value: string): { adapters: string[] } => ({
  adapters: moduleWith(`{ name: "log", extensions: [".LOG"], capture: () => (${value}) }`),
});

it("finds the structure of returned Markdown, ahead of a built-in adapter and inside archives", async () => {
  const capture = await read("a.zip", zip({ "a.log": "" }), returning('"# Tides\\r\\n\\r\\nThe water rises."'));
  expect([capture.title, outline(capture), quotes(capture)]).toEqual(["Tides", ["1 Tides"], ["The water rises."]]);
});

it("keeps what the adapter states", async () => {
  const stated = { text: "The water rises.", title: "Tides", places: [{ line: 1, label: "entry 1" }] };
  expect(await read("a.log", "", returning(JSON.stringify(stated)))).toMatchObject(stated);
});

it("takes a changed module for another adapter", async () => {
  const [[first], [second]] = [
    await readAll("a.log", "", returning('"a"')),
    await readAll("a.log", "", returning('"b"')),
  ];
  expect(first?.adapter).not.toBe(second?.adapter);
});

it.each([
  ["undefined", "must return Markdown or an object with text"],
  ["{ text: 1 }", "(text: "],
  ['{ text: "a", headings: [{ line: 5, depth: 1, text: "A" }] }', "headings must be in line order and within"],
  ['Promise.reject(new Error("no header"))', "the log adapter failed: no header"],
])("skips the file when capture gives %s", async (value, reason) => {
  expect(await listing("a.log", "", returning(value))).toEqual([expect.stringContaining(reason)]);
});

it.each([
  ["42", "default export must be an object"],
  ['{ name: "a", extensions: ["log"], capture() {} }', "with their dots"],
  ['{ name: "a", extensions: [".log"] }', "capture must be a function"],
])("rejects a module that exports %s", async (exported, message) => {
  const loading = loadAdapters(moduleWith(exported));
  await expect(loading).rejects.toThrow(InvalidAdapter);
  await expect(loading).rejects.toThrow(message);
});
