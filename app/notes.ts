import fs from "node:fs";
import path from "node:path";
import { z } from "zod";
import { defineTool, type Tool } from "../agents/tools/tool.js";
import { explained } from "../pipeline/run/storage-errors.js";
import { DreamwikiError } from "../wiki/errors.js";
import { withdrawFromPageFiles } from "../wiki/folder/page-files.js";
import { MAX_NOTE_LENGTH } from "../wiki/notes/note.js";
import { addNote, type NoteRequest } from "../wiki/notes/notebook.js";
import { counted } from "../wiki/page/phrasebook.js";
import { parsePlace } from "../wiki/page/proposal-marks.js";
import { findSource } from "../wiki/read.js";
import { Snapshot } from "../wiki/store/snapshot.js";
import { Store } from "../wiki/store/store.js";
import { assertUsableFolder, prepareStoreFolder } from "../wiki/store/store-files.js";

export interface NoteOptions extends NoteRequest {
  /** The wiki's folder. It need not have been built yet. */
  wiki: string;
}

export type NoteTaker = (options: NoteOptions) => Promise<{ id: string; file: string }>;

/** What evidence may name: the captured text alone, or also a file of the corpus that is newer. */
type EvidenceReach = "captured" | "disk";

export const noteSchema = z.strictObject({
  text: z
    .string()
    .default("")
    .describe(`The lesson, so that it can be understood on its own. At most ${MAX_NOTE_LENGTH} characters`),
  evidence: z.array(z.string()).optional().describe("What shows it: a source as path:12-20, a command, an error"),
  replaces: z.string().optional().describe("The id of a note that this one takes the place of"),
  retracts: z.string().optional().describe("The id of a note that is wrong; the text may say why"),
});

/** Records a note, which search finds at once and the next dream checks. */
export const note: NoteTaker = (options) => takeNote(options, "disk");

/** For a server's client, who must not learn whether a file that is kept out exists, or how long it is. */
export const remoteNote: NoteTaker = (options) => takeNote(options, "captured");

async function takeNote({ wiki, ...request }: NoteOptions, reach: EvidenceReach): ReturnType<NoteTaker> {
  const wikiFolder = path.resolve(wiki);
  const id = await recordNote(wikiFolder, request, reach).catch((error: unknown) => {
    throw explained(error, wikiFolder);
  });
  return { id, file: path.join(wiki, "notes", `${id}.md`) };
}

async function recordNote(wikiFolder: string, request: NoteRequest, reach: EvidenceReach): Promise<string> {
  assertUsableFolder(wikiFolder);
  prepareStoreFolder(wikiFolder);
  const store = new Store(wikiFolder);
  try {
    for (const given of request.evidence ?? []) assertLinesExist(store, given, reach);
    const { id, replaces, retracts } = addNote(wikiFolder, request);
    store.log.append("note", { type: "note-added", note: id, withdraws: replaces ?? retracts });
    if (replaces ?? retracts) withdrawFromPageFiles(store);
    return id;
  } finally {
    await store.close();
  }
}

/** Evidence may be any words. If it has the form `PATH:A-B`, those lines must be there. */
function assertLinesExist(store: Store, given: string, reach: EvidenceReach): void {
  const [place] =
    /^[^\s:]*[./][^\s:]*:\d+(?:[-–]\d+)?$/.test(given.trim()) || /\.\w+:\d+[-–]\d+$/.test(given)
      ? parsePlace(given)
      : [];
  const version = store.versions.newest()?.version;
  // Before the first build, nothing says where the corpus is. An IP address with its port is no path.
  if (!place || version === undefined || /^[\d.]+$/.test(place.source)) return;
  const snapshot = new Snapshot(store, version);
  const texts = [
    snapshot.sourceText(findSource(snapshot, place.source)?.id ?? place.source),
    reach === "disk" ? textOnDisk(store, place.source) : undefined,
  ];
  const lines = Math.max(
    ...texts.map((text) => (text === undefined ? -1 : text.replace(/\n$/, "").split("\n").length)),
  );
  if (place.startLine >= 1 && place.startLine <= place.endLine && place.endLine <= lines) return;
  throw new DreamwikiError(
    lines < 0
      ? `the evidence ${given} names no source; give its path from the corpus's root, or say in words what showed it`
      : `the evidence ${given} names no such lines; ${place.source} has ${counted(lines, "line")}`,
  );
}

function textOnDisk(store: Store, id: string): string | undefined {
  const root = store.fact("roots")?.find(({ name }) => name === undefined || id.startsWith(`${name}/`));
  if (!root || id.split(/[/\\]/).includes("..")) return undefined;
  const file = path.join(path.resolve(store.wikiFolder, root.path), id.slice(root.name ? root.name.length + 1 : 0));
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size < 50e6 ? fs.readFileSync(file, "latin1") : undefined;
}

export function noteTool(wiki: string, take: NoteTaker = note): Tool {
  return defineTool({
    name: "note",
    description:
      "Record a rule or a lesson for whoever works here next: a mistake and how to avoid it, a convention that was confirmed, a reason that is written nowhere. " +
      "Do not record state that can be looked up again, such as a file's contents or a task's progress. One lesson to a note. " +
      "It is searchable at once, and marked unverified until it has been checked. If search shows a note that is wrong, replace or retract it.",
    isReadOnly: false,
    schema: noteSchema,
    answer: async (request) => `Recorded as ${(await take({ wiki, ...request })).id}.`,
  });
}
