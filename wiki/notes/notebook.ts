import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import {
  findSecrets,
  MASK,
  type Masked,
  type MaskRules,
  mapTexts,
  maskerOf,
  maskText,
} from "../../corpus-adapters/masking/mask.js";
import { DreamwikiError } from "../errors.js";
import { NOTES_FOLDER, replaceFile, textOf } from "../folder/files.js";
import { compareText } from "../ordering.js";
import { splitFrontMatter } from "../page/front-matter.js";
import { MAX_EVIDENCE, MAX_NOTE_LENGTH, type Note, stands } from "./note.js";
import { fieldsIn, parseNote, renderNote } from "./note-file.js";

const NOTE_FILE = /^[\p{L}\p{M}\p{N}-]{1,200}\.md$/u;
/** Notes are committed and shared, whatever may be read of the corpus. */
const CREDENTIALS: MaskRules = { readsSecrets: false };

export interface NoteRequest {
  /** May be empty in a retraction. */
  text: string;
  evidence?: string[];
  /** The id of a note that this one takes the place of, or that it withdraws. */
  replaces?: string;
  retracts?: string;
  memoryPath?: string;
}

/** Oldest first. The files are the record, so notes need no store, and travel with a clone. */
export function readNotes(wikiFolder: string): Note[] {
  const notes = filesOfNotes(wikiFolder)
    .filter((name) => NOTE_FILE.test(name))
    .map((name) =>
      parseNote(name.slice(0, -".md".length), maskText(textOf(path.join(wikiFolder, NOTES_FOLDER, name)), CREDENTIALS)),
    )
    .sort((a, b) => compareText(a.notedAt, b.notedAt) || compareText(a.id, b.id));
  const successors = new Map(notes.map(({ id, replaces, retracts }) => [replaces ?? retracts, id]));
  return notes.map((note) => ({ ...note, withdrawnBy: successors.get(note.id) }));
}

/** Where a note's file has a mask, or a credential that is masked when it is read. */
export function masksInNotes(wikiFolder: string): (Masked & { path: string })[] {
  return filesOfNotes(wikiFolder).flatMap((name) => {
    const file = maskText(textOf(path.join(wikiFolder, NOTES_FOLDER, name)), CREDENTIALS).replaceAll("\r\n", "\n");
    const lines = file.split("\n");
    // The front matter only repeats the body.
    const firstOfBody = lines.length - splitFrontMatter(file).body.split("\n").length;
    return lines.flatMap((text, at) =>
      at >= firstOfBody && text.includes(MASK)
        ? [{ path: `${NOTES_FOLDER}/${name}`, line: at + 1, kind: "in a note" }]
        : [],
    );
  });
}

/** Markdown files among the notes whose names cannot be a note's id, and that are therefore not read. */
export function misnamedNotes(wikiFolder: string): string[] {
  return filesOfNotes(wikiFolder)
    .filter((name) => /^[^.].*\.md$/i.test(name) && !NOTE_FILE.test(name))
    .map((name) => `${NOTES_FOLDER}/${name}`);
}

function filesOfNotes(wikiFolder: string): string[] {
  const folder = path.join(wikiFolder, NOTES_FOLDER);
  const entries = fs.existsSync(folder) ? fs.readdirSync(folder, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isFile()).map(({ name }) => name);
}

/** Each note is a new file with a name of its own, so any number of writers need no lock. */
export function addNote(wikiFolder: string, request: NoteRequest): Note {
  const { replaces, retracts } = request;
  const given = { text: request.text.toWellFormed().trim(), evidence: request.evidence ?? [] };
  assertFit({ ...request, ...given });
  const { text, evidence, memoryPath } = mapTexts(
    { ...given, memoryPath: request.memoryPath },
    maskerOf(findSecrets([given.text, ...given.evidence, request.memoryPath].join("\n"), CREDENTIALS)),
  );
  const earlier = earlierNote(wikiFolder, replaces ?? retracts);
  const notedAt = new Date().toISOString();
  const note: Note = {
    id: noteId(notedAt, randomBytes(5).toString("hex")),
    notedAt,
    text,
    evidence,
    replaces,
    retracts,
    memoryPath,
  };
  saveNote(wikiFolder, note);
  if (earlier) saveNote(wikiFolder, { ...earlier, withdrawnBy: note.id });
  return note;
}

export function noteId(notedAt: string, unique: string): string {
  return `note-${notedAt.slice(0, 10).replaceAll("-", "")}-${unique}`;
}

/** Does nothing to a file that a person has edited, or that is as it should be. */
export function saveNote(wikiFolder: string, note: Note): void {
  if (!note.isEdited) replaceFile(wikiFolder, fileOf(note), renderNote(note));
}

/**
 * Takes a purged source's quotes out of the notes. A note that a model drew from it goes whole.
 * Returns the files that quote it and were left, because people have edited them.
 */
export function eraseFromNotes(wikiFolder: string, isPurged: (source: string) => boolean): string[] {
  const edited: string[] = [];
  for (const note of readNotes(wikiFolder)) {
    const file = path.join(wikiFolder, fileOf(note));
    const { claim, nearest } =
      (note.isEdited ? fieldsIn(textOf(file).replaceAll("\r\n", "\n")).record : note)?.check ?? {};
    if (![...(claim?.evidence ?? []), ...(nearest ? [nearest] : [])].some(({ source }) => isPurged(source))) continue;
    if (note.isEdited) edited.push(fileOf(note));
    else if (note.drawnBy === undefined) saveNote(wikiFolder, { ...note, check: undefined });
    else fs.rmSync(file);
  }
  return edited;
}

function fileOf({ id }: Note): string {
  return `${NOTES_FOLDER}/${id}.md`;
}

function assertFit({ text, evidence = [], replaces, retracts }: NoteRequest): void {
  if (replaces !== undefined && retracts !== undefined)
    throw new DreamwikiError("a note can replace another or retract it, but not both");
  if (text === "" && retracts === undefined) throw new DreamwikiError("the note is empty");
  if (text.length > MAX_NOTE_LENGTH) {
    throw new DreamwikiError(
      `the note has ${text.length} characters and the limit is ${MAX_NOTE_LENGTH}; keep one lesson to a note`,
    );
  }
  if (evidence.length > MAX_EVIDENCE.items || evidence.some(({ length }) => length > MAX_EVIDENCE.length)) {
    throw new DreamwikiError(
      `a note can have ${MAX_EVIDENCE.items} pieces of evidence, each of up to ${MAX_EVIDENCE.length} characters`,
    );
  }
}

function earlierNote(wikiFolder: string, id: string | undefined): Note | undefined {
  if (id === undefined) return undefined;
  const note = readNotes(wikiFolder).find((it) => it.id === id);
  if (!note) throw new DreamwikiError(`there is no note "${id.slice(0, 80)}"; search shows each note's id`);
  if (!stands(note))
    throw new DreamwikiError(`${id} no longer stands${note.withdrawnBy ? `; see ${note.withdrawnBy}` : ""}`);
  return note;
}
