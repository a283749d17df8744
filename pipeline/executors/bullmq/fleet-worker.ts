import os from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import type { Holdings } from "./local-shard.js";
import { FLEET_VERSION } from "./protocol.js";
import { isRefusal, RECONNECT_EVERY_MS, RedisServer } from "./redis-server.js";
import { clearRun, liveRuns } from "./registry.js";
import { type Premises, RunService } from "./run-service.js";
import { Workshop } from "./workshop.js";

export interface WorkerOptions extends Holdings {
  url: string;
  threads: number;
  /** As for `ThreadExecutor`. */
  threadFile?: string;
  /** Stops the worker once it has handed in the tasks that it holds. */
  signal: AbortSignal;
  onNotice(message: string): void;
}

const LOOK_FOR_RUNS_EVERY_MS = 250;

/** Serves every run on a Redis. Redis must be there at the start; after that, the worker waits for it. */
export async function serveFleet(options: WorkerOptions): Promise<void> {
  const { url, threads, threadFile, signal, onNotice: notify } = options;
  const server = new RedisServer(url);
  const name = `${os.hostname()}:${process.pid}`;
  await server.assertSuitable();
  let redis: Redis | undefined = await server.connect();
  const workshop = new Workshop(name, options, threads, threadFile);
  try {
    while (!signal.aborted) {
      if (redis) {
        notify(`The worker ${name} (${FLEET_VERSION}) is serving ${server.shown}.`);
        await serveWhileConnected({ name, server, workshop, notify }, redis, signal);
        if (signal.aborted) return;
        notify(`Redis at ${server.shown} was lost. The worker goes on when it is back.`);
      }
      await sleep(RECONNECT_EVERY_MS);
      redis = await server.connect().catch(() => undefined);
    }
  } finally {
    redis?.disconnect();
    await workshop.close();
  }
}

async function serveWhileConnected(premises: Premises, redis: Redis, signal: AbortSignal): Promise<void> {
  const services = new Map<string, RunService>();
  try {
    // It goes on looking while it drains, since a task would wait for ever on a coordinator that has died.
    for (;;) {
      const runs = await liveRuns(redis);
      for (const [run, service] of services) {
        if (runs.has(run)) continue;
        services.delete(run);
        await service.leave();
        // This worker may have written to the run after its coordinator cleared it.
        await clearRun(redis, run);
      }
      for (const [run, announcement] of signal.aborted ? [] : runs) {
        const service = services.get(run) ?? new RunService(premises, redis, run, announcement);
        services.set(run, service);
        await service.attend();
      }
      if (signal.aborted) {
        const drained = Promise.all(Array.from(services.values(), (service) => service.drain()));
        if (await Promise.race([drained, sleep(LOOK_FOR_RUNS_EVERY_MS)])) return;
      } else await sleep(LOOK_FOR_RUNS_EVERY_MS);
    }
  } catch (error) {
    if (isRefusal(error)) throw premises.server.failure(error);
  } finally {
    redis.disconnect();
    await Promise.all(Array.from(services.values(), (service) => service.leave()));
  }
}
