import { foldersAbove } from "../../../graph/code/file-tree.js";
import type { CorpusGraph } from "../../../graph/corpus-graph.js";
import { compareText, groupBy } from "../../../wiki/ordering.js";
import type { AreaBrief, DatedSource } from "../../../wiki/plan/brief.js";
import type { Region, Regions } from "../../../wiki/plan/regions.js";
import type { SourceChanges } from "../../../wiki/store/version-diff.js";
import { type MappedSource, mapSource } from "../plan/corpus-map.js";
import { FOLDER, innermostArea, REMAINDER } from "../plan/plan-areas.js";

/** A source that is new or edited, with what it was before. */
export interface Arrival {
  source: MappedSource;
  before: MappedSource | undefined;
}

/** A large corpus since its last plan. Only the sources that are asked for are mapped. */
export class ChangedCorpus {
  /** In order of id, without those that only moved. */
  readonly arrivals: Arrival[];
  readonly #earlier: CorpusGraph;
  readonly #regions: Regions;
  readonly #areas: Map<string, AreaBrief>;
  readonly #remainder: AreaBrief | undefined;
  readonly #destinations: Map<string, string>;
  readonly #touched: Set<string>;
  readonly #mapped = new Map<string, MappedSource | undefined>();

  constructor(
    readonly graph: CorpusGraph,
    earlier: CorpusGraph,
    readonly changes: SourceChanges,
    { regions, areas }: { regions: Regions; areas: AreaBrief[] },
  ) {
    const { added, changed, removed, moved } = changes;
    this.#earlier = earlier;
    this.#regions = regions;
    this.#areas = new Map(
      areas.flatMap((area) => (area.identity.startsWith(FOLDER) ? [[area.identity.slice(FOLDER.length), area]] : [])),
    );
    this.#remainder = areas.find(({ identity }) => identity === REMAINDER);
    this.#destinations = new Map(moved.map(({ from, to }) => [from, to]));
    this.#touched = new Set([...changed, ...removed, ...this.#destinations.keys()]);
    this.arrivals = [...added, ...changed].sort(compareText).flatMap((id) => {
      const source = this.source(id);
      return source ? [{ source, before: this.before(id) }] : [];
    });
  }

  /** Whether a source of the last plan has been edited, moved or removed. */
  isTouched(id: string): boolean {
    return this.#touched.has(id);
  }

  /** What has become of a source of the last plan. */
  successorOf(id: string): MappedSource | undefined {
    return this.source(this.#destinations.get(id) ?? id);
  }

  /** Each with the path and the hash that it has now. Those that are gone are left out. */
  followed<Item extends DatedSource>(items: Item[]): Item[] {
    return items.flatMap((item) => {
      if (!this.isTouched(item.id)) return [item];
      const now = this.successorOf(item.id);
      return now ? [{ ...item, id: now.id, hash: now.hash, ...(item.date !== undefined && { date: now.date }) }] : [];
    });
  }

  source(id: string): MappedSource | undefined {
    if (!this.#mapped.has(id)) this.#mapped.set(id, this.#map(id, this.graph));
    return this.#mapped.get(id);
  }

  before(id: string): MappedSource | undefined {
    return this.#map(id, this.#earlier);
  }

  regionOf(id: string): Region | undefined {
    const { all } = this.#regions;
    return all.find(({ folder }) => id.startsWith(`${folder}/`)) ?? all.find(({ folder }) => folder === "");
  }

  areaOf(id: string): AreaBrief | undefined {
    return innermostArea(id, this.#areas) ?? this.#remainder;
  }

  /** Whether a source of the last plan is still where it belonged: an area of like documents has no folder to tell that. */
  hasStayed(id: string): boolean {
    const now = this.successorOf(id);
    return now !== undefined && this.areaOf(now.id) === this.areaOf(id);
  }

  /** Whether the folder of some area has lost its last source. */
  hasEmptiedArea(): boolean {
    return [...this.#areas.keys()].some((folder) => !this.graph.snapshot.hasSourcesUnder(folder));
  }

  /** How many sources the largest of the new folders has. */
  largestNewFolder(): number {
    const { added, moved } = this.changes;
    const byFolder = groupBy([...added, ...moved.map(({ to }) => to)].flatMap(foldersAbove), String);
    const fresh = [...byFolder].filter(([folder]) => folder !== "" && !this.#earlier.snapshot.hasSourcesUnder(folder));
    return fresh.reduce((most, [, { length }]) => Math.max(most, length), 0);
  }

  #map(id: string, graph: CorpusGraph): MappedSource | undefined {
    const hash = graph.snapshot.sourceHash(id);
    if (hash === undefined) return undefined;
    const source = mapSource({ id, hash }, graph, graph.snapshot.holders(hash)[0] !== id, this.#regions.sides);
    const region = this.regionOf(id);
    source.region = region?.folder ?? "";
    source.district = innermostArea(id, this.#areas)?.identity.slice(FOLDER.length) ?? "";
    source.isHistory = region?.isArchive === true && source.date !== undefined && !source.isSide;
    return source;
  }
}
