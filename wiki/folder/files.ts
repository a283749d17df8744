import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import type writeFileAtomic from "write-file-atomic";

export const SETTINGS_FILE = "dreamwiki.json";
export const LOCK_FILE = "dreamwiki.lock";
export const STORE_FOLDER = ".dreamwiki";
/** What dreamwiki last wrote as the settings. Without it, a blank file would take the exclusions with it. */
export const SETTINGS_COPY = path.join(STORE_FOLDER, "last-settings.json");
export const NOTES_FOLDER = "notes";
export const PAGE_FOLDERS = ["topics", "areas", "sources"];

const REPLACE_ATTEMPTS = 5;

/** The text of a file of the wiki's folder, if it exists. */
export function readFile(wikiFolder: string, file: string): string | undefined {
  const fullPath = path.join(wikiFolder, file);
  return fs.existsSync(fullPath) ? fs.readFileSync(fullPath, "utf8") : undefined;
}

/** For a file that people write. Windows PowerShell's `>` writes UTF-16. */
export function textOf(file: string): string {
  const bytes = fs.readFileSync(file);
  return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8");
}

/** A power cut leaves a file that had not reached the disk empty, or full of zeros. */
export function isBlank(text: string): boolean {
  return /^[\0\s]*$/.test(text);
}

/** The text of the settings or, if their file is blank, of the copy that the last run kept. Nothing if there is no file. */
export function settingsText(wikiFolder: string): string | undefined {
  const written = readFile(wikiFolder, SETTINGS_FILE);
  const text = written !== undefined && isBlank(written) ? (readFile(wikiFolder, SETTINGS_COPY) ?? "") : written;
  return text?.replace(/^\ufeff/, "");
}

export function areSettingsBlank(wikiFolder: string): boolean {
  const text = readFile(wikiFolder, SETTINGS_FILE);
  return text !== undefined && isBlank(text);
}

/** Whether a file or folder is there, and closed to this user's writes. */
export function isReadOnly(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.W_OK);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ENOENT";
  }
}

/** Readers see the old file or the whole new one, even after a power cut. A file that is already right is not touched. */
export function replaceFile(wikiFolder: string, file: string, content: string): void {
  if (readFile(wikiFolder, file) === content) return;
  const target = path.join(wikiFolder, file);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  // The library would follow a link, and one in a cloned wiki may lead anywhere.
  if (fs.lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink()) fs.rmSync(target);
  const { sync }: typeof writeFileAtomic = createRequire(import.meta.url)("write-file-atomic");
  // Its own write does not notice a disk that fills up half way, and Node's does.
  whenFree(() => sync(target, "", { tmpfileCreated: (temporary) => fs.writeFileSync(temporary, content) }));
  // Pages are many, and the next run writes again any that were lost.
  if (!PAGE_FOLDERS.includes(path.dirname(file))) syncFolder(path.dirname(target));
}

/** Makes the renames in a folder survive a power cut. Windows cannot be asked to. */
export function syncFolder(folder: string): void {
  if (process.platform === "win32") return;
  const descriptor = fs.openSync(folder, "r");
  try {
    fs.fsyncSync(descriptor);
  } catch (error) {
    // Nor can some shared folders of virtual machines.
    if (!["EINVAL", "ENOTSUP"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}

export function isHeldOpen(error: unknown): boolean {
  return ["EBUSY", "EPERM"].includes((error as NodeJS.ErrnoException).code ?? "");
}

/** On Windows, an editor or a virus scanner that has a file open blocks its replacement, mostly for a moment. */
function whenFree(replace: () => void): void {
  for (let attempt = 1; ; attempt++) {
    try {
      replace();
      return;
    } catch (error) {
      if (!isHeldOpen(error) || attempt === REPLACE_ATTEMPTS) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20 * 2 ** attempt);
    }
  }
}

/** Removes what `replaceFile` was writing when its process was killed. The caller holds the run lock. */
export function removeHalfWrittenFiles(wikiFolder: string): void {
  for (const name of ["", STORE_FOLDER, NOTES_FOLDER, ...PAGE_FOLDERS]) {
    const folder = path.join(wikiFolder, name);
    for (const entry of fs.existsSync(folder) ? fs.readdirSync(folder) : []) {
      if (!/\.(?:md|json|lock|gitignore|gitattributes)\.\d{7,10}$/.test(entry)) continue;
      const file = path.join(folder, entry);
      // Notes are written outside the run lock, so a fresh one may belong to a process that is alive.
      const ageMs = Date.now() - (fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0);
      if (![NOTES_FOLDER, STORE_FOLDER].includes(name) || ageMs > 60_000) fs.rmSync(file, { force: true });
    }
  }
}

/** A file that lies directly in the wiki's folder, and is not hidden. A cloned setting can name no other. */
export const PLAIN_FILE_NAME = /^[^/\\.][^/\\]*$/;
