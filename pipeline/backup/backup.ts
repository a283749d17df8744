import fs from "node:fs";
import path from "node:path";
import { DreamwikiError } from "../../wiki/errors.js";
import { isReadOnly, readFile, replaceFile, STORE_FOLDER } from "../../wiki/folder/files.js";
import { Store } from "../../wiki/store/store.js";
import { assertKnownFormat, assertNotCutShort, storeFile } from "../../wiki/store/store-files.js";
import { isWithin } from "../options/settings.js";
import { assertNoRun } from "../run/open-storage.js";
import { explained } from "../run/storage-errors.js";
import { type CopyReport, checkedCopy } from "./checked-copy.js";
import { copyFolder } from "./copy-folder.js";
import { copyLiveWiki } from "./copy-live-wiki.js";

/** A backup's folder has the name of its wiki's, and the time in UTC. */
const BACKUP_NAME = /-\d{8}T\d{6}\.\d{3}Z$/;

/** Holds the path of the wiki that was backed up, since two teams' wikis may have folders of the same name. */
const ORIGIN_FILE = path.join(STORE_FOLDER, "backup-of");

export interface BackupOptions {
  wiki: string;
  /** The folder of backups, in which a new one is made. */
  into: string;
  /** How many of this wiki's backups to keep there, the new one included. By default, all. */
  keep?: number;
}

export interface BackupReport extends CopyReport {
  /** The earlier backups that were removed. */
  removed: string[];
}

/** Backs up a wiki as it was at one moment, even during a run. A backup with damage or no live version displaces no other. */
export async function backUp({ wiki, into, keep = Number.POSITIVE_INFINITY }: BackupOptions): Promise<BackupReport> {
  const [wikiFolder, backups] = [path.resolve(wiki), path.resolve(into)];
  Store.assertExists(wikiFolder);
  assertOutside(backups, wikiFolder);
  if (fs.existsSync(backups) && !isFolder(backups)) throw new DreamwikiError(`${backups} is not a folder`);
  const nearest = nearestExisting(backups);
  if (isReadOnly(nearest))
    throw new DreamwikiError(`${nearest} cannot be written to; choose another folder for backups`);
  const name = path.basename(wikiFolder);
  const folder = path.join(backups, `${name}-${new Date().toISOString().replace(/[-:]/g, "")}`);
  const report = await checkedCopy(folder, async (copy) => {
    await copyLiveWiki(wikiFolder, copy);
    replaceFile(copy, ORIGIN_FILE, wikiFolder);
  }).catch((error: unknown) => {
    throw explained(error, backups);
  });
  const earlier = backupsIn(backups).filter((it) => it !== folder && readFile(it, ORIGIN_FILE) === wikiFolder);
  const removed = report.problems.length > 0 || report.version === null ? [] : earlier.reverse().slice(keep - 1);
  for (const old of removed) fs.rmSync(old, { recursive: true });
  return { ...report, removed };
}

/** Makes a wiki from a backup, which it leaves as it is. It never replaces a wiki. */
export async function restore({ wiki, from }: { wiki: string; from: string }): Promise<CopyReport> {
  const [wikiFolder, backup] = [realPath(path.resolve(wiki)), path.resolve(from)];
  assertIsBackup(backup);
  assertOutside(wikiFolder, backup);
  assertFree(wikiFolder);
  assertKnownFormat(backup);
  assertNotCutShort(backup);
  assertNoRun(backup);
  return checkedCopy(wikiFolder, (copy) => copyFolder(backup, copy, (file) => file !== ORIGIN_FILE)).catch(
    (error: unknown) => {
      throw explained(error, wikiFolder);
    },
  );
}

/** Oldest first, for each wiki. */
function backupsIn(folder: string): string[] {
  return fs
    .readdirSync(folder)
    .filter((name) => BACKUP_NAME.test(name))
    .sort()
    .map((name) => path.join(folder, name))
    .filter(isBackup);
}

function assertIsBackup(folder: string): void {
  if (isBackup(folder)) return;
  if (isFolder(folder) && !mayEnter(folder))
    throw new DreamwikiError(`${folder} is closed to this user; run as its owner, or chown it`);
  const inside = isFolder(folder) ? backupsIn(folder).at(-1) : undefined;
  throw new DreamwikiError(
    inside
      ? `${folder} holds backups; name one of them, such as ${inside}`
      : `${folder} is not a backup; give a folder that "dreamwiki backup" made, with its .dreamwiki`,
  );
}

function assertFree(folder: string): void {
  if (!fs.existsSync(folder)) return;
  if (!isFolder(folder) || fs.readdirSync(folder).length > 0)
    throw new DreamwikiError(`${folder} is in use, and a restore replaces nothing; pass a new folder as --wiki`);
  // The copy is made beside the folder and then takes its place, which a mounted volume does not allow.
  if (fs.statSync(folder).dev !== fs.statSync(path.dirname(folder)).dev)
    throw new DreamwikiError(`${folder} is a mount point; pass a new folder within it as --wiki`);
}

function assertOutside(target: string, source: string): void {
  if (isWithin(realPath(target), realPath(source)))
    throw new DreamwikiError(`${target} lies within ${source}, which is to be copied; choose a folder outside it`);
}

/** For a path whose end may not exist yet. */
function realPath(file: string): string {
  const start = nearestExisting(file);
  return path.join(fs.realpathSync(start), path.relative(start, file));
}

function nearestExisting(file: string): string {
  return fs.existsSync(file) || file === path.dirname(file) ? file : nearestExisting(path.dirname(file));
}

function mayEnter(folder: string): boolean {
  try {
    fs.accessSync(folder, fs.constants.R_OK | fs.constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function isBackup(folder: string): boolean {
  return fs.existsSync(path.join(folder, ORIGIN_FILE)) && fs.existsSync(storeFile(folder));
}

function isFolder(file: string): boolean {
  return fs.statSync(file, { throwIfNoEntry: false })?.isDirectory() === true;
}
