import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import * as library from "../app/index.js";
import { PROJECT } from "./support/wikis.js";

/** Each folder may import only those after it. */
const LAYERS = ["app", "pipeline", "agents", "search", "graph", "wiki", "corpus-adapters", "coordination-log"];

const imports = LAYERS.flatMap((layer) =>
  fs
    .readdirSync(path.join(PROJECT, layer), { recursive: true, encoding: "utf8" })
    .filter((file) => /\.tsx?$/.test(file))
    .flatMap((file) => {
      const from = path.join(layer, file);
      const specifiers = fs.readFileSync(path.join(PROJECT, from), "utf8").matchAll(/(?:from |import\(?\s?)"([^"]+)"/g);
      return Array.from(specifiers, ([, to]) => ({
        from,
        to: to.startsWith(".") ? path.join(from, "..", to) : to,
        isOwn: to.startsWith("."),
      }));
    }),
);

test("a folder imports only the folders below it", () => {
  const rank = (file: string) => LAYERS.indexOf(file.split(path.sep)[0]);
  const own = imports.filter(({ isOwn }) => isOwn);
  expect(own.length).toBeGreaterThan(100);
  expect(own.filter(({ from, to }) => rank(to) < rank(from))).toEqual([]);
});

test("the SQLite driver stays inside one file", () => {
  const users = imports.filter(({ from, to }) => to === "@photostructure/sqlite" && !from.endsWith("run-lock.ts"));
  expect(users.map(({ from }) => from)).toEqual([path.join("wiki", "store", "sqlite.ts")]);
});

test("the library exports little, on purpose", () => {
  expect(Object.keys(library).sort()).toEqual([
    "DreamwikiError",
    "anthropicTools",
    "asked",
    "build",
    "memoryHandlers",
    "note",
    "openWiki",
    "refresh",
  ]);
});
