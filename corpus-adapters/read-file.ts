import type { Capture } from "./adapter.js";
import type { ReadingOptions } from "./reading-options.js";
import { adapterFor } from "./registry.js";

/** One document of a file, or the reason why a part of the file is none. */
export type Reading = {
  /** What follows `#` in its id, unique within the file. The file's own document has none. */
  record: string | undefined;
} & (
  | {
      /** With `bytes`, its identity: the same two always give the same capture. */
      adapter: string;
      bytes: Uint8Array;
      /** Parses it, which is left undone for a document that is already known. Throws `UnreadableFile`. */
      capture(): Capture | Promise<Capture>;
    }
  | { reason: string }
);

/** The documents of a file: usually one, and several for an archive, a mailbox or a file of records. Throws `UnreadableFile`. */
export async function* readDocuments(id: string, bytes: Uint8Array, _options: ReadingOptions): AsyncGenerator<Reading> {
  const adapter = adapterFor(id, bytes);
  yield { record: undefined, adapter: adapter.name, bytes, capture: () => adapter.capture(bytes) };
}
