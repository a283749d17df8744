import { bestFirst } from "../ordering.js";
import { listUnder } from "../page/blocks.js";
import { noteLink } from "../page/links.js";
import type { Block } from "../page/page.js";
import type { Phrasebook } from "../page/phrasebook.js";
import { shortened } from "../text/markdown-text.js";
import { contentTerms } from "../text/stop-words.js";
import { termsOf } from "../text/terms.js";
import { gistOf, type Note, stands } from "./note.js";

/** A note, and the others that say the same. */
export interface Lesson {
  note: Note;
  repeats: Note[];
}

const MIN_LIKENESS = 0.75;
const MAX_POINTER_LENGTH = 300;
const IN_MEMORY = { notes: 40, bytes: 8000 };

/** The notes that stand, with repeats merged, and what matters most first: the verified, then the often noted, then the recent. */
export function lessonsIn(notes: Note[]): Lesson[] {
  const lessons: (Lesson & { terms: Set<string>; details: string })[] = [];
  for (const note of bestFirst(notes.filter(stands).reverse(), (it) => Number(isVerified(it)))) {
    const [terms, details] = [contentTerms(gistOf(note)), detailsOf(gistOf(note))];
    const same = lessons.find(
      (lesson) =>
        [lesson.note, ...lesson.repeats].some((other) => areJudgedSame(note, other)) ||
        (lesson.details === details &&
          likeness(lesson.terms, terms) >= MIN_LIKENESS &&
          isInSameOrder(lesson.terms, terms)),
    );
    if (same) same.repeats.push(note);
    else lessons.push({ note, repeats: [], terms, details });
  }
  return bestFirst(
    lessons,
    ({ note, repeats }) => 2 * Number(isVerified(note) || isPreference(note)) + Math.log2(1 + repeats.length),
  );
}

function isVerified({ check }: Note): boolean {
  return check?.claim !== undefined;
}

function isPreference({ check }: Note): boolean {
  return check?.verdict === "preference";
}

function areJudgedSame(a: Note, b: Note): boolean {
  return a.check?.sameAs === b.id || b.check?.sameAs === a.id;
}

/** A list item that repeats a note, which stands outside versions and needs no evidence. */
export function noteItem({ note, repeats }: Lesson, words: Phrasebook): string {
  const status = isVerified(note) ? words.verified : isPreference(note) ? words.preference : words.unverified;
  const label = `${status}${repeats.length > 0 ? ` ×${repeats.length + 1}` : ""}`;
  return noteLink(note.id, `${label}${words.colon}${shortened(gistOf(note), MAX_POINTER_LENGTH)}`, words);
}

/** Those that a model found nothing for are left out. */
export function notesForMemory(lessons: Lesson[], words: Phrasebook): string[] {
  const items = lessons
    .filter(({ note }) => note.check?.verdict !== "unsupported")
    .slice(0, IN_MEMORY.notes)
    .map((lesson) => noteItem(lesson, words));
  let room = IN_MEMORY.bytes;
  return items.filter((item) => {
    room -= Buffer.byteLength(item);
    return room >= 0;
  });
}

export function everyNote(notes: Note[], lessons: Lesson[], words: Phrasebook): Block[] {
  const listed = new Set(lessons.map(({ note }) => note));
  const itemsWhere = (verified: boolean): string[] =>
    lessons.filter(({ note }) => isVerified(note) === verified).map((lesson) => noteItem(lesson, words));
  const repeats = notes
    .filter((note) => stands(note) && !listed.has(note))
    .map((note) => noteLink(note.id, note.notedAt.slice(0, 10), words));
  return [
    ...listUnder(words.verified, itemsWhere(true)),
    ...listUnder(words.unverified, itemsWhere(false)),
    ...listUnder(words.repeatedNotes, repeats),
  ];
}

/** Notes that differ in a number, a denial or a word of order may be alike in all else and say opposite things. */
function detailsOf(text: string): string {
  return termsOf(text.replace(/n['’]t\b/gi, " not"))
    .filter((term) => /\d|^(?:not?|never|without|befor|after|不)$/.test(term))
    .join(" ");
}

/** "Build before test" is not "test before build". */
function isInSameOrder(a: Set<string>, b: Set<string>): boolean {
  return String([...a].filter((term) => b.has(term))) === String([...b].filter((term) => a.has(term)));
}

/** One must only add to the other: a word that stands in another's place changes the meaning. */
function likeness(a: Set<string>, b: Set<string>): number {
  const [small, large] = a.size <= b.size ? [a, b] : [b, a];
  return small.size > 0 && [...small].every((term) => large.has(term)) ? small.size / large.size : 0;
}
