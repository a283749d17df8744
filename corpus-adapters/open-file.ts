import { closeSync, constants, fstatSync, openSync, readFileSync } from "node:fs";
import { UnreadableFile } from "./adapter.js";
import { systemPath } from "./scan/raw-names.js";
import type { CorpusFile } from "./scan.js";

/**
 * Reads a file that a scan listed. Throws `UnreadableFile` if it is no longer a regular file,
 * and the file system's own error if it is gone or may not be read.
 */
export function readCorpusFile(file: CorpusFile): Uint8Array {
  // Opening a pipe would otherwise wait for a writer.
  const descriptor = openSync(systemPath(file.path), constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    if (!fstatSync(descriptor).isFile()) throw new UnreadableFile("no longer a regular file");
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
