const WAITING = 0;
const FINISHED = -1;
const PERMIT = 1;

/** How far a task has come, in memory that two threads share, so that it can be read when the worker is stuck or dead. */
export class StepCell {
  readonly #cell: Int32Array;

  constructor(readonly memory: SharedArrayBuffer = new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT)) {
    this.#cell = new Int32Array(memory);
  }

  /** Steps count from 0. */
  begin(step: number): void {
    Atomics.store(this.#cell, 0, step + 1);
  }

  /** Blocks the worker's thread until the other one calls `permit`. */
  awaitPermit(): void {
    while (Atomics.exchange(this.#cell, PERMIT, 0) === 0) Atomics.wait(this.#cell, PERMIT, 0);
  }

  permit(): void {
    Atomics.store(this.#cell, PERMIT, 1);
    Atomics.notify(this.#cell, PERMIT);
  }

  finish(): void {
    Atomics.store(this.#cell, 0, FINISHED);
  }

  read(): number | "waiting" | "finished" {
    const value = Atomics.load(this.#cell, 0);
    return value === WAITING ? "waiting" : value === FINISHED ? "finished" : value - 1;
  }
}
