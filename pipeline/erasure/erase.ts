import type { Storage } from "../../search/index/indexes.js";
import { eraseAsked } from "../../wiki/asked/asked-log.js";
import { maskFile, maskNotes } from "../../wiki/folder/mask-files.js";
import { readSettings, writeSettings } from "../../wiki/folder/settings.js";
import { eraseFromNotes } from "../../wiki/notes/notebook.js";
import { Snapshot } from "../../wiki/store/snapshot.js";
import type { Store } from "../../wiki/store/store.js";
import { recordUse, takeRecordedUse } from "../../wiki/store/use-file.js";
import { writeFolder } from "../publish.js";
import { indexPages, remakeGraph } from "../run/indexing.js";
import { COORDINATOR } from "../run/workers.js";
import { removeVersions } from "../upkeep/prune-versions.js";
import { erasePages } from "./erase-pages.js";
import { type Erasure, recordUnfinished } from "./erasure.js";
import { versionsOf } from "./file-history.js";
import { lossesOf } from "./losses.js";
import { reviseResults } from "./revise-results.js";
import { Scrubber } from "./scrubber.js";
import { addMaskedCopies } from "./stored-secrets.js";

/**
 * Takes sources and secrets out of every version, the indexes and the folder, and is safe to repeat. Their bytes stay
 * in the store's free pages until it is compacted. Returns the pages and notes that people have edited.
 */
export function erase(storage: Storage, erasure: Erasure, traces: string[] = []): string[] {
  const { store } = storage;
  const { wikiFolder } = store;
  recordUnfinished(wikiFolder, { erasure, traces });
  const pages = Array.from(store.pages.hashes.everyEntry(), ([, hash]) => store.pages.content(hash));
  const scrubber = new Scrubber(erasure.secrets, pages);
  const settings = readSettings(wikiFolder);
  if (settings && erasure.record) {
    const instructions = settings.instructions && scrubber.mask(settings.instructions);
    writeSettings(wikiFolder, { ...settings, ...erasure.record, title: scrubber.mask(settings.title), instructions });
  }
  // The files must be as the store has them, or they would look edited once it has changed.
  writeFolder(store);

  const { lost, whole, readAgain, isErased, isGone, isOffPages } = lossesOf(store, erasure);
  const newest = new Snapshot(store, store.versions.newest()?.version ?? 0);
  const editedNotes = eraseFromNotes(wikiFolder, (id) => isErased(id, newest.sourceHash(id)));
  const copies = scrubber.isIdle ? new Map<string, string>() : addMaskedCopies(storage, scrubber.mask);

  store.log.append(COORDINATOR, { type: "sources-purged", sources: lost.size }, () => {
    const versions = versionsOf(store);
    erasePages(store, versions, isOffPages, scrubber);
    reviseResults(store, { isPurged: erasure.isForGood && lost.size > 0 ? isErased : undefined, scrubber });
    const holders = [...copies.keys()].flatMap((hash) => store.sources.everHolding(hash));
    for (const id of new Set([...lost.keys(), ...readAgain.keys(), ...holders]))
      store.sources.rewrite(id, versions, (hash) => (isGone(id, hash) ? undefined : (copies.get(hash) ?? hash)));
    store.plan.forgetWhatWasLearnt(versions);
    // A prompt or a conversation that holds a source's text also names it.
    const named = [...whole, ...readAgain.keys()];
    store.tasks.removeMentioning((json) => scrubber.label(json) !== json || named.some((id) => names(json, id)));
    restateVersions(store, scrubber);
    if (!scrubber.isIdle) scrubLeftovers(store, scrubber);
  });

  // After the sources, so that no search can bring one back meanwhile.
  const phrases = traces.map((trace) => trace.toLowerCase());
  eraseAsked(
    wikiFolder,
    (sources, text) =>
      sources.some((id) => lost.has(id)) ||
      scrubber.mask(text) !== text ||
      phrases.some((phrase) => text.toLowerCase().includes(phrase)),
  );
  indexPages(storage, store.pages.hashes.everyEntry());
  remakeGraph(storage);
  const editedPages = writeFolder(store).edited;
  const ownNotes = scrubber.isIdle ? [] : maskNotes(wikiFolder, scrubber.mask);
  // What people wrote is changed only by a purge of its very words.
  const masksEdited = erasure.isForGood && !scrubber.isIdle;
  if (masksEdited) for (const file of [...editedPages, ...ownNotes]) maskFile(wikiFolder, file, scrubber.mask);
  removeVersions(storage, []);
  recordUnfinished(wikiFolder, { traces });
  return masksEdited ? [] : [...editedPages, ...editedNotes];
}

/** As a whole path: `a.md` is not named by `data.md`, nor by `old/a.md`. */
function names(json: string, id: string): boolean {
  const parts = json.split(JSON.stringify(id).slice(1, -1));
  return parts.slice(1).some((after, at) => {
    const before = (parts[at] ?? "").slice(-4).replace(/\\[nt]$|(?<![\w.])\.\/$/, " ");
    return !/[\p{L}\p{N}_./-]$/u.test(before) && !/^(?:[\p{L}\p{N}_/-]|\.\w)/u.test(after.slice(0, 2));
  });
}

function restateVersions(store: Store, scrubber: Scrubber): void {
  for (const record of store.versions.all()) {
    const snapshot = new Snapshot(store, record.version);
    store.versions.put({
      ...record,
      ...scrubber.data({ instructions: record.instructions, setAside: record.setAside }),
      // No settings match an empty hash, so the next run plans afresh.
      settings: "",
      sources: [...snapshot.sources()].length,
      pages: snapshot.pages().length,
    });
  }
}

/** A secret may have become the name of a page, and names are kept in many places. */
function scrubLeftovers(store: Store, scrubber: Scrubber): void {
  const isClean = (names: unknown): boolean => scrubber.label(String(names)) === String(names);
  store.log.redact((text) => scrubber.label(text));
  for (const fact of ["pageUse", "inheritedNames"] as const) {
    const rows = store.fact(fact);
    if (rows) store.setFact(fact, rows.filter(isClean) as typeof rows);
  }
  const instructions = store.fact("recordedInstructions");
  if (instructions) store.setFact("recordedInstructions", scrubber.mask(instructions));
  recordUse(store.wikiFolder, takeRecordedUse(store.wikiFolder).filter(Boolean).filter(isClean));
  for (const name of [...store.pages.attempts.getKeys()]) if (!isClean(name)) store.pages.attempts.removeSync(name);
}
