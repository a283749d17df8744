import type { Database, RootDatabase } from "lmdb";
import { compareText } from "./ordering.js";
import { tableKey, VersionedTable } from "./versioned-table.js";

/** A file as it was when last read. While its metadata is the same, it need not be read again. */
export interface FileStamp {
  size: number;
  modifiedMs: number;
  changedMs: number;
}

/** What became of a file: the hash of its document, or the reason why it was skipped. */
export type FileOutcome = { hash: string } | { reason: string };

/** Which document each path holds in each version. A move or a copy costs a row. */
export class SourceTable {
  readonly hashes: VersionedTable<string>;
  readonly skipReasons: VersionedTable<string>;
  /** Every path that has ever held a document, for getting from a search hit to its sources. */
  readonly #holders: Database<string, [hash: string, key: string]>;
  readonly #stamps: Database<[size: number, modifiedMs: number, changedMs: number], string>;

  constructor(root: RootDatabase) {
    this.hashes = new VersionedTable(root, "sources");
    this.skipReasons = new VersionedTable(root, "skipped");
    this.#holders = root.openDB({ name: "holders", encoding: "string" });
    this.#stamps = root.openDB({ name: "stamps", encoding: "json" });
  }

  /** Records what became of a file, or that it is gone. Call inside a transaction. */
  set(id: string, version: number, outcome: FileOutcome | undefined, stamp?: FileStamp): void {
    const hash = outcome && "hash" in outcome ? outcome.hash : undefined;
    this.hashes.set(id, version, hash);
    this.skipReasons.set(id, version, outcome && "reason" in outcome ? outcome.reason : undefined);
    if (hash) this.#holders.putSync([hash, tableKey(id)], id);
    if (stamp) this.#stamps.putSync(tableKey(id), [stamp.size, stamp.modifiedMs, stamp.changedMs]);
    else this.#stamps.removeSync(tableKey(id));
  }

  isUntouched(id: string, stamp: FileStamp): boolean {
    const [size, modifiedMs, changedMs] = this.#stamps.get(tableKey(id)) ?? [];
    return size === stamp.size && modifiedMs === stamp.modifiedMs && changedMs === stamp.changedMs;
  }

  /** The sources that hold a document in `version`, shortest path first. */
  holders(hash: string, version: number): string[] {
    const ids: string[] = [];
    for (const { key, value: id } of this.#holders.getRange({ start: [hash] })) {
      if (key[0] !== hash) break;
      if (this.hashes.get(id, version) === hash) ids.push(id);
    }
    return ids.sort((a, b) => a.length - b.length || compareText(a, b));
  }
}
