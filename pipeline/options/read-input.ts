import fs from "node:fs";
import { UnreadableFile } from "../../corpus-adapters/adapter.js";
import { decodeText } from "../../corpus-adapters/decode.js";
import { DreamwikiError } from "../../wiki/errors.js";

const REASONS: Record<string, string> = {
  ENOENT: "it does not exist",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
};

/** The text of a file that the user named, or of standard input for `-`, in whatever encoding it was saved. */
export function readInput(file: string): string {
  try {
    return decodeText(file === "-" ? readStandardInput() : fs.readFileSync(file)).text;
  } catch (error) {
    const reason =
      error instanceof UnreadableFile ? error.message : REASONS[(error as NodeJS.ErrnoException).code ?? ""];
    throw reason ? new DreamwikiError(`${file} cannot be read: ${reason}`) : error;
  }
}

/** A pipe whose writer is slow has nothing to read for a while, which is not its end. */
function readStandardInput(): Buffer {
  const chunks: Buffer[] = [];
  for (let bytes = -1; bytes !== 0; ) {
    const chunk = Buffer.alloc(2 ** 16);
    try {
      bytes = fs.readSync(0, chunk);
      chunks.push(chunk.subarray(0, bytes));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") break;
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  }
  return Buffer.concat(chunks);
}

/** What was typed or, if it names a file, that file's text. A mistyped file name must not pass for the text itself. */
export function textOrFile(typed: string): string {
  const looksLikeFile = /^\S+\.(?:md|txt)$|^\.{1,2}[\\/]\S*$/i.test(typed);
  return looksLikeFile || (fs.existsSync(typed) && fs.statSync(typed).isFile()) ? readInput(typed) : typed;
}
