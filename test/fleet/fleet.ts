import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { type BuildOptions, build } from "../../app/index.js";
import { type Files, folderWith, freshPath, visibleFiles } from "../support/files.js";
import { startRedis } from "../support/redis.js";
import { BIN, opening, PROJECT } from "../support/wikis.js";

export const ADAPTER = path.join(PROJECT, "test/fleet/trap-adapter.mjs");
/** Short, yet long enough for a healthy worker on a busy machine. */
export const LEASE_MS = 1200;

export const eventually = <Result>(check: () => Result | Promise<Result>) =>
  vi.waitFor(check, { timeout: 60_000, interval: 20 });

const ENVIRONMENT = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(?:ANTHROPIC|CLAUDE)/i.test(name)),
);

/** Where Linux allows it, a command gets a view of the disk in which some folders are empty. */
function hiding(folders: string[]) {
  const mounts = folders.map((_, position) => `mount -t tmpfs none "$${position + 1}" && `).join("");
  const prefix = ["unshare", "-rm", "sh", "-c", `${mounts}shift ${folders.length} && exec "$@"`, "sh", ...folders];
  return folders.length > 0 && spawnSync(prefix[0], [...prefix.slice(1), "true"]).status === 0 ? prefix : [];
}

interface Setting {
  env?: Record<string, string>;
  bin?: string;
  hidden?: string[];
}

/** The built command as a process that ends with the test, and has no API key but one that it is given. */
export function launch(args: string[], { env, bin = BIN, hidden = [] }: Setting = {}) {
  const [program, ...rest] = [...hiding(hidden), process.execPath, bin, ...args];
  const child = spawn(program, rest, { env: { ...ENVIRONMENT, ...env }, cwd: folderWith() });
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (chunk) => {
      output += chunk;
    });
  const ended = once(child, "close").then(([status, signal]) => ({ status, signal, output }));
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await ended;
  });
  return {
    pid: child.pid,
    ended,
    output: () => output,
    signal: (signal: NodeJS.Signals) => child.kill(signal),
    says: (text: string) => eventually(() => expect(output).toContain(text)),
  };
}

export function copyOf(corpus: string) {
  const copy = folderWith();
  fs.cpSync(corpus, copy, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
  return copy;
}

/** What users and search see of a wiki. */
export function contentOf(folder: string) {
  const wiki = opening(folder);
  const { "dreamwiki.json": settings, ...files } = visibleFiles(folder);
  const { sources, skipped } = wiki.status();
  return {
    files,
    // The roots are recorded from the wiki's folder.
    settings: { ...JSON.parse(settings), roots: undefined },
    sources,
    skipped,
    hits: wiki.search("payout notice period").passages,
    damage: wiki.check(),
  };
}

export async function locallyBuilt(files: Files) {
  const wiki = freshPath();
  await build({ corpus: folderWith(files), wiki, threads: 1, adapters: [ADAPTER] });
  return contentOf(wiki);
}

/** A Redis, a corpus and a place for its wiki. Workers have their own copy of the corpus, and see neither folder. */
export async function fleetFor(files: Files, ...redisSettings: string[]) {
  const redis = await startRedis(...redisSettings);
  const [corpus, wiki, traps] = [folderWith(files), freshPath(), folderWith()];
  const mount = copyOf(corpus);
  const notices: string[] = [];
  const stopping = new AbortController();
  onTestFinished(() => stopping.abort());
  const options = {
    corpus,
    wiki,
    adapters: [ADAPTER],
    redis: { url: redis.url, leaseMs: LEASE_MS },
    signal: stopping.signal,
    onNotice: (notice: string) => notices.push(notice),
  };
  return {
    redis,
    corpus,
    mount,
    wiki,
    notices,
    options,
    build: (more: Partial<BuildOptions> = {}) => build({ ...options, ...more }),
    worker: (args = ["--corpus", mount, "--adapter", ADAPTER], setting: Setting = {}) =>
      launch(["worker", "--redis", redis.url, "--threads", "1", ...args], {
        hidden: [path.dirname(wiki), corpus],
        ...setting,
        env: { TRAPS: traps, ...setting.env },
      }),
    notified: (text: string) => eventually(() => expect(notices.join("\n")).toContain(text)),
    /** The process id of the worker that is held in the middle of the file that says "hold". */
    held: () => eventually(() => Number(fs.readlinkSync(path.join(traps, "held")))),
    release: () => fs.writeFileSync(path.join(traps, "released"), ""),
    isCleared: () => eventually(async () => expect(await redis.keys()).toEqual([])),
  };
}
