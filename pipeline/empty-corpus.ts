import { type CorpusRoot, type Scan, scanCorpus } from "../corpus-adapters/scan.js";
import { DreamwikiError } from "../wiki/errors.js";
import { counted } from "../wiki/phrasebook.js";
import type { Settings } from "../wiki/settings.js";
import type { Snapshot } from "../wiki/snapshot.js";

export class EmptyCorpus extends DreamwikiError {
  constructor(
    message: string,
    /** Whether it took reading the files to find out, and so a store was made. */
    readonly wasRead: boolean,
  ) {
    super(message);
  }
}

export function scanOrRefuse(roots: CorpusRoot[], { include, exclude }: Settings, wikiFolder: string): Scan {
  const scan = scanCorpus(roots, { include, exclude, wikiFolder });
  if (scan.files.length > 0) return scan;
  const [first] = scan.skipped;
  const hint = scan.ignored > 0 ? ` (${scan.ignored} left out by --include, --exclude or .gitignore)` : "";
  const where = roots.map((root) => root.path).join(", ");
  throw new EmptyCorpus(
    `the corpus ${where} has no files to read${first ? ` (${first.path}: ${first.reason})` : hint}`,
    false,
  );
}

export function refuseIfNoText(draft: Snapshot): void {
  for (const { hash } of draft.sources()) if (draft.documents.profile(hash).textBytes > 0) return;
  const skipped = draft.skipped();
  const [first] = skipped;
  const cause = first
    ? `${counted(skipped.length, "file")} skipped, such as ${first.path}: ${first.reason}`
    : "its files are empty";
  throw new EmptyCorpus(`the corpus has no text (${cause})`, true);
}
