import type { Executor } from "../executors/executor.js";

export const COORDINATOR = "coordinator";

/** How far a stage has come. `total` is 0 for a stage that cannot be measured. */
export interface Progress {
  stage: "ingest" | "plan" | "write" | "dream" | "agents" | "publish" | "embed";
  done: number;
  total: number;
  unit: "bytes" | "pages" | "tasks" | "tokens" | "percent";
}

/** Where a run's tasks are done, and how it is watched and stopped. */
export interface Workers {
  executor: Executor;
  signal: AbortSignal | undefined;
  report(progress: Progress): void;
}

export function stageStarted(stage: Progress["stage"]): Progress {
  return { stage, done: 0, total: 0, unit: "pages" };
}

/**
 * Works through `items` with as many in flight as the executor can use and no more, so that results never
 * pile up in memory. After a failure or an interrupt it starts nothing new, finishes what it has, and throws.
 */
export async function dispatch<Item>(
  { executor, signal }: Workers,
  items: Item[],
  handle: (item: Item, worker: string) => Promise<void>,
  capacity: number = executor.capacity,
): Promise<void> {
  const queue = items.values();
  const failures: unknown[] = [];
  const serve = async (worker: string): Promise<void> => {
    for (const item of queue) {
      if (failures.length > 0 || signal?.aborted) return;
      await handle(item, worker).catch((error: unknown) => failures.push(error));
    }
  };
  await Promise.all(Array.from({ length: capacity }, (_, slot) => serve(`worker-${slot + 1}`)));
  if (failures.length > 0) throw failures[0];
  signal?.throwIfAborted();
}
