import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { ApiFailure } from "../../agents/claude/api-failure.js";
import { type Budget, type Charge, type Ledger, NO_CHARGE, type Spender } from "../../coordination-log/ledger.js";

/** Why no more calls will be made in this run. */
export interface Stop {
  cause: "budget" | "api";
  message: string;
}

/** Longer than this, and the run stops rather than sit idle. */
const MAX_PAUSE_MS = 10 * 60_000;
/** So many failures in a row, across all tasks, mean that the API is down. */
const MAX_FAILURES_IN_A_ROW = 20;

/**
 * The one door to the API for every thread. It lets a call through when there is room under the cap and
 * under a limit on calls in flight, which halves when the provider pushes back and grows again as calls succeed.
 */
export class SpendGate {
  stop: Stop | undefined;
  readonly #ledger: Ledger;
  readonly #budget: number;
  readonly #maxInFlight: number;
  readonly #signal: AbortSignal | undefined;
  readonly #changes = new EventEmitter().setMaxListeners(0);
  /** The first call goes alone: it proves the key, and warms the cache for the others. */
  #limit = 1;
  #inFlight = 0;
  #pausedUntil = 0;
  #failuresInARow = 0;

  constructor(ledger: Ledger, budget: number, maxInFlight: number, signal: AbortSignal | undefined) {
    this.#ledger = ledger;
    this.#budget = budget;
    this.#maxInFlight = maxInFlight;
    this.#signal = signal;
  }

  budget(): Budget {
    return this.#ledger.budget(this.#budget);
  }

  /** Returns the call's number, or nothing when the run is stopping. */
  async reserve(actor: string, spender: Spender, worstCaseUsd: number): Promise<number | undefined> {
    while (!this.stop && !this.#signal?.aborted) {
      const pause = this.#pausedUntil - Date.now();
      if (pause > 0) {
        await sleep(pause, undefined, { signal: this.#signal }).catch(() => {});
        continue;
      }
      const call = this.#inFlight < Math.floor(this.#limit) ? this.reserveNow(actor, spender, worstCaseUsd) : undefined;
      if (call !== undefined) {
        this.#inFlight++;
        return call;
      }
      // Calls in flight mostly cost far less than their worst case, so only with none left is the money really gone.
      if (this.#inFlight === 0) this.stopAtCap();
      else await once(this.#changes, "change");
    }
    return undefined;
  }

  /** Without waiting, for a batch. */
  reserveNow(actor: string, spender: Spender, worstCaseUsd: number): number | undefined {
    return this.#ledger.reserve(actor, this.#budget, spender, worstCaseUsd);
  }

  succeeded(actor: string, call: number, charge: Charge, storeResponse: () => void): void {
    this.#failuresInARow = 0;
    this.#limit = Math.min(
      this.#maxInFlight,
      this.#limit + (this.#pausedUntil === 0 ? this.#maxInFlight : 1 / this.#limit),
    );
    this.#finish(() => this.#ledger.settle(actor, call, charge, storeResponse));
  }

  /** A call that may have been billed keeps its worst case set aside for good. */
  failed(actor: string, call: number, { scope, message, mayBeBilled, throttleMs }: ApiFailure): void {
    if (throttleMs !== undefined) {
      this.#limit = Math.max(1, this.#limit / 2);
      this.#pausedUntil = Math.max(this.#pausedUntil, Date.now() + throttleMs);
    }
    const isHopeless = ++this.#failuresInARow >= MAX_FAILURES_IN_A_ROW || (throttleMs ?? 0) > MAX_PAUSE_MS;
    if (scope === "run" || isHopeless) this.halt({ cause: "api", message });
    this.#finish(() => mayBeBilled || this.#ledger.settle(actor, call, NO_CHARGE));
  }

  stopAtCap(): void {
    this.halt({ cause: "budget", message: `the budget of $${this.budget().capUsd} has no room for another call` });
  }

  halt(stop: Stop): void {
    this.stop ??= stop;
    this.#changes.emit("change");
  }

  #finish(record: () => void): void {
    this.#inFlight--;
    try {
      record();
    } catch (error) {
      // Nothing more may be bought while what is bought cannot be kept.
      this.halt({ cause: "api", message: "a response could not be stored" });
      throw error;
    }
    this.#changes.emit("change");
  }
}
