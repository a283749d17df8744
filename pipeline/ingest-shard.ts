import fs from "node:fs";
import path from "node:path";
import { profileOf } from "../agents/extractive/profile.js";
import { UnreadableFile } from "../corpus-adapters/adapter.js";
import { adapterFor } from "../corpus-adapters/registry.js";
import type { CorpusFile } from "../corpus-adapters/scan.js";
import { documentEntry } from "../search/document-entry.js";
import type { IndexEntry } from "../search/passage-index.js";
import { splitPassages } from "../search/split-passages.js";
import { documentHash } from "../wiki/content-hash.js";
import { type PackedDocument, packDocument } from "../wiki/document-table.js";
import type { FileOutcome } from "../wiki/source-table.js";

export interface ShardFile extends CorpusFile {
  /** What the path held last time. A file that was only touched is hashed, but not parsed again. */
  knownHash: string | undefined;
}

export type Shard = ShardFile[];

/** One for each file of the shard, in order. */
export type ShardResult = IngestedFile[];

export interface IngestedFile {
  outcome: FileOutcome;
  /** The trouble lay with the system and not with the file's content, so the next run tries again. */
  isWorthRetrying?: true;
  document?: { packed: PackedDocument; entry: IndexEntry };
}

/** A file is held in memory whole, with several derived copies. */
const MAX_FILE_BYTES = 100_000_000;

/** Reads, parses, splits and packs files. A file that cannot be read costs only itself. */
export async function ingestShard(shard: Shard): Promise<ShardResult> {
  const results: ShardResult = [];
  for (const file of shard) results.push(await ingestFile(file).catch(skipped));
  return results;
}

async function ingestFile(file: ShardFile): Promise<IngestedFile> {
  if (file.size > MAX_FILE_BYTES) throw new UnreadableFile(`larger than ${MAX_FILE_BYTES / 1e6} MB`);
  const bytes = fs.readFileSync(file.path);
  const adapter = adapterFor(path.posix.basename(file.id), bytes);
  const hash = documentHash(adapter.name, bytes);
  if (hash === file.knownHash) return { outcome: { hash } };

  const capture = await adapter.capture(bytes);
  const passages = splitPassages(capture);
  const profile = profileOf(capture, passages.length);
  const packed = packDocument(hash, capture, passages, profile);
  return {
    outcome: { hash },
    document: { packed, entry: documentEntry({ id: file.id, hash }, capture, passages, profile) },
  };
}

const SYSTEM_REASONS: Record<string, string> = {
  EACCES: "permission denied",
  EPERM: "permission denied",
  ENOENT: "it vanished during the build",
};

function skipped(error: NodeJS.ErrnoException): IngestedFile {
  if (error instanceof UnreadableFile) return { outcome: { reason: error.message } };
  const reason = SYSTEM_REASONS[error.code ?? ""] ?? `it could not be read: ${error.message}`;
  return { outcome: { reason }, isWorthRetrying: true };
}
