import { FOLDER_FRONT_FILE } from "../../../graph/link-resolver.js";
import { GENERIC_FOLDER, GENERIC_NAME, SIDE_PATH } from "../../../graph/names/wording.js";
import { bestFirst, groupBy } from "../../../wiki/ordering.js";
import type { Phrasebook, TopicGroup } from "../../../wiki/page/phrasebook.js";
import { LARGE_CORPUS } from "../../../wiki/plan/regions.js";
import type { Snapshot } from "../../../wiki/store/snapshot.js";
import { clusterByVocabulary } from "./clusters.js";
import type { MappedSource } from "./corpus-map.js";
import { type Folder, folderTree, heartOf, meaningfulFolders } from "./folder-tree.js";

/** Notion's exports have a page's id after its name. */
const NOTION_ID = / [\da-f]{32}$/;
/** A region of the corpus. Every source belongs to exactly one. */
export interface Area {
  identity: string;
  title: string;
  /** What to call its page, in order of preference. */
  nameChoices: [string, ...string[]];
  /** The folder that it stands for, if it stands for one, and the same less any wrappers like `usr/share`. */
  root: string | undefined;
  folder: string | undefined;
  introduction: MappedSource | undefined;
  parent: Area | undefined;
  /** Its own sources, not those of the areas within it. */
  sources: MappedSource[];
  /** For one that holds no sources, and lists the people, names or matters of an archive. */
  group?: TopicGroup;
  /** It is a package or a folder of code. */
  isComponent?: boolean;
}

export interface AreaOptions {
  maxAreas: number;
  wikiTitle: string;
  words: Phrasebook;
  /** The identities of the last version's pages. */
  earlier?: string[];
}

/** The identity of the area for the sources that no other area claims. */
export const REMAINDER = "remainder";
/** Before a folder's path, the identity of its area. */
export const FOLDER = "folder:";

/** Where a documentation generator keeps copies of its input. */
const GENERATOR_FOLDER = /\/_(?:sources|modules|static|images)$/;
const EXAMPLES = /\/(?:examples?|samples?)(?:\/|$)/;
/** The weight of a source with a paragraph or two of prose. */
const SUBSTANTIAL = 0.25;
const CLUSTER = "cluster:";
const MAX_TOP_AREAS = 40;
const MAX_INNER_AREAS = 14;
const MAX_DEPTH = 4;
const TITLE_REPEATS = 4;
const MAX_CLUSTERED_TEXT = 16_000;
/** A flat heap is clustered when it has this many documents and this share of the corpus. A folder's own name is worth a lot. */
const MIN_HEAP = { sources: 30, sourcesInNamedFolder: 200, share: 0.4 };

/** Areas follow folders where those mean something, and clusters of related sources where they do not. */
export function planAreas(sources: MappedSource[], snapshot: Snapshot, options: AreaOptions): Area[] {
  const top = heartOf(folderTree(sources));
  const byFolder = chooseFolders(top, options.maxAreas - 1);
  const unclaimed = plainArea(REMAINDER, "", undefined, []);
  for (const source of sources) (innermostArea(source.id, byFolder) ?? unclaimed).sources.push(source);

  const areas = [...byFolder.values()];
  const heap = [...areas, unclaimed].find((area) => isHeap(area, sources.length));
  if (heap)
    areas.push(
      ...splitHeap(heap, heap === unclaimed ? undefined : heap, options.maxAreas - areas.length - 1, snapshot, options),
    );
  if (unclaimed.sources.length === 0) return areas;

  const isTopLevel = heap !== unclaimed && top.files.length >= 0.8 * unclaimed.sources.length;
  const title = areas.length === 0 ? options.wikiTitle : options.words[isTopLevel ? "topLevel" : "otherSources"];
  const remainder = {
    ...plainArea(REMAINDER, title, undefined, unclaimed.sources),
    introduction: introductionAmong(top.files),
  };
  return isTopLevel ? [remainder, ...areas] : [...areas, remainder];
}

interface Opening {
  folder: Folder;
  parent: Area | undefined;
  depth: number;
  /** Dividing by this keeps one huge region from taking every area. */
  regionScale: number;
}

/** Takes the top folders, then the weightiest within those taken, until there are enough. */
export function chooseFolders(top: Folder, maxAreas: number): Map<string, Area> {
  const minSources = top.count > 100 ? Math.max(3, Math.sqrt(top.count) / 10) : 2;
  const minWeight = top.count > 100 ? 1 : 0;
  const within = (folder: Folder, limit: number): Folder[] =>
    bestFirst(meaningfulFolders(folder), ({ weight }) => weight)
      .filter(({ count, weight, path }) => count >= minSources && weight >= minWeight && !GENERATOR_FOLDER.test(path))
      .slice(0, limit);

  const isLarge = top.count >= LARGE_CORPUS;
  const maxInner = isLarge ? 2 * MAX_INNER_AREAS : MAX_INNER_AREAS;
  // A reader of a large corpus has far enough to go without an area that only leads to one more.
  const whereItDivides = (folder: Folder): Folder => {
    const dominant = [...folder.folders.values()].find(({ weight }) => isLarge && weight > 0.9 * folder.weight);
    return dominant ? whereItDivides(dominant) : heartOf(folder);
  };
  const urgency = ({ parent, folder, regionScale, depth }: Opening): number =>
    parent ? (folder.weight / regionScale) * (isLarge ? worthInLargeCorpus(folder, depth) : 1) : Number.MAX_VALUE;

  const areas = new Map<string, Area>();
  let openings = within(top, MAX_TOP_AREAS).map(
    (folder): Opening => ({ folder, parent: undefined, depth: 1, regionScale: Math.sqrt(folder.weight + 1) }),
  );
  for (let next = openings.shift(); next && areas.size < maxAreas; next = openings.shift()) {
    const { folder, parent, depth, regionScale } = next;
    const area = folderArea(folder, parent);
    areas.set(folder.path, area);
    if (depth === MAX_DEPTH || SIDE_PATH.test(`${folder.path.split("/").at(-1)}/`)) continue;
    const inner = folder.count < 4 * minSources ? [] : within(whereItDivides(folder), maxInner);
    openings.push(...inner.map((child) => ({ folder: child, parent: area, depth: depth + 1, regionScale })));
    openings = bestFirst(openings, urgency);
  }
  const tops = [...areas.values()].filter(({ parent }) => !parent);
  for (const namesakes of groupBy(tops, ({ title }) => title).values()) {
    for (const area of namesakes.length > 1 ? namesakes : []) area.title = `${area.title} (${area.root})`;
  }
  return areas;
}

/** A project's main parts, and its manual's, come before its examples, its stubs and the corners of its code. */
function worthInLargeCorpus({ path, count, codeCount, weight }: Folder, depth: number): number {
  const substance = codeCount > count / 4 ? 1 : Math.min(1, weight / count / SUBSTANTIAL) ** 2;
  return ((4 - (3 * codeCount) / count) * substance * (EXAMPLES.test(path) ? 0.2 : 1)) / 2 ** depth;
}

function folderArea(folder: Folder, parent: Area | undefined): Area {
  const heart = heartOf(folder);
  const segments = heart.path.split("/").slice(folder.path.split("/").length - 1);
  const label = segments.find((segment) => !GENERIC_FOLDER.test(segment)) ?? segments[0] ?? folder.path;
  const introduction = introductionAmong(folder.files) ?? introductionAmong(heart.files);
  const ownTitle = introduction?.title?.replace(/\(\d\)(?: manual page)?$/i, "") ?? "";
  const isTelling =
    ownTitle !== "" && ownTitle.length <= 48 && !GENERIC_NAME.test(ownTitle) && speaksFor(ownTitle, label);
  const region = parent && topAreaOf(parent);
  const qualified = [parent, region].flatMap((above) => (above ? [`${above.nameChoices[0]} ${label}`] : []));
  return {
    identity: FOLDER + folder.path,
    title: isTelling ? ownTitle : asTitle(label, folder),
    nameChoices: [label, ...qualified, `${label} area`],
    root: folder.path,
    folder: heart.count === folder.count ? heart.path : folder.path,
    introduction,
    parent,
    sources: [],
  };
}

/** A README deep in a package may be about one corner of it. One that is about the folder echoes its name, or translates it. */
function speaksFor(title: string, folderName: string): boolean {
  const stems = folderName.toLowerCase().match(/(?<![a-z])[a-z]{3,5}/g) ?? [];
  return !/^\p{ASCII}*$/u.test(title) || stems.some((stem) => title.toLowerCase().includes(stem));
}

/** A folder named in plain words reads as words. A package of code, or a name like `linux-6.1`, stays as it is. */
function asTitle(folderName: string, { codeCount, count }: Folder): string {
  if (codeCount > count / 4) return folderName;
  if (/^(?:api|cli|faq|sdk|ui)$/.test(folderName)) return folderName.toUpperCase();
  if (!/^[a-z]{4,}(?:[-_][a-z]{2,})*$/.test(folderName)) return folderName;
  return folderName.charAt(0).toUpperCase() + folderName.slice(1).replace(NOTION_ID, "").replace(/[-_]/g, " ");
}

export function groupArea(group: TopicGroup, words: Phrasebook): Area {
  return { ...plainArea(`group:${group}`, words.groups[group].title, undefined, []), group };
}

export function plainArea(identity: string, title: string, parent: Area | undefined, sources: MappedSource[]): Area {
  const nameChoices: Area["nameChoices"] = [title, `${title} area`];
  return { identity, title, nameChoices, root: undefined, folder: undefined, introduction: undefined, parent, sources };
}

export function introductionAmong(files: MappedSource[]): MappedSource | undefined {
  return bestFirst(
    // Outside Rust, a file called `mod` is about remainders or modules.
    files.filter(({ id }) => FOLDER_FRONT_FILE.test(id) && !/(?:^|\/)mod\.(?!rs$|ts$)\w+$/.test(id)),
    ({ isCode, proseLength }) => (isCode ? 0 : 1000) + Math.min(proseLength, 999),
  )[0];
}

export function innermostArea<Kind>(id: string, byFolder: Map<string, Kind>): Kind | undefined {
  for (let end = id.lastIndexOf("/"); end > 0; end = id.lastIndexOf("/", end - 1)) {
    const area = byFolder.get(id.slice(0, end));
    if (area) return area;
  }
  return undefined;
}

export function topAreaOf(area: Area): Area {
  return area.parent ? topAreaOf(area.parent) : area;
}

function isHeap({ sources, folder }: Area, corpusSources: number): boolean {
  const least = folder === undefined ? MIN_HEAP.sources : MIN_HEAP.sourcesInNamedFolder;
  // Meetings and chats are told apart by their dates, and proposals by their fields, better than by their words.
  return (
    sources.filter(({ isCode, date }) => !isCode && date === undefined).length >=
    Math.max(least, MIN_HEAP.share * corpusSources)
  );
}

/** Moves the heap's sources into clusters, as far as they fit any. */
function splitHeap(
  heap: Area,
  parent: Area | undefined,
  room: number,
  snapshot: Snapshot,
  { earlier = [] }: AreaOptions,
): Area[] {
  const count = Math.min(room, MAX_TOP_AREAS, Math.round(Math.sqrt(heap.sources.length / 3)));
  if (count < 2) return [];
  const opening = ({ id, hash, title }: MappedSource): string => {
    // A title and a file name say most about a document's kind, so they count several times.
    let text = `${title ?? ""} ${id.replace(/\.\w+$/, "")}\n`.repeat(TITLE_REPEATS);
    for (const passage of snapshot.documents.passages(hash)) {
      if (text.length < MAX_CLUSTERED_TEXT) text += passage.text;
      else break;
    }
    return text;
  };
  const labels = earlier.filter((it) => it.startsWith(CLUSTER)).map((it) => it.slice(CLUSTER.length).split(" "));
  const found = clusterByVocabulary(heap.sources, count, opening, labels.slice(0, room));
  const clusters = bestFirst(found, ({ members }) => members.length);
  const clustered = new Set(clusters.flatMap(({ members }) => members));
  heap.sources = heap.sources.filter((source) => !clustered.has(source));
  return clusters.map(({ keywords, members }) => {
    const title = keywords.join(", ").replace(/^./u, (first) => first.toUpperCase());
    return plainArea(`${CLUSTER}${keywords.join(" ")}`, title, parent, members);
  });
}
