import type { Redis } from "ioredis";
import type { Announcement } from "./protocol.js";

const RUNS = "dreamwiki:runs";
export const QUEUE_NAME = "tasks";

/** Everything of one run lies under its own prefix, so that wikis can share a Redis. */
export function keysOf(run: string): {
  prefix: string;
  calls: string;
  refusals: string;
  repliesTo(worker: string): string;
} {
  const prefix = `dreamwiki:${run}`;
  return {
    prefix,
    calls: `${prefix}:calls`,
    refusals: `${prefix}:refusals`,
    repliesTo: (worker) => `${prefix}:replies:${worker}`,
  };
}

/**
 * A run is alive while `presence` stays subscribed to its channel. Unlike a key that must be
 * renewed, that lasts through the minutes for which planning can hold the coordinator's thread.
 */
export async function announce(redis: Redis, presence: Redis, run: string, announcement: Announcement): Promise<void> {
  await presence.subscribe(keysOf(run).prefix);
  await redis.hset(RUNS, run, JSON.stringify(announcement));
}

export async function isAnnounced(redis: Redis, run: string): Promise<boolean> {
  return (await redis.hexists(RUNS, run)) === 1;
}

/** Also clears what is left of the runs whose coordinators have died. */
export async function liveRuns(redis: Redis): Promise<Map<string, Announcement>> {
  const live = new Map<string, Announcement>();
  for (const [run, announcement] of Object.entries(await redis.hgetall(RUNS))) {
    const [, listeners] = await redis.pubsub("NUMSUB", keysOf(run).prefix);
    if (Number(listeners) > 0) live.set(run, JSON.parse(announcement));
    else await clearRun(redis, run);
  }
  return live;
}

/** The announcement goes last, so that a clearing that is cut short is finished by someone else. */
export async function clearRun(redis: Redis, run: string): Promise<void> {
  let cursor = "0";
  do {
    const [next, keys] = await redis.scan(cursor, "MATCH", `${keysOf(run).prefix}:*`, "COUNT", 1000);
    if (keys.length > 0) await redis.unlink(keys);
    cursor = next;
  } while (cursor !== "0");
  await redis.hdel(RUNS, run);
}
