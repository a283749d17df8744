import { crc32 } from "node:zlib";
import type { Database, RootDatabase } from "lmdb";
import type { Capture, Heading, Link, Place } from "../../corpus-adapters/adapter.js";
import { valueHash } from "../content-hash.js";
import type { Finding } from "../plan/matcher.js";
import { decompress, hasChecksum } from "./compression.js";
import { StoreDamaged } from "./damage.js";
import type { Profile, TitledPassage } from "./document.js";
import {
  PASSAGES_PER_CHUNK,
  type PackedDocument,
  type PackedText,
  unpackChunk,
  unpackDocument,
  unpackStructure,
} from "./packed-document.js";
import { SharedChunks } from "./shared-chunks.js";

/** Fills each of LMDB's pages, where an ordinary insert leaves half of it free. */
const APPEND = { append: true };
/** A shorter document is cheap to store again, and quicker to read from neighbouring pages. */
const MIN_SHARED_CHUNKS = 8;
const MAX_OUTLINED_BYTES = 2_000_000;

/** Captured text, stored once for each content hash whatever paths and versions refer to it. */
export class DocumentTable {
  /** Documents are numbered as they come, so that adding one only appends, and neighbours in the corpus are neighbours on disk. */
  readonly #numbers: Database<number, string>;
  readonly #profiles: Database<string, number>;
  /** Part 0 of a document is its structure, and the chunks of its text follow. */
  readonly #parts: Database<Uint8Array, [document: number, part: number]>;
  readonly #shared: SharedChunks;
  readonly #places: Database<Place[], string>;
  readonly #encodings: Database<string, string>;
  readonly #findings: Database<[matchers: string, findings: Finding[]], string>;
  /** Citations of one document tend to follow each other. */
  #lastHeadings: { hash: string; headings: Heading[] | undefined } | undefined;

  constructor(root: RootDatabase) {
    this.#numbers = root.openDB({ name: "document-numbers", encoding: "ordered-binary" });
    this.#profiles = root.openDB({ name: "profiles", encoding: "string" });
    this.#parts = root.openDB({ name: "document-parts", encoding: "binary" });
    this.#shared = new SharedChunks(root);
    this.#findings = root.openDB({ name: "findings", encoding: "json" });
    this.#places = root.openDB({ name: "places", encoding: "json" });
    this.#encodings = root.openDB({ name: "encodings", encoding: "string" });
  }

  has(hash: string): boolean {
    return this.#numbers.doesExist(hash);
  }

  /**
   * The hash to store a document under. That is the hash of its bytes, unless other code has read the same bytes
   * differently: earlier versions cite that reading, so it must stay as it is.
   */
  hashFor(document: PackedDocument): string {
    if (!this.has(document.hash) || !this.isWhole(document.hash)) return document.hash;
    const partsOf = ({ structure, chunks }: PackedText): Uint8Array[] => [structure, ...chunks];
    const [stored, read] = [partsOf(this.packed(document.hash)), partsOf(document)];
    if (Buffer.concat(stored).equals(Buffer.concat(read))) return document.hash;
    // Another release of Node may compress the same text into other bytes.
    const reading = valueHash(read.map(decompress));
    return valueHash(stored.map(decompress)) === reading ? document.hash : valueHash([document.hash, reading]);
  }

  /** A copy that is there stays, unless it is damaged or has no checksums. Call inside a transaction. */
  add(documents: PackedDocument[]): void {
    let [number = 0] = this.#profiles.getKeys({ reverse: true, limit: 1 });
    for (const { hash, profile, structure, chunks, places, encoding } of documents) {
      if (this.has(hash)) {
        if (this.isWhole(hash) && hasChecksum(this.#part(hash, 0))) continue;
        this.remove(hash);
      }
      this.#numbers.putSync(hash, ++number);
      this.#profiles.putSync(number, `${crc32(profile)}${profile}`, APPEND);
      if (places?.length) this.#places.putSync(hash, places);
      if (encoding) this.#encodings.putSync(hash, encoding);
      const stored = chunks.length < MIN_SHARED_CHUNKS ? chunks : chunks.map((chunk) => this.#shared.add(chunk));
      for (const [part, bytes] of [structure, ...stored].entries()) this.#parts.putSync([number, part], bytes, APPEND);
    }
  }

  /** Call inside a transaction. */
  remove(hash: string): void {
    const number = this.#numberOf(hash);
    for (const { key, value } of [...this.#parts.getRange({ start: [number, 0], end: [number + 1, 0] })]) {
      this.#shared.release(value);
      this.#parts.removeSync(key);
    }
    this.#profiles.removeSync(number);
    this.#numbers.removeSync(hash);
    this.#places.removeSync(hash);
    this.#encodings.removeSync(hash);
    this.#findings.removeSync(hash);
  }

  /** What the matchers with this hash found in it, if they were the last to look. */
  findings(hash: string, matchers: string): Finding[] | undefined {
    const [key, findings] = this.#findings.get(hash) ?? [];
    return key === matchers ? findings : undefined;
  }

  /** Call inside a transaction. */
  setFindings(hash: string, matchers: string, findings: Finding[]): void {
    this.#findings.putSync(hash, [matchers, findings]);
  }

  hashes(): Iterable<string> {
    return this.#numbers.getKeys();
  }

  /** The page, slide or sheet that a line is on, in a format that has them. */
  placeAt(hash: string, line: number): string | undefined {
    return this.places(hash).findLast((place) => place.line <= line)?.label;
  }

  /** Where the tool that a document came from shows a line of it, if it says. */
  urlAt(hash: string, line: number): string | undefined {
    const places = this.places(hash);
    return (places.findLast((place) => place.line <= line) ?? places[0])?.url;
  }

  /** The capture that an outside program helped to make, which is too slow to make again. */
  madeByProgram(hash: string): Capture | undefined {
    if (!this.has(hash) || !this.isWhole(hash)) return undefined;
    const capture = this.document(hash);
    return capture.program && { ...capture, places: this.#places.get(hash) };
  }

  /** Where each page, slide, sheet or message starts. */
  places(hash: string): Place[] {
    return this.#places.get(hash) ?? [];
  }

  /** The documents whose bytes were not UTF-8, each with what they were read as. */
  encodings(): Iterable<[hash: string, encoding: string]> {
    return this.#encodings.getRange().map(({ key, value }): [string, string] => [key, value]);
  }

  profile(hash: string): Profile {
    const stored = this.#profiles.get(this.#numberOf(hash)) ?? damaged();
    // Its checksum comes first. Earlier releases wrote none.
    const start = stored.indexOf("{");
    const json = stored.slice(start);
    return start === 0 || stored.slice(0, start) === String(crc32(json)) ? JSON.parse(json) : damaged();
  }

  /** `ordinal` counts from 0. `chunks` spares a caller who reads many passages from unpacking a chunk twice. */
  passage(hash: string, ordinal: number, chunks = new Map<string, TitledPassage[]>()): TitledPassage | undefined {
    const chunk = Math.floor(ordinal / PASSAGES_PER_CHUNK);
    const key = `${hash}:${chunk}`;
    if (!chunks.has(key) && this.#parts.doesExist([this.#numberOf(hash), chunk + 1]))
      chunks.set(key, this.#chunk(hash, chunk));
    return chunks.get(key)?.[ordinal % PASSAGES_PER_CHUNK];
  }

  *passages(hash: string): Generator<TitledPassage> {
    const chunks = Math.ceil(this.profile(hash).passages / PASSAGES_PER_CHUNK);
    for (let chunk = 0; chunk < chunks; chunk++) yield* this.#chunk(hash, chunk);
  }

  text(hash: string): string {
    return Array.from(this.passages(hash), ({ text }) => text).join("");
  }

  document(hash: string): Capture {
    return unpackDocument(this.packed(hash));
  }

  /** As it is stored, for a worker to unpack. */
  packed(hash: string): PackedText {
    const chunks = Math.ceil(this.profile(hash).passages / PASSAGES_PER_CHUNK);
    return {
      structure: this.#part(hash, 0),
      chunks: Array.from({ length: chunks }, (_, chunk) => this.#part(hash, chunk + 1)),
    };
  }

  links(hash: string): Link[] {
    return unpackStructure(this.#part(hash, 0)).links;
  }

  /** Those of comments in code are left out. Nothing for a document that is too large to unpack for each hit. */
  headings(hash: string): Heading[] | undefined {
    if (this.#lastHeadings?.hash === hash) return this.#lastHeadings.headings;
    const { isCode, textBytes } = this.profile(hash);
    const headings = isCode
      ? []
      : textBytes > MAX_OUTLINED_BYTES
        ? undefined
        : unpackStructure(this.#part(hash, 0)).headings;
    this.#lastHeadings = { hash, headings };
    return headings;
  }

  /** Whether all of a document can be read back, at the length that it was stored with. */
  isWhole(hash: string): boolean {
    try {
      return Buffer.byteLength(this.document(hash).text) === this.profile(hash).textBytes;
    } catch {
      return false;
    }
  }

  #chunk(hash: string, chunk: number): TitledPassage[] {
    return unpackChunk(this.#part(hash, chunk + 1));
  }

  #part(hash: string, part: number): Uint8Array {
    return this.#shared.resolve(this.#parts.get([this.#numberOf(hash), part]) ?? damaged()) ?? damaged();
  }

  /** No document has the number 0. */
  #numberOf(hash: string): number {
    return this.#numbers.get(hash) ?? 0;
  }
}

function damaged(): never {
  throw new StoreDamaged("captured text");
}
