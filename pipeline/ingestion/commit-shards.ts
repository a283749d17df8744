import { awaitsProgram } from "../../corpus-adapters/programs/run.js";
import type { CorpusFile } from "../../corpus-adapters/scan.js";
import type { Storage } from "../../search/index/indexes.js";
import { valueHash } from "../../wiki/content-hash.js";
import type { Snapshot } from "../../wiki/store/snapshot.js";
import { COARSEST_CLOCK_MS, type FileStamp } from "../../wiki/store/source-table.js";
import type { Store } from "../../wiki/store/store.js";
import { indexThenStore } from "../run/indexing.js";
import { recordUnreadable } from "./absences.js";
import type { IngestedSource, ShardResult } from "./ingest-shard.js";
import { BYTES_PER_FILE, bytesOf } from "./shards.js";

/** A commit rewrites pages all over the index, and the larger that is, the more. So a large one takes several shards at a time. */
const GROUPING = { bytes: 12_000_000, forEveryPassages: 50_000, maxBytes: 72_000_000 };

export interface ReadShard {
  worker: string;
  files: CorpusFile[];
  results: ShardResult;
}

/** Commits the shards that have been read. Call `flush` at the end, whatever ends the reading. */
export class ShardCommitter {
  readonly #storage: Storage;
  readonly #draft: Snapshot;
  readonly #held: ReadShard[] = [];

  constructor(storage: Storage, draft: Snapshot) {
    this.#storage = storage;
    this.#draft = draft;
  }

  add(shard: ReadShard): void {
    const { passages } = this.#storage.indexes.sources.totals();
    const room = Math.min(GROUPING.maxBytes, GROUPING.bytes * Math.floor(passages / GROUPING.forEveryPassages));
    this.#held.push(shard);
    const files = this.#held.flatMap((held) => held.files);
    if (bytesOf(files) + BYTES_PER_FILE * files.length >= room) this.flush();
  }

  flush(): void {
    const shards = this.#held.splice(0);
    if (shards.length === 0) return;
    commitDocuments(this.#storage, shards.flatMap(sourcesOf), () => {
      for (const shard of shards) recordShard(this.#storage.store, this.#draft, shard);
    });
  }
}

/** Stores the sources' documents, after the graph and the index have them, and in one transaction with `record`. */
export function commitDocuments(storage: Storage, sources: IngestedSource[], record: () => void): void {
  const { store, indexes } = storage;
  settleHashes(store, sources);
  indexes.graph.add(sources.flatMap(({ document }) => document?.names ?? []));
  const entries = sources.flatMap(({ document }) => document?.terms ?? []);
  indexThenStore(storage, "sources", entries, () => {
    store.documents.add(sources.flatMap(({ document }) => document?.packed ?? []));
    for (const { hash, masked } of sources) if (hash && masked) store.masks.set(hash, masked);
    record();
  });
}

export function settleHashes({ documents }: Store, sources: IngestedSource[]): void {
  for (const source of sources) {
    if (!source.document) continue;
    source.hash = documents.hashFor(source.document.packed);
    for (const part of Object.values(source.document)) part.hash = source.hash;
  }
}

function sourcesOf({ results }: ReadShard): IngestedSource[] {
  return results.flatMap((result) => (result.status === "read" ? result.sources : []));
}

function recordShard(store: Store, draft: Snapshot, shard: ReadShard): void {
  const { worker, files, results } = shard;
  const sources = sourcesOf(shard);
  const counts = { files: files.length, bytes: bytesOf(files), skipped: sources.filter(({ hash }) => !hash).length };
  store.log.append(
    worker,
    { type: "shard-ingested", shard: valueHash(sources.map(({ id, hash }) => [id, hash])), ...counts },
    () => {
      for (const [position, file] of files.entries()) {
        const result = results[position] ?? { status: "vanished" };
        if (result.status === "read") store.sources.setFile(file.id, draft.version, result.sources);
        if (result.status === "vanished")
          store.sources.setFile(file.id, draft.version, [{ id: file.id, reason: "it vanished during the build" }]);
        if (result.status === "unreachable") recordUnreadable(store, draft, file.id, result.reason);
        else store.sources.setReadable(file.id);
        const isSettled = result.status !== "read" || !result.sources.some(({ reason }) => awaitsProgram(reason));
        if ("bytesHash" in result && isSettled) store.sources.setLastReading(file.id, trusted(file), result.bytesHash);
        else store.sources.forgetReading(file.id);
      }
    },
  );
}

/** The stamp, or one that matches nothing if the file could still change within it. */
function trusted(stamp: FileStamp): FileStamp {
  const isRacy = stamp.changedMs % 1000 === 0 && Date.now() - stamp.changedMs < COARSEST_CLOCK_MS;
  return isRacy ? { ...stamp, size: -1 } : stamp;
}
