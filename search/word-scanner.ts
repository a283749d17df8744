/** A slot holds the lengths of a run and of its terms, then the bytes of both. */
const SLOT_BYTES = 64;
const SLOT_HEADER = 2;
const SLOTS = 2 ** 16;

/** Letters, digits, and every byte of a character beyond ASCII. */
const IS_RUN_BYTE = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte > 127 || /[a-z\d]/i.test(String.fromCharCode(byte)) ? 1 : 0,
);
const [SMALL_C, PLUS, HASH] = Buffer.from("c+#");
const LOWERCASE_BIT = 0x20;

/**
 * Replaces each run of word characters by what `analyse` makes of it, and drops all else.
 *
 * This is the hottest loop of a build. It works on bytes and remembers recent runs, so that a repeated
 * word costs no string and no second analysis.
 */
export class WordScanner {
  readonly #analyse: (run: string) => string;
  readonly #slots = Buffer.alloc(SLOTS * SLOT_BYTES);
  #output = Buffer.allocUnsafe(2 ** 16);

  constructor(analyse: (run: string) => string) {
    this.#analyse = analyse;
  }

  scan(text: string): string {
    const input = Buffer.from(`${text}\n`);
    const slots = this.#slots;
    let written = 0;
    for (let position = 0; position < input.length; position++) {
      if (IS_RUN_BYTE[input[position] as number] === 0) continue;
      const start = position;
      let hash = 0;
      for (let byte = input[position] as number; IS_RUN_BYTE[byte] === 1; byte = input[++position] as number) {
        hash = Math.imul(hash ^ byte, 0x01000193);
      }
      const length = position - start + (position - start === 1 ? languageSuffix(input, start) : 0);
      const slot = ((hash ^ (hash >>> 16)) & (SLOTS - 1)) * SLOT_BYTES;

      let same = slots[slot] === length ? 0 : -1;
      while (same >= 0 && same < length && slots[slot + SLOT_HEADER + same] === input[start + same]) same++;
      if (same !== length) {
        written = this.#analyseAndRemember(input, start, length, slot, written);
        continue;
      }
      const output = this.#reserve(written + SLOT_BYTES);
      const from = slot + SLOT_HEADER + length;
      for (let at = from, end = from + (slots[slot + 1] as number); at < end; at++)
        output[written++] = slots[at] as number;
    }
    return this.#output.toString("utf8", 0, written);
  }

  #analyseAndRemember(input: Buffer, start: number, length: number, slot: number, written: number): number {
    const terms = this.#analyse(input.toString("utf8", start, start + length));
    const output = this.#reserve(written + 3 * terms.length);
    const termBytes = output.write(terms, written);
    if (SLOT_HEADER + length + termBytes <= SLOT_BYTES) {
      const slots = this.#slots;
      slots[slot] = length;
      slots[slot + 1] = termBytes;
      let at = slot + SLOT_HEADER;
      for (let offset = 0; offset < length; offset++) slots[at++] = input[start + offset] as number;
      for (let offset = 0; offset < termBytes; offset++) slots[at++] = output[written + offset] as number;
    }
    return written + termBytes;
  }

  #reserve(bytes: number): Buffer {
    if (bytes > this.#output.length) this.#output = Buffer.concat([this.#output], 2 * bytes);
    return this.#output;
  }
}

/** The `++` or `#` after a lone C belongs to the run; without it, C, C++ and C# would be one word. */
function languageSuffix(input: Buffer, start: number): number {
  if (((input[start] as number) | LOWERCASE_BIT) !== SMALL_C) return 0;
  if (input[start + 1] === PLUS && input[start + 2] === PLUS) return 2;
  return input[start + 1] === HASH ? 1 : 0;
}
