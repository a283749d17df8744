import { DreamwikiError } from "./errors.js";

/** Its client has gone, so nobody reads this. It is no failure of the server's. */
export class SearchCancelled extends DreamwikiError {
  constructor() {
    super("the search was cancelled");
  }
}

/** Shared memory, since a thread that is searching reads no messages. */
export type CancelFlag = Int32Array;

/** That of the search which this thread is doing. Searches are synchronous, so there is at most one. */
let watched: CancelFlag | undefined;

export function newCancelFlag(): CancelFlag {
  return new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
}

export function cancel(flag: CancelFlag): void {
  Atomics.store(flag, 0, 1);
}

/** Runs `work`, which ends at its next `stopIfCancelled` once another thread cancels `flag`. */
export function cancellable<Result>(flag: CancelFlag, work: () => Result): Result {
  watched = flag;
  try {
    stopIfCancelled();
    return work();
  } finally {
    watched = undefined;
  }
}

/** For each turn of a long loop. Outside `cancellable` it does nothing. */
export function stopIfCancelled(): void {
  if (watched && Atomics.load(watched, 0) !== 0) throw new SearchCancelled();
}
