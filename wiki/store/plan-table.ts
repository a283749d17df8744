import type { RootDatabase } from "lmdb";
import type { Brief, Plan } from "../plan/brief.js";
import type { LearntMatchers } from "../plan/matcher.js";
import type { Regions } from "../plan/regions.js";
import { VersionedTable } from "./versioned-table.js";

const ONLY_ROW = "plan";

/** The plan of each version. Write inside a transaction. */
export class PlanTable {
  readonly briefs: VersionedTable<Brief>;
  /** The order of the pages is kept apart from their briefs, so that one page's rise does not change every row. */
  readonly #summary: VersionedTable<Omit<Plan, "briefs"> & { order: string[] }>;
  readonly #matchers: VersionedTable<LearntMatchers>;
  readonly #regions: VersionedTable<Regions>;

  constructor(root: RootDatabase) {
    this.briefs = new VersionedTable(root, "briefs");
    this.#summary = new VersionedTable(root, "plan-summary");
    this.#matchers = new VersionedTable(root, "matchers");
    this.#regions = new VersionedTable(root, "regions");
  }

  tables(): VersionedTable<unknown>[] {
    return [this.briefs, this.#summary, this.#matchers, this.#regions];
  }

  /** Empty for a version that has none. */
  read(version: number): Plan {
    const summary = this.#summary.get(ONLY_ROW, version);
    if (!summary) return { language: "en", sources: 0, textBytes: 0, isCutForSpace: false, briefs: [] };
    const { order, ...figures } = summary;
    return { ...figures, briefs: order.flatMap((name) => this.briefs.get(name, version) ?? []) };
  }

  figures(version: number): Omit<Plan, "briefs"> | undefined {
    return this.#summary.get(ONLY_ROW, version);
  }

  /** Adds and replaces briefs. One that is no longer planned must be removed by its caller, with a reason. */
  amend(version: number, { briefs, ...figures }: Plan): void {
    // As it will be read back, or a field that is undefined would look like a change.
    for (const brief of briefs) this.briefs.set(brief.name, version, JSON.parse(JSON.stringify(brief)));
    this.#summary.set(ONLY_ROW, version, { ...figures, order: briefs.map(({ name }) => name) });
  }

  matchers(version: number): LearntMatchers | undefined {
    return this.#matchers.get(ONLY_ROW, version);
  }

  setMatchers(version: number, matchers: LearntMatchers | undefined): void {
    this.#matchers.set(ONLY_ROW, version, matchers);
  }

  /** Nothing if the next plan must be made whole. */
  regions(version: number): Regions | undefined {
    return this.#regions.get(ONLY_ROW, version);
  }

  setRegions(version: number, regions: Regions | undefined): void {
    this.#regions.set(ONLY_ROW, version, regions);
  }

  /** For a purge: matchers and regions hold words of the corpus, and are worked out again. */
  forgetWhatWasLearnt(versions: number[]): void {
    for (const table of [this.#matchers, this.#regions]) table.rewrite(ONLY_ROW, versions, () => undefined);
  }
}
