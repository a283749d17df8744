import fs from "node:fs";
import path from "node:path";
import {
  LOCK_FILE,
  NOTES_FOLDER,
  PAGE_FOLDERS,
  SETTINGS_FILE,
  STORE_FOLDER,
  syncFolder,
} from "../../wiki/folder/files.js";

/** Where one of these is a link, as to another disk, the copy needs what it leads to. Any other link stays a link. */
const OWN_ENTRIES = [STORE_FOLDER, NOTES_FOLDER, SETTINGS_FILE, LOCK_FILE, ...PAGE_FOLDERS];

/** A repository has its own ways to be copied, and the other is the file system's. */
const FOREIGN_ENTRIES = [".git", "lost+found"];

/** Copies the entries of a wiki's folder that `isWanted` takes, by their paths from it. One that vanishes meanwhile is left out. */
export function copyFolder(from: string, to: string, isWanted: (file: string) => boolean = () => true): void {
  const copyEntry = (file: string): void => {
    if (FOREIGN_ENTRIES.includes(file) || !isWanted(file)) return;
    const [source, target] = [path.join(from, file), path.join(to, file)];
    try {
      const stats = OWN_ENTRIES.includes(file) ? fs.statSync(source) : fs.lstatSync(source);
      if (stats.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(source), target);
      else if (stats.isDirectory()) {
        fs.mkdirSync(target, { mode: stats.mode | fs.constants.S_IRWXU });
        for (const name of fs.readdirSync(source)) copyEntry(path.join(file, name));
      } else if (stats.isFile()) {
        fs.copyFileSync(source, target, fs.constants.COPYFILE_FICLONE);
        // A backup may have been made read-only, and the wiki that comes from it must not be.
        fs.chmodSync(target, stats.mode | fs.constants.S_IWUSR);
      }
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT" || !fs.existsSync(to)) throw error;
    }
  };
  for (const name of fs.readdirSync(from)) copyEntry(name);
}

/** Brings all that is in a folder to the disk, and returns its size in bytes. */
export function flushFolder(folder: string): number {
  let bytes = 0;
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) bytes += flushFolder(file);
    else if (entry.isFile()) bytes += flushFile(file);
  }
  syncFolder(folder);
  return bytes;
}

function flushFile(file: string): number {
  const descriptor = fs.openSync(file, "r+");
  try {
    fs.fsyncSync(descriptor);
    return fs.fstatSync(descriptor).size;
  } finally {
    fs.closeSync(descriptor);
  }
}
