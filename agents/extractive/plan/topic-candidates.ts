import path from "node:path";
import type { CorpusGraph } from "../../../graph/corpus-graph.js";
import { FOLDER_FRONT_FILE } from "../../../graph/link-resolver.js";
import type { Alias, Subject } from "../../../graph/names/document-names.js";
import { END_OF_DOCUMENT } from "../../../graph/names/paragraphs.js";
import { isUsableName, nameInTitle } from "../../../graph/names/title-names.js";
import { GENERIC_FOLDER, GENERIC_NAME } from "../../../graph/names/wording.js";
import { addToGroup, bestFirst, commonest, groupBy, uniqueBy } from "../../../wiki/ordering.js";
import { isEverydayWord, nameKey, spellingKey } from "../../../wiki/text/names.js";
import type { MappedSource } from "./corpus-map.js";
import { Namesakes } from "./namesakes.js";

/** A source, or a part of one, that is about a name. */
export interface Home {
  source: MappedSource;
  subject: Subject;
}

/** A name that might deserve a page, with the sources that speak for it. */
export interface Candidate {
  key: string;
  region: string;
  names: [string, ...string[]];
  home: Home | undefined;
  /** Other sources with a section or a definition for it. */
  alsoAbout: MappedSource[];
  /** Sources whose prose sets the name apart. */
  mentionedBy: MappedSource[];
  isKindOfDocument: boolean;
  /** The bare name may stand for something else. */
  isNamesake: boolean;
  /** All that have its name, itself included, if there are several. */
  namesakes?: Namesakes;
}

const MIN_RECURRENCE = 3;
/** A heading that this many sources have, and none defines, belongs to their template. */
const TEMPLATE_SOURCES = 5;
/** A number in a file's name is how a series cites its members only if the series is this long. */
const MIN_NUMBERED = 8;
const NUMBERED_FILE = /(?:^|\/)([a-z]{2,5})[-_ ]?0*(\d{1,5})(?:[-_ ][^/]*)?\.\w+$/i;
/** A book's chapters link to each other, and are still known by their titles. */
const CHAPTER = /^(?:ch|chap|part|sec|sect)$/i;

/** A plural makes another word of an everyday one often enough ("Windows") to leave that merge to the dream. */
function topicKey(name: string): string {
  return isEverydayWord(name) || /^\p{Lu}{6,}$/u.test(name) ? spellingKey(name) : nameKey(name);
}

/** The names that some source of a region is about. */
export function candidatesWithHomes(sources: MappedSource[], graph: CorpusGraph): Candidate[] {
  const numbers = serialNames(sources);
  const ranked = bestFirst(
    sources.flatMap((source) => homesIn(source, numbers.get(source))),
    homeStrength,
  );
  // The same text in two formats, such as a manual and its HTML rendering, is one home.
  const distinct = uniqueBy(ranked, ({ subject }) => `${topicKey(subject.name)} ${subject.opening}`);
  const homesByName = [...groupBy(distinct, ({ subject }) => topicKey(subject.name)).values()];
  const candidates = homesByName
    .filter((homes) => !isTemplate(homes))
    .flatMap((homes) => separateNamesakes(homes, graph));

  const byKey = new Map(candidates.toReversed().map((candidate) => [candidate.key, candidate]));
  for (const candidate of candidates)
    for (const alias of candidate.names.slice(1))
      if (!byKey.has(topicKey(alias))) byKey.set(topicKey(alias), candidate);
  const keys = new Map<string, string>();
  const spellings = new Map<Candidate, string[]>();
  for (const { source, mentions, aliases } of prosaicSources(sources, graph)) {
    const meantBy = (name: string): Candidate[] => {
      if (!keys.has(name)) keys.set(name, topicKey(name));
      const first = byKey.get(keys.get(name) ?? "");
      // A bare name never means a subject that needs a qualifier, like "Mercury (planet)", unless more points to it.
      return first?.namesakes?.meantBy(source) ?? (first && !first.isNamesake ? [first] : []);
    };
    for (const name of mentions) {
      for (const candidate of meantBy(name)) {
        candidate.mentionedBy.push(source);
        if (isSpeltByStyle(candidate) && topicKey(name) === candidate.key) addToGroup(spellings, candidate, name);
      }
    }
    for (const [alias, name] of aliases) {
      const [named] = endingsOf(name).flatMap(meantBy);
      addName(named, alias);
      // A short form can stand for several things, so only its own home may say which.
      const [aliased] = meantBy(alias);
      if (
        aliased &&
        !named &&
        (aliased.home?.source === source || !isShouted(alias)) &&
        name.length <= MAX_ALIAS_LENGTH[scriptOf(name)]
      )
        addName(aliased, name);
    }
  }
  for (const [candidate, written] of spellings) candidate.names[0] = commonest(written) ?? candidate.names[0];
  for (const { names, home } of candidates) if (!home?.source.isCode) names[0] = unshouted(names[0]);
  return candidates;
}

/** Without spaces, a longer run has more in it than the name. */
const MAX_ALIAS_LENGTH = { spaced: 60, unspaced: 6 };

function scriptOf(name: string): keyof typeof MAX_ALIAS_LENGTH {
  return /^\p{sc=Han}+$/u.test(name) ? "unspaced" : "spaced";
}

/** In a script without spaces, the name may be any ending of what was taken. Longest first. */
function endingsOf(name: string): string[] {
  return scriptOf(name) === "spaced"
    ? [name]
    : Array.from({ length: name.length - 1 }, (_, start) => name.slice(start));
}

/** Capitals may be a heading's style, and small letters a file name's. Running prose shows the name's own. */
function isSpeltByStyle({ names: [name], home }: Candidate): boolean {
  return isShouted(name) || (home?.source.title === undefined && home?.subject.role === "title" && !home.source.isCode);
}

function isTemplate(homes: Home[]): boolean {
  const isPart = ({ subject }: Home): boolean => subject.role === "heading" || subject.role === "term";
  const undefinedHeadings = homes.filter(({ subject }) => subject.role === "heading" && !subject.isDefined);
  return homes.every(isPart) && undefinedHeadings.length >= Math.max(TEMPLATE_SOURCES, 0.8 * homes.length);
}

/** "EIP-20" for `eip-20.md`, among many such files. */
function serialNames(sources: MappedSource[]): Map<MappedSource, string> {
  const numbered = sources.flatMap((source) => {
    const [, prefix, number] = (!source.isCode && !source.isRecord && NUMBERED_FILE.exec(source.id)) || [];
    return prefix === undefined || GENERIC_NAME.test(prefix) || CHAPTER.test(prefix)
      ? []
      : [{ source, prefix: prefix.toUpperCase(), number }];
  });
  // Files that merely count up, such as `note-1.md`, do not call each other by their numbers.
  const isCited = (members: typeof numbered): boolean =>
    members.some(
      ({ source, prefix }) => source.linkedFrom.length > 0 || source.title?.toUpperCase().startsWith(prefix),
    );
  const series = [...groupBy(numbered, ({ prefix }) => prefix).values()].filter(
    (members) => members.length >= MIN_NUMBERED && isCited(members),
  );
  return new Map(series.flat().map(({ source, prefix, number }) => [source, `${prefix}-${number}`]));
}

/** Short words in capitals may be acronyms, so only a name with a long one is changed. */
function unshouted(name: string): string {
  if (!isShouted(name) || !/\p{Lu}{7}/u.test(name)) return name;
  return name.replace(/(?<=\p{Lu})\p{Lu}+/gu, (rest) => rest.toLowerCase());
}

function isShouted(name: string): boolean {
  return /^[\p{Lu} &-]+$/u.test(name);
}

/** The capitalised names that recur across sources although none is about them. */
export function recurringNames(sources: MappedSource[], graph: CorpusGraph): Candidate[] {
  const uses = [...prosaicSources(sources, graph)].flatMap(({ source, mentions }) =>
    mentions.filter((name) => /\p{Lu}.*\p{Ll}/u.test(name) && !isEverydayWord(name)).map((name) => ({ name, source })),
  );
  return [...groupBy(uses, ({ name }) => topicKey(name)).values()].flatMap((own) => {
    const mentionedBy = [...new Set(own.map(({ source }) => source))];
    const name = commonest(own.map((use) => use.name)) ?? "";
    return mentionedBy.length >= MIN_RECURRENCE
      ? [{ ...homelessCandidate(name, mentionedBy[0]?.region ?? ""), mentionedBy }]
      : [];
  });
}

export function homelessCandidate(name: string, region: string): Candidate {
  const nobody = { home: undefined, alsoAbout: [], mentionedBy: [] };
  return { key: topicKey(name), region, names: [name], ...nobody, isKindOfDocument: false, isNamesake: false };
}

/** How surely a source is the place to learn about the name, from 0 to a little over 1. */
export function homeStrength({ source, subject }: Home): number {
  const { role, isDefined, proseLength } = subject;
  const byRole = { title: isDefined ? 1.15 : 0.9, symbol: 1, heading: isDefined ? 0.9 : 0.45, term: 0.7 }[role];
  // Most comments are remarks, so in code it takes more words to show that something is being explained.
  const explained = source.isCode
    ? 0.2 + Math.min(1, proseLength / 1200)
    : 0.5 + 0.3 * Math.min(1, proseLength / 800) + 0.2 * Math.min(1, proseLength / 5000);
  // A file that is named after a type is all about it, however brief its comment.
  const substance = role === "symbol" && isFileOf(subject, source) ? Math.max(0.7, explained) : explained;
  const renown = role === "title" || role === "symbol" ? Math.log2(1 + source.linkedFrom.length) / 100 : 0;
  return (byRole * substance + renown) * (source.isSide ? 0.15 : 1);
}

/** Whether the whole source is about the subject. */
export function isFileOf({ role, name }: Subject, { id }: MappedSource): boolean {
  return role === "title" || (role === "symbol" && nameKey(path.posix.parse(id).name) === nameKey(name));
}

export function homesIn(source: MappedSource, serialName: string | undefined): Home[] {
  // What a meeting says under a heading held on that day.
  if (source.isCopy || (source.isHistory && source.isRecord)) return [];
  if (serialName !== undefined) return [{ source, subject: numberedSubject(source, serialName) }];
  return source.subjects.flatMap((subject) => {
    const takesFileName = subject.role === "title" && (subject.name === "" || source.isCode);
    const named = takesFileName ? nameOfFile(source) : subject;
    return named ? [{ source, subject: { ...subject, ...named } }] : [];
  });
}

function numberedSubject({ title = "", proseLength, hash }: MappedSource, name: string): Subject {
  const caption = title.replace(/^\p{L}+[-_ ]?\d+\s*[:.–—-]*\s*/u, "");
  const whole = { startLine: 1, endLine: END_OF_DOCUMENT, proseLength };
  return { name, caption, role: "title", ...whole, isDefined: true, aliases: [], opening: hash };
}

function nameOfFile({ id, isCode }: MappedSource): Pick<Subject, "name" | "aliases"> | undefined {
  const { dir, base, name: stem } = path.posix.parse(id);
  const folder = GENERIC_FOLDER.test(path.posix.basename(dir)) ? "" : path.posix.basename(dir);
  if (FOLDER_FRONT_FILE.test(id)) return isUsableName(folder) ? { name: folder, aliases: [] } : undefined;
  if (!isCode) return nameInTitle(stem.replaceAll("_", " "));
  if (!isUsableName(base)) return undefined;
  // A word such as "fair" says nothing without its folder.
  return isEverydayWord(stem) ? { name: path.posix.join(folder, base), aliases: [] } : { name: stem, aliases: [] };
}

/** Two sources titled alike are about two things, unless one links to the other or is the other in another format. */
function separateNamesakes([best, ...others]: Home[], graph: CorpusGraph): Candidate[] {
  if (!best) return [];
  const isLinked = ({ source }: Home): boolean =>
    source.linkedFrom.includes(best.source) || best.source.linkedFrom.includes(source);
  const isRival = (home: Home): boolean =>
    (home.subject.role === "title" || home.subject.role === "symbol") &&
    !isOtherFormat(home.source, best.source) &&
    (home.subject.qualifier !== best.subject.qualifier || !isLinked(home));
  const candidateAt = (home: Home, alsoAbout: Home[]): Candidate => ({
    key: topicKey(home.subject.name),
    region: home.source.region,
    names: [home.subject.name, ...home.subject.aliases],
    home,
    alsoAbout: alsoAbout.map(({ source }) => source),
    mentionedBy: [],
    // A title that several documents bear, none defining it, is their kind rather than their subject.
    isKindOfDocument: rivals.size > 0 && home.subject.role === "title" && !home.subject.isDefined,
    isNamesake: home !== best || (home.subject.role === "title" && home.subject.qualifier !== undefined),
  });
  const rivals = new Set(others.filter(isRival));
  const companions = others.filter((home) => !rivals.has(home));
  const first = candidateAt(best, companions);
  if (rivals.size === 0) return [first];
  const members = [first, ...[...rivals].map((rival) => candidateAt(rival, []))];
  const namesakes = new Namesakes(members, graph);
  for (const member of members) member.namesakes = namesakes;
  return members;
}

function isOtherFormat(a: MappedSource, b: MappedSource): boolean {
  const stemOf = ({ id }: MappedSource): string => id.replace(/\.\w+(?:\.gz)?$/, "");
  return !a.isCode && !b.isCode && stemOf(a) === stemOf(b);
}

function addName(candidate: Candidate | undefined, name: string): void {
  if (candidate?.names.every((known) => nameKey(known) !== nameKey(name))) candidate.names.push(name);
}

function* prosaicSources(
  sources: MappedSource[],
  graph: CorpusGraph,
): Generator<{ source: MappedSource; mentions: string[]; aliases: Alias[] }> {
  for (const source of sources) {
    if (source.isCopy || source.proseLength === 0) continue;
    const { marked: mentions, aliases } = graph.names(source.hash);
    yield { source, mentions, aliases };
  }
}
