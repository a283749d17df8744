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

/** What was typed or, if it names a file, that file's text. A mistyped file name must not pass for the text itself. */
export function textOrFile(typed: string): string {
  const looksLikeFile = /^\S+\.(?:md|txt)$|^\.{1,2}[\\/]\S*$/i.test(typed);
  return looksLikeFile || (fs.existsSync(typed) && fs.statSync(typed).isFile()) ? readInput(typed) : typed;
}
