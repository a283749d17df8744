const WAITING = 0;
const FINISHED = -1;

/** How far a task has come, in memory that two threads share, so that it can be read when the worker is stuck or dead. */
export class StepCell {
  readonly #cell: Int32Array;

  constructor(readonly memory: SharedArrayBuffer = new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)) {
    this.#cell = new Int32Array(memory);
  }

  /** Steps count from 0. */
  begin(step: number): void {
    Atomics.store(this.#cell, 0, step + 1);
  }

  finish(): void {
    Atomics.store(this.#cell, 0, FINISHED);
  }

  read(): number | "waiting" | "finished" {
    const value = Atomics.load(this.#cell, 0);
    return value === WAITING ? "waiting" : value === FINISHED ? "finished" : value - 1;
  }
}
