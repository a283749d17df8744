import fs from "node:fs";
import path from "node:path";
import { readFile, replaceFile, STORE_FOLDER } from "../folder/files.js";
import { squeeze } from "../text/markdown-text.js";

/** Beside the store and not in it: git and the exports never see this folder, and a day is forgotten by deleting a file. */
const FOLDER = path.join(STORE_FOLDER, "asked");
const DAY_MS = 86_400_000;

/** Past this, a day takes no more, so no client can fill the disk. */
export const MAX_BYTES_PER_DAY = 10_000_000;

interface Entry {
  at: string;
  question: string;
  /** Those that were returned for it, or that are said to hold its answer. A purge of one takes the question too. */
  sources: string[];
}

export interface Searched extends Entry {
  type: "search";
  /** Missing if filters narrowed the search, since the verdict is then not on the corpus. */
  coverage?: string;
  missingWords: string[];
}

export interface Feedback extends Entry {
  type: "feedback";
  helpful: boolean;
  answer?: string;
  comment?: string;
}

/** A question from use that a dream has been given. `at` is when it was last asked, so it is kept no longer for that. */
export interface Posed extends Entry {
  type: "posed";
  answer: string[];
  aliases?: string[];
}

/** A dream reads its few questions often, so they have files of their own. */
interface Logs {
  served: Searched | Feedback;
  posed: Posed;
}

/** A plain append, which waits for no build and no other server. False if the day is full. */
export function appendAsked<Name extends keyof Logs>(wikiFolder: string, log: Name, entry: Logs[Name]): boolean {
  const file = path.join(wikiFolder, FOLDER, `${entry.at.slice(0, 10)}.${log}.jsonl`);
  if (isFull(file)) return false;
  // What people ask is more private than most of what they ask about.
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o770 });
  // The line break comes first, so that a write which was cut short spoils no later one.
  fs.appendFileSync(file, `\n${JSON.stringify(entry)}`, { mode: 0o660 });
  return true;
}

/** Oldest day first, and one day in memory at a time. */
export function* readAsked<Name extends keyof Logs>(wikiFolder: string, log: Name): Generator<Logs[Name]> {
  for (const file of filesOf(wikiFolder))
    if (file.endsWith(`.${log}.jsonl`)) yield* entriesIn(wikiFolder, file) as Logs[Name][];
}

/** The days on which questions were turned away. */
export function fullDays(wikiFolder: string): string[] {
  return filesOf(wikiFolder)
    .filter((file) => isFull(path.join(wikiFolder, file)))
    .map(dayOf);
}

/** Keeps `days` days of UTC, today being one, so nothing is ever older than that. With 0, nothing is kept. */
export function expireAsked(wikiFolder: string, days = 0): void {
  const lastExpired = new Date(Date.now() - days * DAY_MS).toISOString().slice(0, 10);
  for (const file of filesOf(wikiFolder))
    if (dayOf(file) <= lastExpired) fs.rmSync(path.join(wikiFolder, file), { force: true });
}

/** Takes out every entry on a question that has one which `isErased`. The caller holds the run lock. */
export function eraseAsked(wikiFolder: string, isErased: (sources: string[], text: string) => boolean): void {
  const erased = new Set<string>();
  for (const file of filesOf(wikiFolder)) {
    for (const entry of entriesIn(wikiFolder, file))
      if (isErased(entry.sources, wordsOf(entry))) erased.add(askedKey(entry.question));
  }
  for (const file of filesOf(wikiFolder)) {
    const kept = entriesIn(wikiFolder, file).filter(({ question }) => !erased.has(askedKey(question)));
    // Any other file is a copy that a killed purge was writing.
    if (!file.endsWith(".jsonl")) fs.rmSync(path.join(wikiFolder, file));
    else replaceFile(wikiFolder, file, kept.map((entry) => `\n${JSON.stringify(entry)}`).join(""));
  }
}

/** Questions are the same if they differ only in case, in blanks or in their last punctuation. */
export function askedKey(question: string): string {
  return squeeze(question)
    .toLowerCase()
    .replace(/[ ?!.？！。]{1,9}$/, "");
}

function wordsOf(entry: Logs[keyof Logs]): string {
  if (entry.type === "search") return entry.question;
  return [entry.question, entry.answer, entry.type === "posed" ? entry.aliases : entry.comment].flat().join("\n");
}

function entriesIn(wikiFolder: string, file: string): Logs[keyof Logs][] {
  return (readFile(wikiFolder, file) ?? "").split("\n").flatMap((line) => {
    try {
      return [JSON.parse(line)];
    } catch {
      return [];
    }
  });
}

function filesOf(wikiFolder: string): string[] {
  const folder = path.join(wikiFolder, FOLDER);
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).sort() : [];
  return names.filter((name) => /^\d{4}-\d\d-\d\d\./.test(name)).map((name) => path.join(FOLDER, name));
}

function dayOf(file: string): string {
  return path.basename(file).slice(0, 10);
}

function isFull(file: string): boolean {
  return (fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0) >= MAX_BYTES_PER_DAY;
}
