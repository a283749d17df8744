import { cancellable } from "../../wiki/cancellation.js";
import { StoreReplaced } from "../../wiki/store/store.js";
import { storeIdentity } from "../../wiki/store/store-files.js";
import { OpenWiki } from "../wiki.js";
import type { FilesIdentity, Outcome, SearchTask } from "./messages.js";
import { packError } from "./packed-error.js";

const SWEEP_EVERY_MS = 5000;

const open = new Map<string, { wiki: OpenWiki; files: FilesIdentity }>();
let usedPages: string[] = [];

// Files that were pruned or purged stay on the disk while they are open, and this thread may get no further search.
setInterval(() => {
  for (const [folder, { files }] of open) if (!areInPlace(folder, files)) void close(folder);
}, SWEEP_EVERY_MS).unref();

/** Answers one call, and writes nothing. */
export default function answer({ folder, files, cancelFlag, method, query, options }: SearchTask): Outcome {
  // The main thread must be the first to open new files. That may upgrade them, and LMDB cannot open a table for the
  // first time on two threads at once.
  if (!areInPlace(folder, files)) return { kind: "files-replaced" };
  try {
    usedPages = [];
    const result = cancellable(cancelFlag, () => wikiIn(folder, files)[method](query, options));
    return { kind: "answered", result, usedPages };
  } catch (error) {
    if (!(error instanceof StoreReplaced)) return { kind: "failed", error: packError(error) };
    void close(folder);
    return { kind: "files-replaced" };
  }
}

export async function closeAll(): Promise<void> {
  await Promise.all([...open.keys()].map(close));
}

function wikiIn(folder: string, files: FilesIdentity): OpenWiki {
  const known = open.get(folder);
  if (known?.files.identity === files.identity) return known.wiki;
  void close(folder);
  const wiki = new OpenWiki(folder, {}, { onUse: (pages) => usedPages.push(...pages) });
  open.set(folder, { wiki, files });
  return wiki;
}

async function close(folder: string): Promise<void> {
  const known = open.get(folder);
  open.delete(folder);
  await known?.wiki.close();
}

function areInPlace(folder: string, { identity, holdsLocks }: FilesIdentity): boolean {
  try {
    return storeIdentity(folder, holdsLocks) === identity;
  } catch {
    // The main thread meets the same fault when it looks again, and reports it.
    return false;
  }
}
