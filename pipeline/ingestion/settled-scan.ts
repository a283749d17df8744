import type { CorpusFile, Scan } from "../../corpus-adapters/scan.js";
import { contentHash, valueHash } from "../../wiki/content-hash.js";
import type { SettledScan } from "../../wiki/store/source-table.js";

const FILES_PER_RUN = 16;
const HASH_LENGTH = 16;

/** A scan's fingerprints. Against those of one that left nothing to read, they spare a night from looking up every file. */
export class ScanPrints {
  /** Of which files there are. */
  readonly listing: string;
  readonly stamps: string;
  readonly #files: CorpusFile[];
  #runs: Map<string, CorpusFile[]> | undefined;

  constructor({ files, skipped }: Scan) {
    const stamps = new Float64Array(3 * files.length);
    for (const [position, { size, modifiedMs, changedMs }] of files.entries())
      stamps.set([size, modifiedMs, changedMs], 3 * position);
    this.#files = files;
    this.listing = valueHash([contentHash(files.map(({ id }) => id).join("\n")), skipped]);
    this.stamps = contentHash(new Uint8Array(stamps.buffer));
  }

  /** Those that are not as they were then, with a few of their neighbours. */
  filesChangedSince(settled: SettledScan | undefined): CorpusFile[] {
    const known = new Set(settled?.runs);
    return [...this.#byRun()].flatMap(([hash, files]) => (known.has(hash) ? [] : files));
  }

  toSettled(): SettledScan {
    return { listing: this.listing, stamps: this.stamps, runs: [...this.#byRun().keys()] };
  }

  /** A run ends with its folder, so that a new file shifts no runs but those beside it. */
  #byRun(): Map<string, CorpusFile[]> {
    if (this.#runs) return this.#runs;
    const runs: CorpusFile[][] = [];
    let folder: string | undefined;
    for (const file of this.#files) {
      const own = file.id.slice(0, file.id.lastIndexOf("/") + 1);
      if (own !== folder || runs.at(-1)?.length === FILES_PER_RUN) runs.push([]);
      runs.at(-1)?.push(file);
      folder = own;
    }
    const hashOf = (run: CorpusFile[]): string =>
      valueHash(run.map(({ id, size, modifiedMs, changedMs }) => [id, size, modifiedMs, changedMs]));
    this.#runs = new Map(runs.map((run) => [hashOf(run).slice(0, HASH_LENGTH), run]));
    return this.#runs;
  }
}
