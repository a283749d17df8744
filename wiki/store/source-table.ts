import type { Database, RootDatabase } from "lmdb";
import { compareText } from "../ordering.js";
import { tableKey, VersionedTable } from "./versioned-table.js";

/** A file's metadata. While it stays the same, the file need not be read again. */
export interface FileStamp {
  size: number;
  modifiedMs: number;
  changedMs: number;
}

/** Some file systems count time in steps of this length, so a file can change again without its stamp doing so. */
export const COARSEST_CLOCK_MS = 2000;

/** A file as it was when last read. */
export interface LastReading extends FileStamp {
  bytesHash: string;
}

/** What became of a file or of a record in it: a document, a reason why there is none, or both when a part is missing. */
export interface SourceOutcome {
  id: string;
  hash?: string;
  reason?: string;
}

/** A file or folder that keeps its last text although it cannot be read. */
export interface Unreadable {
  path: string;
  reason: string;
  sinceMs: number;
}

/** The fingerprints of a scan that left nothing to read. */
export interface SettledScan {
  listing: string;
  stamps: string;
  /** One for each run of neighbouring files. */
  runs: string[];
}

const SCAN = "scan";

/** Which document each path holds in each version. A move or a copy costs a row. Write inside a transaction. */
export class SourceTable {
  readonly hashes: VersionedTable<string>;
  readonly skipReasons: VersionedTable<string>;
  /** The ids of the records in each file that has any. */
  readonly records: VersionedTable<string[]>;
  readonly #unreadable: Database<Unreadable, string>;
  /** Every path that holds a document in any version, for getting from a search hit to its sources. The value is the id, if the key cannot hold it. */
  readonly #holders: Database<string, [hash: string, key: string]>;
  readonly #readings: Database<[size: number, modifiedMs: number, changedMs: number, bytesHash: string], string>;

  readonly #settled: Database<SettledScan, typeof SCAN>;

  constructor(root: RootDatabase) {
    this.#settled = root.openDB({ name: "settled-scan", encoding: "json" });
    this.hashes = new VersionedTable(root, "sources");
    this.skipReasons = new VersionedTable(root, "skipped");
    this.records = new VersionedTable(root, "records");
    this.#unreadable = root.openDB({ name: "unreadable", encoding: "json" });
    this.#holders = root.openDB({ name: "holders", encoding: "string" });
    this.#readings = root.openDB({ name: "readings", encoding: "json" });
  }

  /** Makes `outcomes` all that a file holds. */
  setFile(file: string, version: number, outcomes: SourceOutcome[]): void {
    const ids = new Set(outcomes.map(({ id }) => id));
    const gone = [file, ...(this.records.get(file, version) ?? [])].filter((id) => !ids.has(id));
    for (const { id, hash, reason } of [...gone.map((id): SourceOutcome => ({ id })), ...outcomes]) {
      this.hashes.set(id, version, hash);
      this.skipReasons.set(id, version, reason);
      if (hash) this.#addHolder(hash, id);
    }
    ids.delete(file);
    this.records.set(file, version, ids.size > 0 ? [...ids] : undefined);
  }

  /** Gives `version` the sources of `model`. What was last read no longer matches the rows that change, so their files are read again. */
  copy(model: number, version: number): void {
    for (const table of [this.hashes, this.skipReasons, this.records])
      for (const id of table.copy(model, version)) this.forgetReading(id);
  }

  /** Changes the past, as only an erasure may: the document that a source has in each of `versions`. */
  rewrite(id: string, versions: number[], change: (hash: string) => string | undefined): void {
    this.hashes.rewrite(id, versions, (version) => {
      const hash = this.hashes.get(id, version);
      return hash && change(hash);
    });
    for (const hash of this.hashes.pastValues(id)) this.#addHolder(hash, id);
    this.forgetReading(id);
  }

  #addHolder(hash: string, id: string): void {
    this.#holders.putSync([hash, tableKey(id)], tableKey(id) === id ? "" : id);
  }

  lastReading(file: string): LastReading | undefined {
    const row = this.#readings.get(tableKey(file));
    return row && { size: row[0], modifiedMs: row[1], changedMs: row[2], bytesHash: row[3] };
  }

  setLastReading(file: string, { size, modifiedMs, changedMs }: FileStamp, bytesHash: string): void {
    this.#readings.putSync(tableKey(file), [size, modifiedMs, changedMs, bytesHash]);
  }

  /** The next run will read the source's file, whatever its metadata. */
  forgetReading(id: string): void {
    this.setSettledScan(undefined);
    for (const file of possibleFilesOf(id)) this.#readings.removeSync(tableKey(file));
  }

  settledScan(): SettledScan | undefined {
    return this.#settled.get(SCAN);
  }

  setSettledScan(scan: SettledScan | undefined): void {
    if (scan === undefined) this.#settled.removeSync(SCAN);
    else this.#settled.putSync(SCAN, scan);
  }

  forgetAllReadings(): void {
    this.setSettledScan(undefined);
    this.#readings.clearSync();
  }

  unreadable(): Unreadable[] {
    return Array.from(this.#unreadable.getRange(), ({ value }) => value);
  }

  unreadableSince(path: string): number | undefined {
    return this.#unreadable.get(tableKey(path))?.sinceMs;
  }

  setUnreadable(entry: Unreadable): void {
    this.#unreadable.putSync(tableKey(entry.path), entry);
  }

  setReadable(path: string): void {
    this.#unreadable.removeSync(tableKey(path));
  }

  /** The file that a source is, or is a record of. */
  fileOf(id: string, version: number): string {
    return possibleFilesOf(id).find((file) => this.records.get(file, version) !== undefined) ?? id;
  }

  /** The sources that hold a document in `version`, shortest path first. */
  holders(hash: string, version: number): string[] {
    return this.everHolding(hash)
      .filter((id) => this.hashes.get(id, version) === hash)
      .sort((a, b) => a.length - b.length || compareText(a, b));
  }

  everHolding(hash: string): string[] {
    const ids: string[] = [];
    for (const { key, value: id } of this.#holders.getRange({ start: [hash] })) {
      if (key[0] !== hash) break;
      ids.push(id || key[1]);
    }
    return ids;
  }

  /** Forgets the holders that no version has any more, and returns the documents that are still held. */
  sweepHolders(): Set<string> {
    const held = new Set<string>();
    const former: [string, string][] = [];
    for (const { key, value: id } of this.#holders.getRange()) {
      if (this.hashes.pastValues(id || key[1]).includes(key[0])) held.add(key[0]);
      else former.push(key);
    }
    for (const key of former) this.#holders.removeSync(key);
    return held;
  }
}

export function isSameStamp(a: FileStamp | undefined, b: FileStamp): boolean {
  return a?.size === b.size && a.modifiedMs === b.modifiedMs && a.changedMs === b.changedMs;
}

/** Whether a source is `path`, lies in that folder, or is a record of that file. */
export function isAtOrUnder(id: string, path: string): boolean {
  return id.startsWith(path) && (id.length === path.length || id[path.length] === "/" || id[path.length] === "#");
}

export function withoutEnding(id: string): string {
  return id.replace(/\.\w+$/, "");
}

/** A file's own name may hold a `#` too. */
export function possibleFilesOf(id: string): string[] {
  return [...Array.from(id.matchAll(/(?<=.)#/g), ({ index }) => id.slice(0, index)), id];
}
