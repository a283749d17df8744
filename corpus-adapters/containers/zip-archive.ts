import { isUtf8 } from "node:buffer";
import { crc32, inflateRawSync } from "node:zlib";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import { UnreadableFile } from "../adapter.js";
import { asBuffer, decodeText } from "../decode.js";
import { damaged } from "../refusals.js";

const [STORED, DEFLATED] = [0, 8];
const UNICODE_PATH_FIELD = 0x7075;
const [FILE_TYPE_MASK, SYMBOLIC_LINK] = [0o170000, 0o120000];

export interface Member {
  /** With `/`, and never a folder's. */
  path: string;
  entry: Entry;
}

/** A ZIP file in memory. No member unpacks to more than its stated size, so their sum bounds the work. */
export class ZipArchive {
  readonly members: Member[];
  private readonly file: ZipFile;
  private readonly bytes: Buffer;
  private readonly byPath: Map<string, Member>;

  private constructor(bytes: Buffer, file: ZipFile, entries: Entry[]) {
    this.bytes = bytes;
    this.file = file;
    this.members = withPaths(entries).filter(({ path }) => path !== "" && !path.endsWith("/"));
    this.byPath = new Map(this.members.map((member) => [member.path.toLowerCase(), member]));
  }

  /** `format` is what the file is called if it turns out to be damaged. */
  static async open(bytes: Uint8Array, format: string): Promise<ZipArchive> {
    const buffer = asBuffer(bytes);
    try {
      // Decoding would refuse a whole archive for one odd path, which only matters to those who write files.
      const file = await yauzl.fromBufferPromise(buffer, { decodeStrings: false, validateEntrySizes: false });
      const entries: Entry[] = [];
      for await (const entry of file.eachEntry()) entries.push(entry);
      return new ZipArchive(buffer, file, entries);
    } catch {
      throw new UnreadableFile(damaged(format));
    }
  }

  /** Ignores case, as Office does. */
  find(path: string): Member | undefined {
    return this.byPath.get(path.toLowerCase());
  }

  async read({ entry }: Member): Promise<Buffer> {
    const { compressionMethod: method, compressedSize, uncompressedSize } = entry;
    if (((entry.externalFileAttributes >>> 16) & FILE_TYPE_MASK) === SYMBOLIC_LINK)
      throw new UnreadableFile("symbolic link");
    if (entry.isEncrypted())
      throw new UnreadableFile("encrypted: unpack the archive with `7z x FILE` and its password");
    if (method !== STORED && method !== DEFLATED) {
      throw new UnreadableFile("compressed by an unusual method: unpack the archive with `7z x FILE`");
    }
    try {
      const { fileDataStart } = await this.file.readLocalFileHeaderPromise(entry, { minimal: true });
      const packed = this.bytes.subarray(fileDataStart, fileDataStart + compressedSize);
      const isStored = method === STORED || compressedSize === 0;
      const bytes = isStored ? packed : inflateRawSync(packed, { maxOutputLength: uncompressedSize + 1 });
      if (bytes.length !== uncompressedSize || crc32(bytes) !== entry.crc32) throw new Error("wrong checksum");
      return bytes;
    } catch (error) {
      throw new UnreadableFile(damaged("archive", error instanceof RangeError ? "wrong size" : error));
    }
  }
}

function withPaths(entries: Entry[]): Member[] {
  return entries.map((entry) => ({
    entry,
    path: nameOf(entry)
      .replaceAll("\\", "/")
      .replace(/^(?:\.?\/)+/, ""),
  }));
}

/** Tools write UTF-8 without saying so, and Windows writes its local code page where the format asks for CP437. */
function nameOf({ fileNameRaw: raw, generalPurposeBitFlag: flags, extraFields }: Entry): string {
  if (isUtf8(raw)) return raw.toString();
  const isWestern = !/[\x80-\xff]{3}|(?:[\x80-\xff][\x40-\xff]){3}|[\xb0-\xdf][\x80-\xff]/.test(raw.toString("latin1"));
  const asSpecified = yauzl.getFileNameLowLevel(flags, raw, extraFields, false);
  if (isWestern || extraFields.some(({ id }) => id === UNICODE_PATH_FIELD)) return asSpecified;
  try {
    return decodeText(raw);
  } catch {
    return asSpecified;
  }
}
