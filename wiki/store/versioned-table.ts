import { isDeepStrictEqual } from "node:util";
import type { Database, RootDatabase } from "lmdb";
import { valueHash } from "../content-hash.js";

/** Each value holds from its version until the next one's; `null` marks a removal. */
type History<Value> = [fromVersion: number, value: Value | null][];

/** Tells a list of written keys from the lack of one, as in a store of an earlier release. */
const ALL_LISTED = 0;

export interface RowChange<Value> {
  id: string;
  before: Value | undefined;
  after: Value | undefined;
}

/**
 * A table that can be read as of any version. A version costs a history entry for each row that it changed.
 * Only the draft version is ever written, so readers of a published one need no lock.
 */
export class VersionedTable<Value> {
  /** A row has its id only if its key cannot hold it. */
  readonly #rows: Database<[history: History<Value>, id?: string], string>;
  /** By table, the last version that wrote to it, which spares an idle night from reading every row. */
  readonly #lastWrites: Database<number, string>;
  /** The keys that the last version wrote, after `ALL_LISTED`. The first version lists none. */
  readonly #written: Database<string, [table: string, key: string | typeof ALL_LISTED]>;
  readonly #name: string;

  constructor(root: RootDatabase, name: string) {
    this.#rows = root.openDB({ name, encoding: "json" });
    this.#lastWrites = root.openDB({ name: "last-writes", encoding: "ordered-binary" });
    this.#written = root.openDB({ name: "last-written", encoding: "string" });
    this.#name = name;
  }

  get(id: string, version: number): Value | undefined {
    return valueAt(this.#history(id), version);
  }

  /** The version in which the row got the value that it has in `version`. */
  since(id: string, version: number): number | undefined {
    return this.#history(id).findLast(([from]) => from <= version)?.[0];
  }

  /** Sets the row, or removes it when `value` is undefined, from `version` on. Call inside a transaction. */
  set(id: string, version: number, value: Value | undefined): void {
    const stored = this.#history(id);
    if (stored.length === 0 && value === undefined) return;
    const history = stored.filter(([from]) => from < version);
    if (!isDeepStrictEqual(valueAt(history, version), value)) history.push([version, value ?? null]);
    if (!isDeepStrictEqual(history, stored)) this.#store(id, history);
  }

  /** In order of id; with a `prefix`, only the ids that start with it. */
  *entries(version: number, prefix = ""): Generator<[id: string, value: Value]> {
    const start = prefix.slice(0, MAX_KEY_CHARACTERS);
    for (const { key, value: row } of this.#rows.getRange(start ? { start } : {})) {
      if (!key.startsWith(start)) return;
      const [history, id = key] = row;
      const value = valueAt(history, version);
      if (value !== undefined && id.startsWith(prefix)) yield [id, value];
    }
  }

  /** The ids that contain `text`, in order. Far quicker than `entries`, since other rows are not decoded. */
  *idsContaining(text: string, version: number): Generator<string> {
    for (const key of this.#rows.getKeys()) {
      // A long key holds only the start of its id.
      const row = key.length > MAX_KEY_CHARACTERS || key.includes(text) ? this.#rows.get(key) : undefined;
      const [history = [], id = key] = row ?? [];
      if (valueAt(history, version) !== undefined && id.includes(text)) yield id;
    }
  }

  /** The rows in which `version` differs from `since`. */
  *changes(version: number, since: number = version - 1): Generator<RowChange<Value>> {
    const earlier = Math.min(version, since);
    if (this.#lastWrite() <= earlier) return;
    const isListed = this.#lastWrite() === earlier + 1 && this.#written.doesExist([this.#name, ALL_LISTED]);
    for (const [id, history] of isListed ? this.#lastWritten() : this.#histories()) {
      const [before, after] = [valueAt(history, since), valueAt(history, version)];
      if (before !== after && !isDeepStrictEqual(before, after)) yield { id, before, after };
    }
  }

  hasChanges(version: number): boolean {
    for (const _ of this.changes(version)) return true;
    return false;
  }

  /** The rows that some version has, and this one has not. */
  *absentIn(version: number): Generator<string> {
    for (const [id, history] of this.#histories()) if (valueAt(history, version) === undefined) yield id;
  }

  /** Each value that the row has held in the versions still kept, oldest first. */
  pastValues(id: string): Value[] {
    return this.#history(id).flatMap(([, value]) => (value === null ? [] : [value]));
  }

  /** Makes `version` equal to `model`, and returns the rows that this changed. Call inside a transaction. */
  copy(model: number, version: number): string[] {
    const changes = [...this.changes(model, version)];
    for (const { id, after } of changes) this.set(id, version, after);
    return changes.map(({ id }) => id);
  }

  /** Drops the values that no version in `kept` holds. Call inside a transaction. */
  keepOnly(kept: number[]): void {
    const trimmed: [string, History<Value>][] = [];
    for (const [id, history] of this.#histories()) {
      const isNeeded = ([from]: History<Value>[number], position: number): boolean =>
        kept.some((version) => from <= version && version < (history[position + 1]?.[0] ?? Number.POSITIVE_INFINITY));
      const needed = withoutRepeats(history.filter(isNeeded));
      if (needed.length < history.length) trimmed.push([id, needed]);
    }
    for (const [id, history] of trimmed) this.#store(id, history);
  }

  /** Changes the past, as only a purge may: the row becomes `valueIn` each of `versions`. Call inside a transaction. */
  rewrite(id: string, versions: number[], valueIn: (version: number) => Value | undefined): void {
    this.#store(id, withoutRepeats(versions.map((version) => [version, valueIn(version) ?? null])));
  }

  /** Every value that any version has held. */
  *everyEntry(): Generator<[id: string, value: Value]> {
    for (const [id, history] of this.#histories()) {
      for (const [, value] of history) if (value !== null) yield [id, value];
    }
  }

  #store(id: string, history: History<Value>): void {
    const key = tableKey(id);
    const [version = 0] = history.at(-1) ?? [];
    if (version > this.#lastWrite()) this.#beginWriting(version);
    if (version > 1 && version === this.#lastWrite()) this.#written.putSync([this.#name, key], "");
    else if (this.#lastWrite() > 1) this.#written.removeSync([this.#name, key]);
    if (history.length > 0) this.#rows.putSync(key, key === id ? [history] : [history, id]);
    else this.#rows.removeSync(key);
  }

  #beginWriting(version: number): void {
    this.#lastWrites.putSync(this.#name, version);
    for (const key of [...this.#writtenKeys()]) this.#written.removeSync([this.#name, key]);
    if (version > 1) this.#written.putSync([this.#name, ALL_LISTED], "");
  }

  *#writtenKeys(): Generator<string> {
    for (const [table, key] of this.#written.getKeys({ start: [this.#name] })) {
      if (table !== this.#name) return;
      if (key !== ALL_LISTED) yield key;
    }
  }

  #lastWritten(): [id: string, history: History<Value>][] {
    return Array.from(this.#writtenKeys(), (key) => {
      const [history = [], id = key] = this.#rows.get(key) ?? [];
      return [id, history];
    });
  }

  #history(id: string): History<Value> {
    return this.#rows.get(tableKey(id))?.[0] ?? [];
  }

  #histories(): Iterable<[id: string, history: History<Value>]> {
    return this.#rows.getRange().map(({ key, value: [history, id = key] }): [string, History<Value>] => [id, history]);
  }

  #lastWrite(): number {
    return this.#lastWrites.get(this.#name) ?? 0;
  }
}

function withoutRepeats<Value>(history: History<Value>): History<Value> {
  return history.filter(([, value], position) => !isDeepStrictEqual(value, history[position - 1]?.[1] ?? null));
}

function valueAt<Value>(history: History<Value>, version: number): Value | undefined {
  return history.findLast(([from]) => from <= version)?.[1] ?? undefined;
}

/** LMDB keys stop at 1,978 bytes, and a character can take three. */
const MAX_KEY_CHARACTERS = 500;

/** LMDB's key encoding gives these a meaning of their own. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the purpose
const NOT_FOR_KEYS = /[\x00-\x1f\p{Cs}]/gu;

/** A key for any id. Most are their own. */
export function tableKey(id: string): string {
  if (id.length <= MAX_KEY_CHARACTERS && id !== "" && id.search(NOT_FOR_KEYS) < 0) return id;
  return `${id.slice(0, MAX_KEY_CHARACTERS).replace(NOT_FOR_KEYS, " ")}${valueHash(id)}`;
}
