import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { Gate, PURGED, selfAndAbove } from "../../corpus-adapters/gate.js";
import { OWN_EXPORT } from "../../corpus-adapters/own-output.js";
import { systemPath } from "../../corpus-adapters/scan/raw-names.js";
import type { Scan } from "../../corpus-adapters/scan.js";
import { isSecretRefusal } from "../../corpus-adapters/secrets.js";
import type { Storage } from "../../search/index/indexes.js";
import { codeVersion } from "../../wiki/code-version.js";
import { valueHash } from "../../wiki/content-hash.js";
import type { Settings } from "../../wiki/folder/settings.js";
import { eraseFromNotes, readNotes } from "../../wiki/notes/notebook.js";
import { counted } from "../../wiki/page/phrasebook.js";
import { Snapshot } from "../../wiki/store/snapshot.js";
import type { Facts, Store } from "../../wiki/store/store.js";
import type { BuildReport } from "../build-report.js";
import { type Cited, citedSources, pathIn } from "./cited-sources.js";
import { capturesMadeWith } from "./companion-captures.js";
import { erase } from "./erase.js";
import type { Erasure } from "./erasure.js";
import { addForgottenPaths, followFiles, type Holdings, versionsOf } from "./file-history.js";
import { reviseResults } from "./revise-results.js";
import { openedResults } from "./seals.js";
import { secretsInData, secretsInDocuments } from "./stored-secrets.js";

/** What the newest version lost. It no longer shows as a difference between versions. */
export interface Screened {
  sources: number;
  pages: string[];
  warnings: string[];
}

export const NOTHING_SCREENED: Screened = { sources: 0, pages: [], warnings: [] };

/**
 * Holds the past to today's rules, once the draft has its sources. What is now kept out or masked leaves every version,
 * and what was written from it is sealed until it is let in again.
 */
export function screen(storage: Storage, draft: Snapshot, scan: Scan, settings: Settings): Screened {
  const { store } = storage;
  const masks = { readsSecrets: settings.readSecrets ?? false, purgedTexts: settings.purgedTexts };
  const maskRules = valueHash([codeVersion(["corpus-adapters/masking"]), masks]);
  const notes = readNotes(store.wikiFolder).flatMap(({ isEdited, text, evidence }) =>
    isEdited ? [] : [text, ...evidence],
  );
  const inputs = (): string =>
    valueHash([
      maskRules,
      settings.exclude,
      settings.purged,
      notes,
      [...scan.ignored.keys()],
      store.results.all().map(({ id }) => id),
    ]);
  const { hashes, skipReasons } = store.sources;
  if (
    store.fact("screened") === inputs() &&
    !hashes.hasChanges(draft.version) &&
    !skipReasons.hasChanges(draft.version)
  )
    return NOTHING_SCREENED;

  const values = openedResults(store, true).map(({ value }) => value);
  const cited = citedSources(values);
  const isKeptOut = keptOutOf(store, draft, scan, settings);
  const holdings = pastOf(storage, isKeptOut, cited);
  const sealKeys = keysFor(storage, draft, cited, (id) => holdings.has(id) || isKeptOut(id));
  const sealedBefore = sealedCount(store);
  store.log.atomically(() => reviseResults(store, { sealKeys }));
  const sealed = new Map(sealKeys);
  if (sealed.size > 0) eraseFromNotes(store.wikiFolder, (id) => sealed.has(id));
  const secrets = [
    ...(draft.version > 1 && store.fact("maskRules") !== maskRules ? secretsInDocuments(store, masks) : []),
    ...secretsInData([values, notes], masks),
  ];
  const sources: Erasure["sources"] = Array.from(holdings, ([id, held]) => [id, [...held]]);
  const readAgain: Erasure["sources"] = Array.from(capturesMadeWith(store, holdings), ([id, held]) => [id, [...held]]);
  const screened =
    sources.length + secrets.length > 0
      ? eraseFromPast(storage, draft, { sources, readAgain, secrets, isForGood: false })
      : NOTHING_SCREENED;
  store.log.atomically(() => {
    store.setFact("maskRules", maskRules);
    store.setFact("screened", inputs());
  });
  const newlySealed = sealedCount(store) - sealedBefore;
  const notice = `Sealed, until the sources that they rest on are let in again: ${counted(newlySealed, "written text")}.`;
  return { ...screened, warnings: [...screened.warnings, ...(newlySealed > 0 ? [notice] : [])] };
}

/** Counts what was erased as removed. A page that was made again from other sources has only changed. */
export function withScreened<Report extends Pick<BuildReport, "sources" | "pages" | "changes">>(
  report: Report,
  screened: Screened,
): Report {
  const { added, changed, removed } = report.changes;
  if (screened === NOTHING_SCREENED) return report;
  const changes = {
    added: added.filter((name) => !screened.pages.includes(name)),
    changed: [...changed, ...screened.pages.filter((name) => added.includes(name))].sort(),
    removed: [...removed, ...screened.pages.filter((name) => !added.includes(name))].sort(),
  };
  const sources = { ...report.sources, removed: report.sources.removed + screened.sources };
  return { ...report, sources, changes, pages: { ...report.pages, removed: changes.removed.length } };
}

/** A file that was only deleted is not kept out, and stays in the versions that had it. */
function keptOutOf({ sources }: Store, draft: Snapshot, scan: Scan, settings: Settings): (id: string) => boolean {
  const gate = new Gate(
    settings,
    settings.roots.some(({ name }) => name),
  );
  const isRefused = (id: string): boolean => {
    const reason = sources.skipReasons.get(id, draft.version) ?? "";
    return isSecretRefusal(reason) || reason.endsWith(PURGED) || reason === OWN_EXPORT;
  };
  const isIgnored = (id: string, above: string): boolean => {
    const path = scan.ignored.get(above);
    const rest = id.slice(above.length);
    return path !== undefined && [rest, rest.replace(/#.*/, "")].some((it) => fs.existsSync(systemPath(path + it)));
  };
  return (id) =>
    draft.sourceHash(id) === undefined &&
    (gate.excludes(id) || gate.isPurged(id) || selfAndAbove(id).some((it) => isRefused(it) || isIgnored(id, it)));
}

/** What the sources that are kept out have held, under their earlier names too. */
function pastOf(storage: Storage, isKeptOut: (id: string) => boolean, cited: Map<string, Cited>): Holdings {
  const { store } = storage;
  const holdings: Holdings = new Map();
  if (store.versions.newest() === undefined) return holdings;
  const newestFirst = versionsOf(store).reverse();
  const files = [...store.sources.hashes.absentIn(newestFirst[0] ?? 0)].filter(isKeptOut);
  followFiles(store, new Set(files), newestFirst, holdings);
  addForgottenPaths(storage, cited, holdings);
  return holdings;
}

/** A source stays sealed until it is back, even if its file is deleted meanwhile. */
function keysFor(
  { store, indexes }: Storage,
  draft: Snapshot,
  cited: Map<string, Cited>,
  isKeptOut: (id: string) => boolean,
): Facts["sealKeys"] {
  const before = new Map(store.fact("sealKeys"));
  return [...cited].flatMap(([id, taken]): Facts["sealKeys"] => {
    if (!(before.has(id) || isKeptOut(id)) || pathIn(draft, indexes.sources, id, taken) !== undefined) return [];
    // A clone may know no hash of a source. Its key then opens the seal in that store alone.
    const key = before.get(id) ?? store.sources.hashes.pastValues(id).at(-1) ?? taken.basis?.hash;
    return [[id, key || randomBytes(16).toString("hex")]];
  });
}

function eraseFromPast(storage: Storage, draft: Snapshot, erasure: Erasure): Screened {
  const newest = new Snapshot(storage.store, draft.version - 1);
  const present = erasure.sources.filter(([id]) => newest.sourceHash(id) !== undefined);
  const pages = newest.pages().map(({ name }) => name);
  erase(storage, erasure);
  const { sources, readAgain = [], secrets } = erasure;
  return {
    sources: present.filter(([id]) => newest.sourceHash(id) === undefined).length,
    pages: pages.filter((name) => !newest.page(name)),
    warnings: [
      ...(sources.length > 0 ? [`Kept out, and erased from every version: ${counted(sources.length, "source")}.`] : []),
      ...(readAgain.length > 0
        ? [
            `Erased from earlier versions, for the names that they took from those: ${counted(readAgain.length, "source")}.`,
          ]
        : []),
      ...(secrets.length > 0
        ? [
            "Secrets that the wiki held have been masked in every version. Its history in git and its exports may still have them.",
          ]
        : []),
    ],
  };
}

function sealedCount(store: Store): number {
  return store.results.all().filter(({ sealed }) => sealed).length;
}
