import type { Database, RootDatabase } from "lmdb";
import type { CoordinationLog } from "./log.js";

/** Who a model call is for. */
export interface Spender {
  task: string;
  role: string;
  model: string;
}

export interface Charge {
  usd: number;
  inputTokens: number;
  outputTokens: number;
}

/** `usd` is missing when the provider did not say what a call used. The call then costs its worst case. */
export type ReportedCharge = Omit<Charge, "usd"> & { usd: number | undefined };

/** What one role has spent on one model, over all runs. */
export interface Spend extends Charge {
  role: string;
  model: string;
  calls: number;
  /** The worst case of the calls that are in flight, or whose answer was lost. They may have been billed. */
  unconfirmedUsd: number;
}

/** One run's money. `usedUsd` counts every call at its cost if that is known, and otherwise at its worst case. */
export interface Budget {
  id: number;
  capUsd: number;
  usedUsd: number;
  spentUsd: number;
}

interface Reservation extends Spender {
  budget: number;
  worstCaseUsd: number;
}

export const NO_CHARGE: Charge = { usd: 0, inputTokens: 0, outputTokens: 0 };

/** The record of money. A call's worst case is set aside before it is sent, so no crash can lead past a cap. */
export class Ledger {
  readonly #log: CoordinationLog;
  readonly #budgets: Database<Budget, number>;
  readonly #unfinished: Database<number, string>;
  readonly #reservations: Database<Reservation, number>;
  readonly #spend: Database<Spend, [role: string, model: string]>;

  constructor(root: RootDatabase, log: CoordinationLog) {
    this.#log = log;
    this.#budgets = root.openDB({ name: "budgets", encoding: "json" });
    this.#unfinished = root.openDB({ name: "unfinished-budgets", encoding: "json" });
    this.#reservations = root.openDB({ name: "reservations", encoding: "json" });
    this.#spend = root.openDB({ name: "spend", encoding: "json" });
  }

  /** Starts a run's budget. If the last one of the same `purpose` was never closed, this resumes it, spend and all. */
  open(purpose: string, capUsd: number): number {
    return this.#log.atomically(() => {
      const id = this.#unfinished.get(purpose) ?? this.#log.lastSeq() + 1;
      this.#log.append("ledger", { type: "budget-opened", budget: id, capUsd }, () => {
        this.#budgets.putSync(id, { ...this.budget(id), capUsd });
        this.#unfinished.putSync(purpose, id);
      });
      return id;
    });
  }

  close(purpose: string, id: number): void {
    const event = { type: "budget-closed", budget: id, usedUsd: this.budget(id).usedUsd } as const;
    this.#log.append("ledger", event, () => this.#unfinished.removeSync(purpose));
  }

  budget(id: number): Budget {
    return this.#budgets.get(id) ?? { id, capUsd: 0, usedUsd: 0, spentUsd: 0 };
  }

  /** Returns the call's number, or nothing if its worst case would pass the cap. */
  reserve(actor: string, id: number, spender: Spender, atMostUsd: number): number | undefined {
    const worstCaseUsd = tidy(atMostUsd);
    return this.#log.atomically(() => {
      const budget = this.budget(id);
      if (!(tidy(budget.usedUsd + worstCaseUsd) <= budget.capUsd)) return undefined;
      return this.#log.append(actor, { type: "spend-reserved", ...spender, worstCaseUsd }, (call) => {
        const reservation = { ...spender, budget: id, worstCaseUsd };
        this.#reservations.putSync(call, reservation);
        this.#book(reservation, worstCaseUsd, NO_CHARGE);
      });
    });
  }

  /** Replaces a call's worst case by its cost, and stores its response through `change`, as one step. Settling twice does nothing. */
  settle(actor: string, call: number, reported: ReportedCharge, change?: () => void): void {
    this.#log.atomically(() => {
      const reservation = this.#reservations.get(call);
      if (!reservation) return;
      const charge = { ...reported, usd: reported.usd ?? reservation.worstCaseUsd };
      this.#log.append(actor, { type: "spend-settled", call, ...charge }, change);
      this.#reservations.removeSync(call);
      this.#book(reservation, -reservation.worstCaseUsd, charge);
    });
  }

  spend(): Spend[] {
    return Array.from(this.#spend.getRange(), ({ value }) => value);
  }

  #book({ budget: id, role, model }: Reservation, reservedUsd: number, charge: Charge): void {
    const budget = this.budget(id);
    const usd = tidy(charge.usd);
    const usedUsd = tidy(budget.usedUsd + reservedUsd + usd);
    this.#budgets.putSync(id, { ...budget, usedUsd, spentUsd: tidy(budget.spentUsd + usd) });
    const before = this.#spend.get([role, model]) ?? { role, model, calls: 0, unconfirmedUsd: 0, ...NO_CHARGE };
    this.#spend.putSync([role, model], {
      ...before,
      calls: before.calls + Number(usd + charge.inputTokens + charge.outputTokens > 0),
      usd: tidy(before.usd + usd),
      inputTokens: before.inputTokens + charge.inputTokens,
      outputTokens: before.outputTokens + charge.outputTokens,
      unconfirmedUsd: tidy(before.unconfirmedUsd + reservedUsd),
    });
  }
}

/** Every amount is rounded before it is added, and every sum after, so that taking an amount back leaves no dust. */
function tidy(usd: number): number {
  return Math.max(0, Math.round(usd * 1e10) / 1e10);
}
