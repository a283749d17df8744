import fs from "node:fs";
import path from "node:path";
import { isWithin } from "../../../corpus-adapters/scan/place.js";
import { realPathOf } from "../../../corpus-adapters/scan/raw-names.js";
import type { CorpusRoot } from "../../../corpus-adapters/scan.js";
import { contentHash } from "../../../wiki/content-hash.js";
import type { Shard } from "../../ingestion/ingest-shard.js";
import type { Ask } from "./coordinator-link.js";
import { contentOf, isAsScanned, stampOf } from "./file-views.js";
import type { FileStamp } from "./protocol.js";

const FILES_BETWEEN_PAUSES = 20;

/** What a worker may read and load. */
export interface Holdings {
  /** Without any, the corpus is read where the coordinator has it. */
  roots: CorpusRoot[];
  adapters: string[];
}

/** This worker cannot serve the run, though another may. The message goes on from "it". */
export class Unfit extends Error {}

interface Mount {
  name: string | undefined;
  theirs: string;
  ours: string;
}

/** The shard with this worker's own paths and adapters, once its files are known to be the coordinator's. */
export async function localShard(shard: Shard, runRoots: CorpusRoot[], holdings: Holdings, ask: Ask): Promise<Shard> {
  const adapters = shard.options.adapters.map((hash) => ownAdapter(hash, holdings));
  const mounts = runRoots.map((root) => mountOf(root, runRoots, holdings));
  const files: Shard["files"] = [];
  const doubts = new Map<number, FileStamp>();
  for (const [position, file] of shard.files.entries()) {
    const ours = ownPath(file, mounts);
    const stamp = stampOf(ours);
    if (!isAsScanned(stamp, file)) doubts.set(position, stamp);
    // On a slow mount, thousands of files take longer than a lease, and that must be renewed meanwhile.
    if (files.push({ ...file, path: ours }) % FILES_BETWEEN_PAUSES === 0) await new Promise(setImmediate);
  }

  const differing = doubts.size > 0 ? await firstDiffering(files, doubts, ask) : undefined;
  if (differing === undefined) return { ...shard, files, options: { ...shard.options, adapters } };
  const stamp = doubts.get(differing);
  const difference = typeof stamp === "string" ? `is ${stamp}` : "has other content";
  throw new Unfit(
    `sees different files: ${files[differing]?.path} ${difference}; give it the same corpus with --corpus`,
  );
}

/** A doubtful file may have changed for the coordinator too, or be a true copy with another time. */
async function firstDiffering(
  files: Shard["files"],
  doubts: Map<number, FileStamp>,
  ask: Ask,
): Promise<number | undefined> {
  const contents: [number, string][] = [];
  for (const position of await ask("compareStamps", [...doubts]))
    contents.push([position, await contentOf(files[position]?.path ?? "")]);
  return contents.length > 0 ? ask("compareContents", contents) : undefined;
}

function ownAdapter(hash: string, { adapters }: Holdings): string {
  const own = adapters.find((file) => fs.existsSync(file) && contentHash(fs.readFileSync(file)) === hash);
  if (!own) throw new Unfit("lacks an adapter of the build, or has another version of it; pass it the same --adapter");
  return own;
}

function mountOf({ name, path: theirs }: CorpusRoot, runRoots: CorpusRoot[], { roots }: Holdings): Mount {
  const own = roots.find((root) => root.name === name || (root.name === undefined && runRoots.length === 1));
  if (!own && roots.length > 0)
    throw new Unfit(`does not serve the corpus ${theirs}; pass it --corpus ${name ? `${name}=PATH` : "PATH"}`);
  return { name, theirs, ours: realPathIfAny(own?.path ?? theirs) };
}

function ownPath({ id, path: theirs }: Shard["files"][number], mounts: Mount[]): string {
  const mount = mounts.find(({ name }) => name === undefined || id.startsWith(`${name}/`));
  if (mount && isWithin(theirs, mount.theirs)) {
    const ours = realPathIfAny(path.join(mount.ours, theirs.slice(mount.theirs.length)));
    // A link may lead into another root, as it may for the scan.
    if (mounts.some((each) => isWithin(ours, each.ours))) return ours;
  }
  throw new Unfit(`sees different files: ${id} lies outside the corpus that it serves`);
}

/** What cannot be resolved cannot be opened either. */
function realPathIfAny(file: string): string {
  try {
    return realPathOf(file);
  } catch {
    return file;
  }
}
