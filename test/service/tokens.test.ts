import fs from "node:fs";
import path from "node:path";
import { Command } from "commander";
import fc from "fast-check";
import { expect, test } from "vitest";
import { NAME } from "../../app/access/names.js";
import { TokenFolder } from "../../app/access/token-folder.js";
import { addServeCommand } from "../../app/cli/commands/serve.js";
import { addTokenCommand } from "../../app/cli/commands/token.js";
import { folderWith, freshPath } from "../support/files.js";

const READS = { read: ["support"], write: [], metrics: false };

function tokenFolder() {
  const folder = freshPath();
  const tokens = new TokenFolder(folder);
  const errors: string[] = [];
  return { folder, tokens, errors, access: tokens.access(({ message }) => errors.push(message)) };
}

test("a token of any name is good until it is revoked, and no text that differs from it is", () => {
  const { tokens, access, errors } = tokenFolder();
  const edit = fc.record({ at: fc.nat(), removed: fc.nat(2), inserted: fc.string({ unit: "binary", maxLength: 3 }) });
  fc.assert(
    fc.property(fc.stringMatching(NAME), fc.array(edit, { minLength: 20, maxLength: 20 }), (name, edits) => {
      const token = tokens.add(name, READS);
      expect(access(token)?.name).toBe(name);
      for (const { at, removed, inserted } of edits) {
        const other = [...token].toSpliced(at % token.length, removed, inserted).join("");
        expect(access(other) !== undefined).toBe(other === token);
      }
      tokens.revoke(name);
      expect(access(token)).toBeUndefined();
    }),
    { seed: 19, numRuns: 20 },
  );
  expect(errors).toEqual([]);
});

test("a name that is given again gets a new token, and the old one stays revoked", () => {
  const { tokens, access } = tokenFolder();
  const first = tokens.add("bot", READS);
  expect(() => tokens.add("bot", READS)).toThrow("already");
  tokens.revoke("bot");
  const second = tokens.add("bot", READS);
  expect([access(first), access(second)?.name]).toEqual([undefined, "bot"]);
});

test("a damaged file refuses its own token alone, and a folder that has gone refuses all", () => {
  const { folder, tokens, access, errors } = tokenFolder();
  const [damaged, other] = ["damaged", "other"].map((name) => tokens.add(name, READS));
  fs.writeFileSync(path.join(folder, "damaged.json"), "{");
  expect([access(damaged), access(other)?.name]).toEqual([undefined, "other"]);
  expect(errors).toEqual([expect.stringContaining("damaged.json is damaged")]);
  fs.rmSync(folder, { recursive: true });
  expect([access(other), access(undefined)]).toEqual([undefined, undefined]);
});

test("a token's name is never a path", () => {
  const { folder, tokens, access } = tokenFolder();
  tokens.add("bot", READS);
  fs.writeFileSync(path.join(folder, "../outside.json"), "{");
  const failing = tokens.access((error) => expect.unreachable(error.message));
  expect([access, failing].map((it) => it(`dreamwiki_../outside_${"0".repeat(64)}`))).toEqual([undefined, undefined]);
  expect(() => tokens.revoke("../outside")).toThrow("no token is called");
});

const TOKENS = folderWith({ "file.txt": "" });

test.each([
  [`token add bot --tokens ${TOKENS}`, "say what the token allows"],
  [`token add ../bot --read a --tokens ${TOKENS}`, '"../bot" is not a name'],
  [`token add bot --read a,b --tokens ${TOKENS}`, '"a,b" is not a name'],
  [`token add bot --read wikis/a --tokens ${TOKENS}`, '"wikis/a" is not a name'],
  [`token add bot --read a --tokens ${TOKENS}/file.txt`, "not a folder of tokens"],
  ["token add bot --read a --tokens=", "give the folder of tokens"],
  [`token revoke bot --tokens ${TOKENS}`, "no token is called bot"],
  ["serve wikis/a", "as NAME=DIR"],
  ["serve a=", "as NAME=DIR"],
  ["serve a/b=wiki", "cannot name a wiki"],
  ["serve a=one a=two", "two wikis are called a"],
  ["serve a=one --wiki two", "not both"],
  [`serve a=one --tokens ${TOKENS} --token secret`, "give only one"],
  [`serve a=one --tokens ${TOKENS}/absent`, "not a folder of tokens"],
  ["serve a=one --tokens=", "give the folder of tokens"],
  [`serve --wiki café --tokens ${TOKENS}`, "serve it as NAME=DIR"],
])("bad usage %# is refused", async (typed, message) => {
  const program = new Command().exitOverride().configureOutput({ outputError() {} });
  addServeCommand(program);
  addTokenCommand(program);
  await expect(program.parseAsync(typed.split(" "), { from: "user" })).rejects.toThrow(message);
});
