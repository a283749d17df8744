import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { Command } from "commander";
import { DreamwikiError } from "../../../wiki/errors.js";
import { addCommand, repeatable, wholeNumber } from "../options.js";
import { warn } from "../terminal.js";
import { corpusFrom } from "./build.js";

interface Options {
  redis: string;
  corpus?: string[];
  adapter?: string[];
  threads?: number;
}

export function addWorkerCommand(program: Command): void {
  const command = addCommand(program, "worker", "read files and write pages for the builds that use a Redis")
    .requiredOption("--redis <url>", "the Redis that the builds use")
    .option(
      "--corpus <path>",
      "where this machine has the corpus, or a root as NAME=PATH; repeatable (default: where each build has it)",
      repeatable,
    )
    .option("--adapter <module>", "this machine's copy of an adapter of the build; repeatable", repeatable)
    .option("--threads <n>", "worker threads (default: one for each core)", wholeNumber(1, 256));

  command.action(async (options: Options) => {
    const corpus = options.corpus ? corpusFrom(options.corpus, command) : {};
    const given = typeof corpus === "string" ? [[undefined, corpus] as const] : Object.entries(corpus);
    const roots = given.map(([name, root]) => ({ name, path: existing("corpus", root) }));
    const adapters = (options.adapter ?? []).map((file) => existing("adapter", file));

    // Loaded here so that the other commands start quickly, and work without BullMQ.
    (await import("../../../pipeline/executors/load-fleet.js")).assertFleetPackages();
    const { serveFleet } = await import("../../../pipeline/executors/bullmq/fleet-worker.js");
    const stopping = new AbortController();
    const stop = (): void => {
      process.off("SIGINT", stop).off("SIGTERM", stop);
      warn("Finishing the tasks in hand. A second interrupt ends the worker at once.");
      stopping.abort();
    };
    process.on("SIGINT", stop).on("SIGTERM", stop);
    const { redis: url, threads = os.availableParallelism() } = options;
    await serveFleet({ url, roots, adapters, threads, signal: stopping.signal, onNotice: warn });
  });
}

function existing(what: string, file: string): string {
  if (!fs.existsSync(file)) throw new DreamwikiError(`the ${what} ${file} does not exist`);
  return path.resolve(file);
}
