import { isUtf8 } from "node:buffer";
import iconv from "iconv-lite";
import { chardet } from "jschardet";
import { type Capture, UnreadableFile } from "./adapter.js";
import { cleanText } from "./clean-text.js";
import { binaryFormatReason } from "./refusals.js";

/** Of the detector's encodings, those in everyday use. With the rest, it takes short files for rare ones. */
export const USUAL_ENCODINGS =
  `ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be cp1250 cp1251 cp1252
  cp1253 cp1254 cp1255 cp1256 cp1257 cp874 cp932 cp949 gb18030 big5hkscs euc-jis-2004 koi8-r koi8-u cp866
  iso-8859-2 iso-8859-5`.split(/\s+/);
const OPENING_LENGTH = 8192;

export interface Decoded {
  text: string;
  /** What the bytes were read as, if they were not UTF-8. */
  encoding: string | undefined;
}

/** Decodes a file to clean text without a byte order mark, or throws `UnreadableFile`. */
export function decodeText(bytes: Uint8Array): Decoded {
  const buffer = asBuffer(bytes);
  const refusal = binaryFormatReason(buffer);
  if (refusal) throw new UnreadableFile(refusal);
  const encoding = detectEncoding(buffer, USUAL_ENCODINGS);
  const text = cleanText(iconv.decode(buffer, encoding));
  if (isBinary(text)) throw new UnreadableFile("binary file");
  // Plain ASCII fits many encodings, and whichever was named is no news.
  if (isUtf8(buffer) && !/^utf-(?:16|32)/.test(encoding)) return { text, encoding: undefined };
  return { text, encoding: encoding === "utf-8" ? "utf-8, with bytes that could not be read" : encoding };
}

/** The detector weighs byte order marks, declarations in HTML and XML, and the text itself. */
export function detectEncoding(bytes: Uint8Array, includeEncodings: string[]): string {
  const { encoding } = chardet.detect(bytes, { includeEncodings, maxBytes: bytes.length + 1 });
  // ASCII is part of UTF-8, which is decoded several times as fast.
  return (encoding ?? "utf-8").toLowerCase().replace(/^(?:ascii|utf-8-sig)$/, "utf-8");
}

/** The `capture` of an adapter for a format that is text. */
export function fromText(captureText: (text: string) => Capture): (bytes: Uint8Array) => Capture {
  return (bytes) => {
    const { text, encoding } = decodeText(bytes);
    return withEncoding(captureText(text), encoding);
  };
}

export function withEncoding(capture: Capture, encoding: string | undefined): Capture {
  return encoding === undefined ? capture : { ...capture, encoding };
}

/** Bytes whose encoding the user has stated, as UTF-8 with the mark that leaves no doubt of that. */
export function asMarkedUtf8(bytes: Uint8Array, encoding: string): Buffer {
  return iconv.encode(iconv.decode(asBuffer(bytes), encoding), "utf-8", { addBOM: true });
}

/** For formats that are split as bytes: drops a byte order mark, and turns UTF-16 into UTF-8. */
export function asciiCompatible(bytes: Uint8Array): Buffer {
  const buffer = asBuffer(bytes);
  const opening = buffer.toString("latin1", 0, 3);
  if (opening === "\xef\xbb\xbf") return buffer.subarray(3);
  return /^(?:\xff\xfe|\xfe\xff)/.test(opening) ? Buffer.from(iconv.decode(buffer, "utf-16")) : buffer;
}

/** The same memory, not a copy. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the purpose
const CONTROL_CHARACTERS = /[\0-\x06\x0e-\x19\x1c-\x1f]/g;

/** A stray control character, even a zero, does not make text binary. */
function isBinary(text: string): boolean {
  const opening = text.slice(0, OPENING_LENGTH);
  const [sample, tolerance] = opening.includes("\0") ? [opening, 0.01] : [opening.slice(0, 512), 0.05];
  return (sample.match(CONTROL_CHARACTERS)?.length ?? 0) > Math.max(1, sample.length * tolerance);
}
