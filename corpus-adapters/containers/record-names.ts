import { createHash } from "node:crypto";
import { printableName } from "../scan/raw-names.js";

const MAX_RECORD_LENGTH = 500;

/** A name for what has none, which stays the same wherever in its file it moves. */
export function fingerprint(content: Uint8Array | string): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 12);
}

/** Makes the records of one file printable and unique. */
export class RecordNames {
  private readonly uses = new Map<string, number>();

  /** The first to ask keeps the plain name. Later ones are told apart by content, and true copies by number. */
  claim(wanted: string, content: Uint8Array | string): string {
    const printable = printableName(wanted.replaceAll("\0", "").toWellFormed());
    const isLong = printable.length > MAX_RECORD_LENGTH;
    let name = isLong ? `${printable.slice(0, MAX_RECORD_LENGTH).toWellFormed()}~${fingerprint(printable)}` : printable;
    if (name === "" || this.uses.has(name)) name = `${name}~${fingerprint(content)}`;
    for (let count = this.uses.get(name); count !== undefined; count = this.uses.get(name)) {
      this.uses.set(name, count + 1);
      name = `${name}~${count + 1}`;
    }
    this.uses.set(name, 1);
    return name;
  }
}
