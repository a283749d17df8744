import type { Database, RootDatabase } from "lmdb";
import type { CoordinationLog } from "../../coordination-log/log.js";
import { DreamwikiError } from "../errors.js";

/** What is known about a published version without reading its rows. */
export interface VersionRecord {
  version: number;
  publishedAt: string;
  /** A hash of the settings and the notes that shaped its pages. */
  settings: string;
  /** Promoting the version brings them back. */
  instructions: string;
  sources: number;
  pages: number;
  links: number;
  textBytes: number;
  wikiBytes: number;
  isCutForSpace: boolean;
  /** False while it waits for review, and for good if it is passed over. */
  isPromoted: boolean;
  /** The written pages that it lacks, because their evidence is gone. */
  setAside?: { name: string; reason: string }[];
  /** It is one of the trials that `tune` makes, which a refresh passes over. */
  isTrial?: boolean;
  /** It needs no person's review: a gate promotes it if it is no worse than the live version. */
  waitsForGate?: boolean;
  /** For a rollback: the version that it is a copy of. */
  restores?: number;
}

/** The published versions. The newest is where the next one starts from; the newest promoted one is live. */
export class VersionTable {
  readonly #root: RootDatabase;
  readonly #log: CoordinationLog;
  readonly #records: Database<VersionRecord, number>;

  constructor(root: RootDatabase, log: CoordinationLog) {
    this.#root = root;
    this.#log = log;
    this.#records = root.openDB({ name: "versions", encoding: "json" });
  }

  /** Oldest first, including one that another process has just published. */
  all(): VersionRecord[] {
    this.#root.resetReadTxn();
    return Array.from(this.#records.getRange(), ({ value }) => value);
  }

  newest(): VersionRecord | undefined {
    return this.all().at(-1);
  }

  live(): VersionRecord | undefined {
    return this.all().findLast(({ isPromoted }) => isPromoted);
  }

  /** The newest version, if it is not live and only a gate keeps it back. */
  heldByGate(): VersionRecord | undefined {
    const newest = this.newest();
    return newest?.waitsForGate && !newest.isPromoted ? newest : undefined;
  }

  /** Throws for a version that never was, or has been pruned. */
  get(version: number): VersionRecord {
    const all = this.all();
    const record = all.find((it) => it.version === version);
    if (record) return record;
    throw new DreamwikiError(
      `there is no version ${version}; those kept are ${all.map((it) => it.version).join(", ") || "none"}`,
    );
  }

  /** The one step that makes a draft a version: readers see all of it, or all of the one before. */
  publish(actor: string, record: VersionRecord): void {
    const { version, isPromoted, restores } = record;
    this.#log.append(actor, { type: "version-published", version, isPromoted, restores }, () => {
      if (this.#records.doesExist(version))
        throw new DreamwikiError(`another run has published version ${version}; run this one again`);
      this.#records.putSync(version, record);
    });
  }

  promote(actor: string, record: VersionRecord): VersionRecord {
    const promoted = { ...record, isPromoted: true };
    this.#log.append(actor, { type: "version-promoted", version: record.version }, () => this.put(promoted));
    return promoted;
  }

  /** Call inside a transaction. */
  put(record: VersionRecord): void {
    this.#records.putSync(record.version, record);
  }

  /** Call inside a transaction. */
  remove(version: number): void {
    this.#records.removeSync(version);
  }
}
