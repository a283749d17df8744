import fs from "node:fs";
import { UnreadableFile } from "../corpus-adapters/adapter.js";
import { decodeText } from "../corpus-adapters/decode.js";
import { DreamwikiError } from "../wiki/errors.js";

const REASONS: Record<string, string> = {
  ENOENT: "it does not exist",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
};

/** The text of a file that the user named, or of standard input for `-`, in whatever encoding it was saved. */
export function readInput(file: string): string {
  try {
    return decodeText(fs.readFileSync(file === "-" ? 0 : file));
  } catch (error) {
    const reason =
      error instanceof UnreadableFile ? error.message : REASONS[(error as NodeJS.ErrnoException).code ?? ""];
    throw reason ? new DreamwikiError(`${file} cannot be read: ${reason}`) : error;
  }
}
