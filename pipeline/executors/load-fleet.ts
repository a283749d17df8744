import { createRequire } from "node:module";
import { DreamwikiError } from "../../wiki/errors.js";
import type { FleetExecutor, FleetOptions } from "./bullmq/fleet-executor.js";
import { type Executor, TASKS_PER_THREAD } from "./executor.js";

const FLEET_PACKAGES = ["bullmq", "ioredis"];
/** A task that waits costs Redis only its number, so there can be enough of them for workers that join later. */
const DEFAULT_FLEET_THREADS = 128;

/** They are optional peers, since most wikis are built on one machine. */
export function assertFleetPackages(): void {
  for (const name of FLEET_PACKAGES) {
    try {
      createRequire(import.meta.url).resolve(name);
    } catch {
      throw new DreamwikiError(
        `--redis needs the package ${name}; run "npm install bullmq@6 ioredis@6" where dreamwiki is installed`,
      );
    }
  }
}

/** An executor that keeps up to `threads` threads of a fleet busy, and loads BullMQ when it is first used. */
export function fleetOnDemand(options: FleetOptions, threads: number = DEFAULT_FLEET_THREADS): Executor {
  let loading: Promise<FleetExecutor> | undefined;
  const fleet = async (): Promise<FleetExecutor> => {
    if (!loading) assertFleetPackages();
    loading ??= import("./bullmq/fleet-executor.js").then(({ FleetExecutor }) => new FleetExecutor(options));
    return loading;
  };
  return {
    capacity: threads * TASKS_PER_THREAD,
    prepare: async (roots) => (await fleet()).prepare(roots),
    run: async (task, host) => (await fleet()).run(task, host),
    close: async () => (await loading)?.close(),
  };
}
