import type { CorpusGraph } from "../../../graph/corpus-graph.js";
import type { Subject } from "../../../graph/names/document-names.js";
import { SIDE_PATH, SIDE_PATH_WITHOUT_CODE } from "../../../graph/names/wording.js";
import type { Day } from "../../../graph/provenance/days.js";
import { dateOfSource, type Provenance } from "../../../graph/provenance/provenance.js";
import { compareText } from "../../../wiki/ordering.js";
import type { Sides } from "../../../wiki/plan/regions.js";
import type { Source } from "../../../wiki/store/snapshot.js";

/** What the planner keeps in memory of each source: a few fields, and none of its text. */
export interface MappedSource extends Source {
  title: string | undefined;
  isCode: boolean;
  /** Another source, with a shorter path, has the same content. Only that one counts as evidence. */
  isCopy: boolean;
  /** Tests, vendored code, licences and the like. */
  isSide: boolean;
  textBytes: number;
  proseLength: number;
  subjects: Subject[];
  linkedFrom: MappedSource[];
  date: Day | undefined;
  /** On how many days it was written, at the least. */
  days: number;
  /** It tells what happened on a day, as minutes and chats do. */
  isRecord: boolean;
  /** It is part of an archive, so it is quoted only with its date. */
  isHistory: boolean;
  hasAuthor: boolean;
  hasFields: boolean;
  hasAgenda: boolean;
  namesPeople: boolean;
  /** In a large corpus, once areas are planned: the folders of its top area and of its own. */
  region: string;
  district: string;
  /** From 1 up: how central a page is to its region. */
  renown: number;
}

const MIN_CODE_SHARE = 0.05;
const SOURCES_PER_REPORT = 5000;

/** Every source of a version, in order of id, with the links between them. */
export function mapCorpus(
  graph: CorpusGraph,
  onProgress: (share: number) => void,
): { sources: MappedSource[]; sides: Sides } {
  const all = [...graph.snapshot.sources()];
  const originals = new Map<string, string>();
  for (const { id, hash } of all) {
    if (id.length < (originals.get(hash)?.length ?? Number.POSITIVE_INFINITY)) originals.set(hash, id);
  }
  const sources = all.map((source, done) => {
    if (done > 0 && done % SOURCES_PER_REPORT === 0) onProgress(done / all.length);
    return mapSource(source, graph, originals.get(source.hash) !== source.id, "by path");
  });
  const byId = new Map(sources.map((source) => [source.id, source]));
  for (const [id, targets] of graph.everyLink()) {
    const source = byId.get(id);
    if (source && !source.isCopy) for (const target of targets) byId.get(target)?.linkedFrom.push(source);
  }
  // The graph's order is that in which sources last changed, and no page may depend on that.
  for (const { linkedFrom } of sources) linkedFrom.sort((a, b) => compareText(a.id, b.id));

  const sides = sidesAmong(sources);
  if (sides !== "by path") for (const source of sources) source.isSide = isSide(source.id, source.isCode, sides);
  return { sources, sides };
}

/** One source, without the links to it. */
export function mapSource({ id, hash }: Source, graph: CorpusGraph, isCopy: boolean, sides: Sides): MappedSource {
  const { title, isCode, isTranscript, textBytes } = graph.snapshot.documents.profile(hash);
  const { proseLength, subjects, provenance } = graph.names(hash);
  // Sessions with an agent pile up in any project, and are no record of what its people decided.
  const stamp = whoAndWhen(id, isCode || isTranscript ? undefined : provenance);
  // Spreading an object is slow, and this runs for every source.
  return {
    id,
    hash,
    title,
    isCode,
    isCopy,
    isSide: isSide(id, isCode, sides),
    textBytes,
    proseLength,
    subjects,
    linkedFrom: [],
    region: "",
    district: "",
    renown: 1,
    date: stamp.date,
    days: stamp.days,
    isRecord: stamp.isRecord,
    isHistory: false,
    hasAuthor: stamp.hasAuthor,
    hasFields: stamp.hasFields,
    hasAgenda: stamp.hasAgenda,
    namesPeople: stamp.namesPeople,
  };
}

function sidesAmong(sources: MappedSource[]): Sides {
  const sides = sources.filter(({ isCode }) => isCode).length < MIN_CODE_SHARE * sources.length ? "few" : "by path";
  // A corpus that is mostly tests, or that sits in a folder called "vendor", has them as its subject.
  const count = sources.filter((it) => it.isSide && isSide(it.id, it.isCode, sides)).length;
  return count > 0.9 * sources.length ? "none" : sides;
}

function isSide(id: string, isCode: boolean, sides: Sides): boolean {
  return sides !== "none" && SIDE_PATH.test(id) && (sides === "by path" || isCode || SIDE_PATH_WITHOUT_CODE.test(id));
}

type WhoAndWhen = Pick<
  MappedSource,
  "date" | "days" | "isRecord" | "hasAuthor" | "hasFields" | "hasAgenda" | "namesPeople"
>;

function whoAndWhen(id: string, provenance: Provenance | undefined): WhoAndWhen {
  const { date: stated, authors, fields, matters = [], people, speakers, passages = [] } = provenance ?? {};
  const date = provenance && dateOfSource(id, provenance);
  // A journal's pages are filed under their days and say nothing of them.
  const isRecord = date !== undefined && (provenance?.isRecord === true || stated === undefined);
  return {
    date,
    days: Math.max(1, new Set(passages.map((stamp) => stamp.date)).size),
    isRecord,
    hasAuthor: authors !== undefined,
    hasFields: fields !== undefined,
    hasAgenda: isRecord && new Set(matters.map(([, item]) => item)).size > (speakers ? 1 : 0),
    namesPeople: (authors ?? people ?? speakers) !== undefined,
  };
}

/** How much a source has to say, from 0 to 1. */
export function weightOf({ isCopy, isSide, proseLength }: MappedSource): number {
  if (isCopy) return 0;
  return (isSide ? 0.05 : 1) * (0.1 + 0.9 * Math.min(1, proseLength / 2000));
}

/** How many steps through folders lie between two sources. */
export function folderDistance(a: string, b: string): number {
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  return slashesFrom(a, shared) + slashesFrom(b, shared);
}

function slashesFrom(id: string, start: number): number {
  let count = 0;
  for (let at = id.indexOf("/", start); at >= 0; at = id.indexOf("/", at + 1)) count++;
  return count;
}
