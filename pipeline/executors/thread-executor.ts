import { createRequire } from "node:module";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import { Piscina } from "piscina";
import { type Executor, TASKS_PER_THREAD, WorkerLost, type WorkerTask, type WorkerTasks } from "./executor.js";
import { serveHost } from "./host-channel.js";
import { StepCell } from "./step-cell.js";

export interface ThreadMessage {
  task: WorkerTask;
  port: MessagePort;
  steps: SharedArrayBuffer;
  /** A shard tells a `StepWatcher` on its port of each file, and waits for a permit to read it. */
  announcesSteps: boolean;
}

export interface StepWatcher {
  announce(step: number): Promise<void>;
}

const MAX_WAITING_TASKS = 256;
const WATCH_EVERY_MS = 200;
/** A task that so many threads die before starting has met something other than a bad neighbour. */
const MAX_FALSE_STARTS = 20;

/** Runs tasks on a pool of piscina threads. */
export class ThreadExecutor implements Executor {
  readonly capacity: number;
  readonly #options: ConstructorParameters<typeof Piscina>[0];
  #pool: Piscina | undefined;
  #isClosed = false;
  /** Why no thread can start, such as a module that is missing. */
  #startFailure: Error | undefined;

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

  /** A shard waits for `beforeStep` at each file, so that another machine can know which one ended this process. */
  async run<Kind extends keyof WorkerTasks>(
    task: WorkerTask<Kind>,
    host?: WorkerTasks[Kind]["host"],
    beforeStep?: (step: number) => Promise<void>,
  ): Promise<WorkerTasks[Kind]["result"]> {
    for (let falseStarts = 0; ; ) {
      if (this.#isClosed) throw new Error("the executor is closed");
      if (this.#startFailure) throw this.#startFailure;
      // Started on demand, so that a run with nothing to do starts no thread.
      this.#pool ??= this.#startPool();
      const pool = this.#pool;
      const cell = new StepCell();
      const { port1: ours, port2: port } = new MessageChannel();
      const watcher: StepWatcher | undefined = beforeStep && {
        announce: (step) => beforeStep(step).finally(() => cell.permit()),
      };
      serveHost(ours, watcher ? { ...host, ...watcher } : host);
      let hungAt: number | undefined;
      const watch = watchForHang(task as WorkerTask, cell, ours, (step) => {
        hungAt = step;
        // Piscina cannot end one thread of a pool that runs several tasks on each.
        if (this.#pool === pool) this.#pool = undefined;
        void pool.destroy();
      });
      try {
        return await pool.run({ task, port, steps: cell.memory, announcesSteps: !!watcher }, { transferList: [port] });
      } catch (error) {
        if (this.#isClosed || this.#startFailure) continue;
        const step = cell.read();
        if (hungAt !== undefined) throw new WorkerLost("hung", hungAt);
        if (this.#pool !== pool) continue;
        if (typeof step === "number") throw new WorkerLost("crashed", step);
        if (step === "finished" || ++falseStarts > MAX_FALSE_STARTS) throw error;
      } finally {
        clearInterval(watch);
        ours.close();
      }
    }
  }

  async rest(): Promise<void> {
    const pool = this.#pool;
    this.#pool = undefined;
    await pool?.destroy();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#pool?.destroy();
  }

  #startPool(): Piscina {
    const pool = new Piscina(this.#options);
    return pool.on("error", (error: Error) => {
      // Piscina replaces no thread that died while it was loading, and its tasks would wait for ever.
      if (pool.threads.length > 0 || this.#pool !== pool) return;
      this.#startFailure = error;
      void pool.destroy();
    });
  }
}

/** Counts ticks rather than time, so that a machine that was asleep does not take every file for hung. */
function watchForHang(
  task: WorkerTask,
  cell: StepCell,
  port: MessagePort,
  onHang: (step: number) => void,
): NodeJS.Timeout | undefined {
  if (task.kind !== "ingest") return undefined;
  const maxTicks = Math.ceil((1000 * task.input.options.limits.secondsPerFile) / WATCH_EVERY_MS);
  let lastStep = cell.read();
  let ticks = 0;
  // A file that is handing over its records is long, and not hung.
  port.on("message", () => {
    ticks = 0;
  });
  return setInterval(() => {
    const step = cell.read();
    ticks = step === lastStep ? ticks + 1 : 0;
    lastStep = step;
    if (typeof step === "number" && ticks === maxTicks) onHang(step);
  }, WATCH_EVERY_MS);
}
