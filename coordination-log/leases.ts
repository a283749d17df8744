import type { Database, RootDatabase } from "lmdb";
import type { PageEvent } from "./events.js";
import type { CoordinationLog } from "./log.js";

/** The right to change one page. */
export interface Lease {
  page: string;
  owner: string;
  /** The fencing token: the log position of the grant, so a later lease always has a higher one. */
  token: number;
}

interface Grant extends Lease {
  expiresAt: number;
}

export const LEASE_MS = 5 * 60_000;

/**
 * Gives each page one owner at a time. Expiry only lets someone else take the page over; what
 * refuses the former holder is its token, so safety never rests on a clock.
 */
export class Leases {
  readonly #grants: Database<Grant, string>;
  readonly #log: CoordinationLog;
  readonly #now: () => number;

  constructor(root: RootDatabase, log: CoordinationLog, now: () => number = Date.now) {
    this.#grants = root.openDB({ name: "leases" });
    this.#log = log;
    this.#now = now;
  }

  /** Returns nothing while someone else holds the page. */
  acquire(page: string, owner: string): Lease | undefined {
    return this.#log.atomically(() => {
      if ((this.#grants.get(page)?.expiresAt ?? 0) > this.#now()) return undefined;
      const token = this.#log.append(owner, { type: "lease-granted", page }, (seq) =>
        this.#extend({ page, owner, token: seq }),
      );
      return { page, owner, token };
    });
  }

  /** False when the lease has been lost. */
  renew(lease: Lease): boolean {
    return this.#ifHeld(lease, () => this.#extend(lease));
  }

  /** Checks the token, applies `change`, appends `event` and ends the lease, as one step. False when it was lost. */
  commit(lease: Lease, event: PageEvent, change: () => void): boolean {
    return this.#ifHeld(lease, () => {
      this.#log.append(lease.owner, event, change);
      this.#grants.removeSync(lease.page);
    });
  }

  /** Ends the lease and leaves the page as it is. False when it was lost. */
  release(lease: Lease): boolean {
    return this.#ifHeld(lease, () => {
      this.#log.append(lease.owner, { type: "lease-released", page: lease.page });
      this.#grants.removeSync(lease.page);
    });
  }

  /** For a run that has just taken the run lock: every lease still standing belongs to a run that died. */
  releaseAll(): void {
    this.#log.atomically(() => {
      for (const { value } of [...this.#grants.getRange()]) this.release(value);
    });
  }

  #extend({ page, owner, token }: Lease): void {
    this.#grants.putSync(page, { page, owner, token, expiresAt: this.#now() + LEASE_MS });
  }

  #ifHeld(lease: Lease, work: () => void): boolean {
    return this.#log.atomically(() => {
      if (this.#grants.get(lease.page)?.token !== lease.token) return false;
      work();
      return true;
    });
  }
}
