import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { afterAll } from "vitest";
import { type BuildOptions, openWiki, type Wiki } from "../../app/index.js";
import { ThreadExecutor } from "../../pipeline/executors/thread-executor.js";
import { HANDBOOK } from "./corpora.js";
import { type Files, folderWith, freshPath, writeFiles } from "./files.js";
import { BIN, buildWith, PROJECT } from "./wikis.js";

/** Starting a thread takes longer than a small build, so the builds of a test file share one. */
const thread = new ThreadExecutor(1);
afterAll(() => thread.close());
const shared = { capacity: thread.capacity, run: thread.run.bind(thread), close: async () => {} };

export const quickBuild = (options: BuildOptions) => buildWith(shared, options);

export async function reading<Result>(folder: string, read: (wiki: Wiki) => Result, version?: number) {
  const wiki = openWiki(folder, { version, recordsUse: false });
  try {
    return await read(wiki);
  } finally {
    await wiki.close();
  }
}

export function copyOf(folder: string) {
  const copy = freshPath();
  fs.cpSync(folder, copy, { recursive: true });
  return copy;
}

/** A built wiki, and a way to change its corpus and bring it level. `null` deletes a file. */
export async function nightly(files: Files = HANDBOOK, first: Partial<BuildOptions> = {}) {
  const corpus = folderWith(files);
  const folder = freshPath();
  const change = (changes: Record<string, string | null>) => {
    for (const [file, content] of Object.entries(changes)) {
      if (content === null) fs.rmSync(path.join(corpus, file), { recursive: true });
      else writeFiles(corpus, { [file]: content });
    }
  };
  const night = (changes: Record<string, string | null> = {}, options: Partial<BuildOptions> = {}) => {
    change(changes);
    return quickBuild({ corpus, wiki: folder, ...options });
  };
  return { corpus, folder, change, night, report: await night({}, first) };
}

export const edited = (file: string, from: string, to: string) => ({ [file]: HANDBOOK[file].replace(from, to) });

/** Runs the built command with a fault in its storage; see failpoints.mjs. */
export async function withFault(fault: object, wiki: string, ...args: string[]) {
  const failpoints = path.join(PROJECT, "test/support/failpoints.mjs");
  const env = { PATH: process.env.PATH, FAULT: JSON.stringify({ ...fault, wiki }) };
  const child = spawn(process.execPath, ["--import", failpoints, BIN, ...args, "--wiki", wiki], { env });
  const [stderr, , [status, signal]] = await Promise.all([
    text(child.stderr),
    text(child.stdout),
    once(child, "close"),
  ]);
  return { stderr, status, signal };
}

/** The wiki as a kill after each storage operation of the command would leave it, by the operation's name. */
export async function crashStates(wiki: string, ...args: string[]) {
  const copyTo = folderWith();
  const { status, stderr } = await withFault({ copyTo }, wiki, ...args);
  if (status !== 0) throw new Error(stderr);
  return fs
    .readdirSync(copyTo)
    .sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10))
    .map((name) => ({ name: name.replace(/^\d+-/, ""), folder: path.join(copyTo, name) }));
}

/** The files of the folder, the store's included, in which the text stands. */
export function filesHolding(folder: string, wanted: string) {
  return fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) => {
    const full = path.join(folder, file);
    return fs.statSync(full).isFile() && fs.readFileSync(full, "latin1").toLowerCase().includes(wanted);
  });
}
