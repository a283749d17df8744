import { createHash } from "node:crypto";
import fs from "node:fs";
import { systemPath } from "../../../corpus-adapters/scan/raw-names.js";
import type { CorpusFile } from "../../../corpus-adapters/scan.js";
import type { FileStamp } from "./protocol.js";

export function stampOf(file: string): FileStamp {
  try {
    const stats = fs.statSync(systemPath(file));
    fs.accessSync(systemPath(file), fs.constants.R_OK);
    return stats.isFile() ? { size: stats.size, modifiedMs: Math.round(stats.mtimeMs) } : "unreadable";
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT" ? "missing" : "unreadable";
  }
}

export function isAsScanned(stamp: FileStamp, { size, modifiedMs }: CorpusFile): boolean {
  return typeof stamp === "object" && stamp.size === size && stamp.modifiedMs === Math.round(modifiedMs);
}

/**
 * Whether a worker's file can be taken for the coordinator's without a look inside, by rsync's rule. One that
 * has grown or shrunk since the scan may never hold still, and is read as it is found, as in a local build.
 */
export function stampsAgree(ours: FileStamp, theirs: FileStamp, scannedSize: number): boolean {
  if (typeof ours !== "object" || typeof theirs !== "object") return ours === theirs;
  return ours.size !== scannedSize || (ours.size === theirs.size && ours.modifiedMs === theirs.modifiedMs);
}

/** The hash of a file's bytes, or why there is none. It streams, so that leases are renewed meanwhile. */
export async function contentOf(file: string): Promise<string> {
  const stamp = stampOf(file);
  if (typeof stamp === "string") return stamp;
  const hash = createHash("sha256");
  try {
    for await (const chunk of fs.createReadStream(systemPath(file))) hash.update(chunk);
    return hash.digest("hex");
  } catch {
    return "unreadable";
  }
}
