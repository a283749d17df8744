import { isAscii, isUtf8 } from "node:buffer";
import { analyse } from "chardet";
import iconv from "iconv-lite";
import { UnreadableFile } from "./adapter.js";
import { binaryFormatReason } from "./refusals.js";

const SAMPLE_BYTES = 8192;

/** UTF-32 leads because its little-endian mark starts with UTF-16's. */
const BYTE_ORDER_MARKS: [prefix: string, encoding: string][] = [
  ["\xff\xfe\0\0", "utf-32le"],
  ["\0\0\xfe\xff", "utf-32be"],
  ["\xff\xfe", "utf-16le"],
  ["\xfe\xff", "utf-16be"],
  ["\xef\xbb\xbf", "utf-8"],
];

/** Below this confidence, a guess is no better than chance. */
const TRUSTED_CONFIDENCE = 30;
const LATIN_CONFIDENCE = 15;
const LATIN_LEAD = 1.3;
/** For text too short to recognise. GB2312 leads: few texts in the others keep to its ranges. */
const SHORT_TEXT_ENCODINGS: [encoding: string, bytes: RegExp][] = [
  ["gb18030", /^(?:[^\x80-\xff]|[\xa1-\xf7][\xa1-\xfe])+$/],
  ["big5", /^(?:[^\x80-\xff]|[\xa1-\xf9][\x40-\x7e\xa1-\xfe])+$/],
  ["shift_jis", /^(?:[^\x80-\xff]|[\x81-\x9f\xe0-\xea][\x40-\xfc])+$/],
];

/**
 * Decodes a file to well-formed text with `\n` line ends and no byte order mark, or throws `UnreadableFile`.
 * `declaredEncoding` finds the encoding that the file's opening names; it is asked only when the bytes are not UTF-8.
 */
export function decodeText(bytes: Uint8Array, declaredEncoding?: (opening: string) => string | undefined): string {
  const buffer = asBuffer(bytes);
  const refusal = binaryFormatReason(buffer);
  if (refusal) throw new UnreadableFile(refusal);

  const unicode = unicodeEncoding(buffer);
  const text = unicode ? iconv.decode(buffer, unicode).toWellFormed() : decodeBytes(buffer, declaredEncoding);
  if (isBinary(text)) throw new UnreadableFile("binary file");
  return withLineFeeds(text);
}

/** Gives a string from a parser the form that `decodeText` promises. */
export function normalizeText(text: string): string {
  return withLineFeeds(text.replaceAll("\0", "").toWellFormed());
}

/** For formats that are split as bytes: drops a byte order mark, and turns UTF-16 and UTF-32 into UTF-8. */
export function asciiCompatible(bytes: Uint8Array): Buffer {
  const buffer = asBuffer(bytes);
  const encoding = unicodeEncoding(buffer);
  if (encoding === "utf-8") return buffer.subarray(3);
  return encoding ? Buffer.from(iconv.decode(buffer, encoding)) : buffer;
}

/** The same memory, not a copy. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

function withLineFeeds(text: string): string {
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

function unicodeEncoding(buffer: Buffer): string | undefined {
  const prefix = buffer.toString("latin1", 0, 4);
  return BYTE_ORDER_MARKS.find(([mark]) => prefix.startsWith(mark))?.[1] ?? unmarkedUtf16(buffer);
}

function decodeBytes(buffer: Buffer, declaredEncoding?: (opening: string) => string | undefined): string {
  if (isAscii(buffer)) {
    // Japanese mail and older pages switch character sets by escapes, all within seven bits.
    const isJis = buffer.subarray(0, SAMPLE_BYTES).includes("\x1b$B");
    return isJis ? new TextDecoder("iso-2022-jp").decode(buffer) : buffer.toString("latin1");
  }
  if (isUtf8(buffer)) return buffer.toString("utf8");

  const opening = buffer.toString("latin1", 0, SAMPLE_BYTES);
  if (isBinary(opening)) throw new UnreadableFile("binary file");
  const encoding = usableEncoding(declaredEncoding?.(opening)) ?? guessEncoding(buffer);
  return iconv.decode(buffer, encoding).toWellFormed();
}

/** UTF-16 without a mark shows as a zero in every other byte, as long as the text is mostly Latin. */
function unmarkedUtf16(buffer: Buffer): string | undefined {
  const sample = buffer.subarray(0, 512);
  if (!sample.includes(0) || sample.length < 8) return undefined;
  const zeroShare = (parity: number): number =>
    sample.filter((byte, index) => byte === 0 && index % 2 === parity).length / (sample.length / 2);
  const [even, odd] = [zeroShare(0), zeroShare(1)];
  if (odd > 0.7 && even < 0.05) return "utf-16le";
  if (even > 0.7 && odd < 0.05) return "utf-16be";
  return undefined;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the purpose
const CONTROL_CHARACTERS = /[\0-\x06\x0e-\x19\x1c-\x1f]/g;

/** A stray control character, even a zero, does not make text binary. */
function isBinary(text: string): boolean {
  const opening = text.slice(0, SAMPLE_BYTES);
  const [sample, tolerance] = opening.includes("\0") ? [opening, 0.01] : [opening.slice(0, 512), 0.05];
  return (sample.match(CONTROL_CHARACTERS)?.length ?? 0) > Math.max(1, sample.length * tolerance);
}

function usableEncoding(name: string | undefined): string | undefined {
  // A declaration that could be read byte by byte is not in UTF-16, and these bytes are known not to be UTF-8.
  if (name === undefined || /^(?:utf|ucs)/i.test(name)) return undefined;
  // As in browsers: text that claims Latin-1 uses Windows' curly quotes all the same.
  if (/^(?:iso-?8859-1|latin-?1|(?:us-)?ascii)$/i.test(name)) return "windows-1252";
  return /^(?:hex|base64|binary)$/i.test(name) || !iconv.encodingExists(name) ? undefined : name;
}

function guessEncoding(buffer: Buffer): string {
  // Detection is slow and learns nothing from ASCII, so it starts on the first line that has something else.
  const firstHighByte = buffer.findIndex((byte) => byte > 0x7f);
  const start = Math.max(buffer.lastIndexOf("\n", firstHighByte) + 1, firstHighByte - 200);
  if (isDamagedUtf8(buffer.toString("utf8", start, start + 32 * SAMPLE_BYTES))) return "utf-8";

  const sample = buffer.subarray(start, start + SAMPLE_BYTES);
  if (!hasForeignWords(sample)) return latinCodePage(sample);
  const guess = analyse(sample).find(
    ({ name, confidence }) => confidence >= TRUSTED_CONFIDENCE && usableEncoding(name),
  );
  const fallback = SHORT_TEXT_ENCODINGS.find(([, bytes]) => bytes.test(sample.toString("latin1")));
  return usableEncoding(guess?.name) ?? fallback?.[0] ?? "windows-1252";
}

/** The Latin code pages share most letters, so only the language tells them apart. Western wins a close call. */
function latinCodePage(sample: Buffer): string {
  const guesses = analyse(sample);
  const confidenceIn = (names: RegExp): number => guesses.find(({ name }) => names.test(name))?.confidence ?? 0;
  const required = Math.max(confidenceIn(/8859-1$|1252/) * LATIN_LEAD, LATIN_CONFIDENCE);
  if (confidenceIn(/8859-9|1254/) > required) return "windows-1254";
  if (confidenceIn(/8859-2|1250/) <= required) return "windows-1252";
  // The ISO page has letters where Windows has rare signs, and nothing in 0x80 to 0x9f.
  const text = sample.toString("latin1");
  return /[\xb1\xb6]/.test(text) && !/[\x80-\x9f]/.test(text) ? "iso-8859-2" : "windows-1250";
}

/** Other encodings form valid UTF-8 sequences only by accident, and far less often than invalid ones. */
function isDamagedUtf8(text: string): boolean {
  const invalid = text.match(/\ufffd/g)?.length ?? 0;
  const valid = text.match(/[\u0080-\ufffc]/g)?.length ?? 0;
  return valid >= invalid;
}

/** Western text has its accents one or two at a time; other scripts have runs of high bytes. */
function hasForeignWords(sample: Buffer): boolean {
  return /[\x80-\xff]{3}|(?:[\x80-\xff][\x40-\xff]){3}/.test(sample.toString("latin1"));
}
