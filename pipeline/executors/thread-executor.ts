import { createRequire } from "node:module";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import { Piscina } from "piscina";
import type { Host } from "../../agents/tasks.js";
import type { Executor, Task, Tasks } from "./executor.js";
import { serveHost } from "./host-channel.js";

export interface ThreadMessage {
  task: Task;
  port: MessagePort;
}

/** While one task's result is being stored, or it waits for its host, the thread has another to work on. */
const TASKS_PER_THREAD = 2;

/** Runs tasks on a pool of piscina threads. */
export class ThreadExecutor implements Executor {
  readonly capacity: number;
  readonly #pool: Piscina;

  /** `threadFile` is a built module whose default export takes a `ThreadMessage`. */
  constructor(threads: number, threadFile: string = createRequire(import.meta.url).resolve("#task-thread")) {
    this.capacity = threads * TASKS_PER_THREAD;
    this.#pool = new Piscina({
      filename: threadFile,
      minThreads: 0,
      maxThreads: threads,
      idleTimeout: 60_000,
      concurrentTasksPerWorker: TASKS_PER_THREAD,
      // Blocking waits would keep a thread from hearing its host's replies.
      atomics: "disabled",
      // A caller's own flags, such as --input-type, are not meant for these threads.
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 64 },
    });
  }

  async run<Kind extends keyof Tasks>(task: Task<Kind>, host?: Host): Promise<Tasks[Kind]["result"]> {
    const { port1: ours, port2: port } = new MessageChannel();
    serveHost(ours, host);
    try {
      return await this.#pool.run({ task, port }, { transferList: [port] });
    } finally {
      ours.close();
    }
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }
}
