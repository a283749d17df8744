import { createRequire } from "node:module";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import { Piscina } from "piscina";
import type { Executor, Task, Tasks } from "./executor.js";
import { serveHost } from "./host-channel.js";

export interface ThreadMessage {
  task: Task;
  port: MessagePort;
}

/** While one task's result is being stored, or it waits for its host, the thread has another to work on. */
const TASKS_PER_THREAD = 2;
const MAX_WAITING_TASKS = 256;

/** Runs tasks on a pool of piscina threads. */
export class ThreadExecutor implements Executor {
  readonly capacity: number;
  readonly #options: ConstructorParameters<typeof Piscina>[0];
  #pool: Piscina | undefined;

  /** `threadFile` is a built module whose default export takes a `ThreadMessage`. */
  constructor(threads: number, threadFile: string = createRequire(import.meta.url).resolve("#task-thread")) {
    this.capacity = threads * TASKS_PER_THREAD;
    this.#options = {
      filename: threadFile,
      minThreads: threads,
      maxThreads: threads,
      // Tasks that wait for a model share a thread by the dozen. The dispatcher decides how many are sent.
      concurrentTasksPerWorker: MAX_WAITING_TASKS,
      // Blocking waits would keep a thread from hearing its host's replies.
      atomics: "disabled",
      // A caller's own flags, such as --input-type, are not meant for these threads.
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 64 },
    };
  }

  async run<Kind extends keyof Tasks>(task: Task<Kind>, host?: Tasks[Kind]["host"]): Promise<Tasks[Kind]["result"]> {
    // Started on demand, so that a run with nothing to do starts no thread.
    this.#pool ??= new Piscina(this.#options);
    const { port1: ours, port2: port } = new MessageChannel();
    serveHost(ours, host);
    try {
      return await this.#pool.run({ task, port }, { transferList: [port] });
    } finally {
      ours.close();
    }
  }

  async close(): Promise<void> {
    await this.#pool?.destroy();
  }
}
