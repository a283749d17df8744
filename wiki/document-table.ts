import type { Database, RootDatabase } from "lmdb";
import type { Capture, Link, Place } from "../corpus-adapters/adapter.js";
import { compress, decompress } from "./compression.js";
import type { Passage, Profile, TitledPassage } from "./document.js";
import { DreamwikiError } from "./errors.js";
import type { Finding } from "./focus.js";

/** A document in its stored form. Workers do the packing, so that the coordinator only copies bytes. */
export interface PackedDocument {
  hash: string;
  profile: string;
  structure: Uint8Array;
  chunks: Uint8Array[];
  places: Place[] | undefined;
}

/** Passages are compressed in groups: enough to compress well, few enough that one hit is cheap to read. */
const PASSAGES_PER_CHUNK = 16;

type Structure = Omit<Capture, "text">;

interface ChunkHeader {
  title: string | undefined;
  passages: [startLine: number, endLine: number, length: number, headings: string[]][];
}

export function packDocument(
  hash: string,
  { markup, title, headings, paragraphs, symbols, links, places }: Structure,
  passages: Passage[],
  profile: Profile,
): PackedDocument {
  const chunks: Uint8Array[] = [];
  for (let first = 0; first < passages.length; first += PASSAGES_PER_CHUNK) {
    chunks.push(packChunk(title, passages.slice(first, first + PASSAGES_PER_CHUNK)));
  }
  const structure = compress(JSON.stringify({ markup, title, headings, paragraphs, symbols, links }));
  return { hash, profile: JSON.stringify(profile), structure, chunks, places };
}

/** Captured text, stored once for each content hash whatever paths and versions refer to it. */
export class DocumentTable {
  readonly #profiles: Database<string, string>;
  /** Part 0 of a document is its structure, and the chunks of its text follow. */
  readonly #parts: Database<Uint8Array, [hash: string, part: number]>;
  readonly #places: Database<Place[], string>;
  readonly #findings: Database<[lenses: string, findings: Finding[]], string>;

  constructor(root: RootDatabase) {
    this.#profiles = root.openDB({ name: "profiles", encoding: "string" });
    this.#parts = root.openDB({ name: "document-parts", encoding: "binary" });
    this.#findings = root.openDB({ name: "findings", encoding: "json" });
    this.#places = root.openDB({ name: "places", encoding: "json" });
  }

  has(hash: string): boolean {
    return this.#profiles.doesExist(hash);
  }

  /** Call inside a transaction. */
  add({ hash, profile, structure, chunks, places }: PackedDocument): void {
    if (this.has(hash)) return;
    this.#profiles.putSync(hash, profile);
    if (places?.length) this.#places.putSync(hash, places);
    for (const [part, bytes] of [structure, ...chunks].entries()) this.#parts.putSync([hash, part], bytes);
  }

  /** Call inside a transaction. */
  remove(hash: string): void {
    for (const key of [...this.#parts.getKeys({ start: [hash], end: [hash, Number.MAX_SAFE_INTEGER] })])
      this.#parts.removeSync(key);
    this.#profiles.removeSync(hash);
    this.#places.removeSync(hash);
    this.#findings.removeSync(hash);
  }

  /** What the lenses with this hash found in it, if they were the last to look. */
  findings(hash: string, lenses: string): Finding[] | undefined {
    const [key, findings] = this.#findings.get(hash) ?? [];
    return key === lenses ? findings : undefined;
  }

  /** Call inside a transaction. */
  setFindings(hash: string, lenses: string, findings: Finding[]): void {
    this.#findings.putSync(hash, [lenses, findings]);
  }

  hashes(): Iterable<string> {
    return this.#profiles.getKeys();
  }

  /** The page, slide or sheet that a line is on, in a format that has them. */
  placeAt(hash: string, line: number): string | undefined {
    return this.#places.get(hash)?.findLast((place) => place.line <= line)?.label;
  }

  profile(hash: string): Profile {
    return JSON.parse(this.#profiles.get(hash) ?? missing(hash));
  }

  /** `ordinal` counts from 0. `chunks` spares a caller who reads many passages from unpacking a chunk twice. */
  passage(hash: string, ordinal: number, chunks = new Map<string, TitledPassage[]>()): TitledPassage | undefined {
    const chunk = Math.floor(ordinal / PASSAGES_PER_CHUNK);
    const key = `${hash}:${chunk}`;
    if (!chunks.has(key) && this.#parts.doesExist([hash, chunk + 1])) chunks.set(key, this.#chunk(hash, chunk));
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
    return { ...this.#structure(hash), text: this.text(hash) };
  }

  links(hash: string): Link[] {
    return this.#structure(hash).links;
  }

  /** Whether all of a document can be read back, at the length that it was stored with. */
  isWhole(hash: string): boolean {
    try {
      return Buffer.byteLength(this.document(hash).text) === this.profile(hash).textBytes;
    } catch {
      return false;
    }
  }

  #structure(hash: string): Structure {
    return JSON.parse(this.#part(hash, 0));
  }

  #chunk(hash: string, chunk: number): TitledPassage[] {
    return unpackChunk(this.#part(hash, chunk + 1));
  }

  #part(hash: string, part: number): string {
    return decompress(this.#parts.get([hash, part]) ?? missing(hash));
  }
}

function packChunk(title: string | undefined, passages: Passage[]): Uint8Array {
  const header: ChunkHeader = {
    title,
    passages: passages.map(({ startLine, endLine, text, headings }) => [startLine, endLine, text.length, headings]),
  };
  return compress(`${JSON.stringify(header)}\n${passages.map(({ text }) => text).join("")}`);
}

function unpackChunk(chunk: string): TitledPassage[] {
  let offset = chunk.indexOf("\n") + 1;
  const { title, passages }: ChunkHeader = JSON.parse(chunk.slice(0, offset));
  return passages.map(([startLine, endLine, length, headings]) => {
    offset += length;
    return { title, startLine, endLine, headings, text: chunk.slice(offset - length, offset) };
  });
}

function missing(hash: string): never {
  throw new DreamwikiError(`the store has lost the text of document ${hash}; run "dreamwiki check"`);
}
