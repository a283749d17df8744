import { createRequire } from "node:module";
import os from "node:os";
import { Piscina } from "piscina";
import { cancel, newCancelFlag, SearchCancelled } from "../../wiki/cancellation.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { recordUse } from "../../wiki/store/use-file.js";
import { clientSignal } from "./client-signal.js";
import type { Call, FilesIdentity, Outcome, SearchTask, SlowCalls, SlowMethod } from "./messages.js";
import { unpackError } from "./packed-error.js";

/** How many searches may wait for a thread, over all of a server's wikis. */
export const MAX_WAITING = 128;
export const RETRY_AFTER_SECONDS = 2;

/** Nothing is wrong with the request, and a later one may succeed. */
export class SearchRefused extends DreamwikiError {}

export interface PoolOptions {
  /** The most threads. By default one for each core. */
  threads?: number;
  maxWaiting?: number;
}

/**
 * The threads on which a server's wikis are searched, and the queue for them. The queue is not piscina's, which
 * cancels a running task by ending its thread, even in the middle of LMDB's or SQLite's work.
 */
export class SearchPool {
  readonly #maxThreads: number;
  readonly #maxWaiting: number;
  /** In order of arrival. */
  readonly #waiting = new Set<{ folder: string; start(): void }>();
  readonly #refusals = new Map<string, number>();
  readonly #underWay = new Set<Promise<unknown>>();
  #busyThreads = 0;
  #threads: Piscina | undefined;
  #isClosed = false;

  constructor({ threads = os.availableParallelism(), maxWaiting = MAX_WAITING }: PoolOptions = {}) {
    this.#maxThreads = threads;
    this.#maxWaiting = maxWaiting;
  }

  /**
   * Rejects at once with `SearchRefused` if the queue is full. When its client goes, a search leaves the queue or, if
   * it has begun, stops at its next check and counts for nothing. `openFiles` opens the wiki's newest files on this thread.
   */
  run<Method extends SlowMethod>(
    folder: string,
    call: Call<Method>,
    openFiles: () => Promise<FilesIdentity>,
  ): Promise<SlowCalls[Method]["result"]> {
    const search = this.#search(folder, call, openFiles).finally(() => this.#underWay.delete(search));
    this.#underWay.add(search);
    return search;
  }

  get threadCount(): number {
    return this.#threads?.threads.length ?? 0;
  }

  waitingFor(folder: string): number {
    return [...this.#waiting].filter((it) => it.folder === folder).length;
  }

  refusalsFor(folder: string): number {
    return this.#refusals.get(folder) ?? 0;
  }

  /** Lets the searches that it has taken finish, and then ends the threads. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled(this.#underWay);
    const threads = this.#threads;
    this.#threads = undefined;
    if (!threads) return;
    // All are idle and take one task at a time, so each gets one of these.
    await Promise.allSettled(threads.threads.map(() => threads.run(undefined, { name: "closeAll" })));
    await threads.destroy();
  }

  async #search<Method extends SlowMethod>(
    folder: string,
    call: Call<Method>,
    openFiles: () => Promise<FilesIdentity>,
  ): Promise<SlowCalls[Method]["result"]> {
    const signal = clientSignal.getStore();
    const cancelFlag = newCancelFlag();
    signal?.addEventListener("abort", () => cancel(cancelFlag));
    await this.#takeThread(folder, signal);
    try {
      for (;;) {
        const task: SearchTask<Method> = { ...call, folder, cancelFlag, files: await openFiles() };
        this.#threads ??= this.#startThreads();
        const outcome: Outcome<Method> = await this.#threads.run(task);
        if (signal?.aborted) throw new SearchCancelled();
        if (outcome.kind === "failed") throw unpackError(outcome.error);
        if (outcome.kind === "files-replaced") continue;
        recordUse(folder, outcome.usedPages);
        return outcome.result;
      }
    } finally {
      this.#passThreadOn();
    }
  }

  async #takeThread(folder: string, signal: AbortSignal | undefined): Promise<void> {
    if (signal?.aborted) throw new SearchCancelled();
    if (this.#isClosed) throw new SearchRefused("the server is stopping");
    if (this.#busyThreads < this.#maxThreads) {
      this.#busyThreads++;
      return;
    }
    if (this.#waiting.size >= this.#maxWaiting) {
      this.#refusals.set(folder, this.refusalsFor(folder) + 1);
      throw new SearchRefused(
        `the server is busy: its queue of ${this.#maxWaiting} searches is full; try again in ${RETRY_AFTER_SECONDS} seconds`,
      );
    }
    await new Promise<void>((start, reject) => {
      const place = { folder, start };
      this.#waiting.add(place);
      signal?.addEventListener("abort", () => this.#waiting.delete(place) && reject(new SearchCancelled()));
    });
  }

  #passThreadOn(): void {
    const [next] = this.#waiting;
    if (next) {
      this.#waiting.delete(next);
      next.start();
    } else this.#busyThreads--;
  }

  #startThreads(): Piscina {
    const threads = new Piscina({
      filename: createRequire(import.meta.url).resolve("#search-thread"),
      minThreads: 0,
      maxThreads: this.#maxThreads,
      // A thread keeps its wikis open and its caches warm.
      idleTimeout: Number.POSITIVE_INFINITY,
      // A blocking wait would stop the timer with which LMDB ends a read, and a build could then reuse no pages.
      atomics: "disabled",
      // A caller's own flags, such as --input-type, are not meant for these threads.
      execArgv: [],
    });
    return threads.on("error", () => {
      // Piscina replaces no thread that died while it was loading, and its tasks would wait for ever.
      if (threads.threads.length > 0) return;
      if (this.#threads === threads) this.#threads = undefined;
      void threads.destroy();
    });
  }
}
