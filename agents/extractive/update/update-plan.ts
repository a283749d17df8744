import type { CorpusGraph } from "../../../graph/corpus-graph.js";
import { groupBy } from "../../../wiki/ordering.js";
import { briefsOfKind, type Plan } from "../../../wiki/plan/brief.js";
import type { Region, Regions } from "../../../wiki/plan/regions.js";
import type { SourceChanges } from "../../../wiki/store/version-diff.js";
import { linkTargetsInLargeCorpus } from "../plan/link-targets.js";
import type { PlanRequest, TopicsAndAreas } from "../plan/planner.js";
import { MIN_SERIES_SOURCES } from "../plan/series.js";
import { ChangedCorpus } from "./changed-corpus.js";
import { newTopics } from "./new-topics.js";
import { updatedArea, updatedTable } from "./update-lists.js";
import { updatedTopics } from "./update-topics.js";

/** The corpus is planned whole again once a region has drifted by this share of its sources, and by this many. */
const MAX_DRIFT = { share: 0.1, sources: 100 };
/** Going through more sources than this one by one would take longer than planning does. */
const MAX_CHANGED_SHARE = 0.1;
/** A new folder of more sources than this may deserve an area. */
const MAX_NEW_FOLDER = 100;

export interface LastPlan {
  plan: Plan;
  regions: Regions;
  /** That of the version which it was for. */
  graph: CorpusGraph;
  changes: SourceChanges;
}

/**
 * The last plan of a large corpus, amended where its changes reach, at a cost that follows them and not the corpus.
 * Nothing if they have added up to so much that its areas and topics should be chosen again.
 */
export function updateTopicsAndAreas(request: PlanRequest, last: LastPlan): TopicsAndAreas | undefined {
  const { plan, regions, changes } = last;
  const { added, changed, removed, moved } = changes;
  const count = added.length + changed.length + removed.length + moved.length;
  if (count > MAX_CHANGED_SHARE * plan.sources) return undefined;
  const areas = briefsOfKind(plan.briefs, "area");
  const corpus = new ChangedCorpus(request.graph, last.graph, changes, { regions, areas });
  const drifted = withDrift(regions.all, corpus);
  const isStale = ({ drift, sources }: Region): boolean =>
    drift > Math.max(MAX_DRIFT.sources, MAX_DRIFT.share * sources);
  const needsOtherAreas =
    corpus.hasEmptiedArea() ||
    corpus.largestNewFolder() > MAX_NEW_FOLDER ||
    corpus.arrivals.some(({ source }) => !corpus.areaOf(source.id));
  if (needsOtherAreas || drifted.some(isStale)) return undefined;

  const size = { sources: plan.sources + added.length - removed.length, textBytes: plan.textBytes + growthOf(corpus) };
  const kept = updatedTopics(briefsOfKind(plan.briefs, "topic"), corpus);
  const series = briefsOfKind(plan.briefs, "series")
    .map((brief) => ({ ...brief, table: updatedTable(brief.table, brief.identity, corpus) }))
    .filter(({ table }) => table.rows.length >= MIN_SERIES_SOURCES);
  const limits = request.limitsFor({ ...size, pagesPlanned: kept.length + series.length + areas.length });
  const fresh = newTopics(kept, corpus, request, { limits, language: plan.language });
  const arrivalsByArea = groupBy(corpus.arrivals, ({ source }) => corpus.areaOf(source.id));
  const topics = [...kept, ...fresh];
  return {
    language: plan.language,
    ...size,
    limits,
    topics,
    series,
    areas: areas.map((area) => updatedArea(area, arrivalsByArea.get(area) ?? [], topics, corpus)),
    linkTargets: linkTargetsInLargeCorpus(topics, request.graph),
    regions: { isUpdated: regions.isUpdated || count > 0, sides: regions.sides, all: drifted },
  };
}

/** An edit that leaves a source about the same things is no reason to choose otherwise. */
function withDrift(regions: Region[], corpus: ChangedCorpus): Region[] {
  const { removed, moved } = corpus.changes;
  const subjectsOf = (source: { subjects: { name: string }[] } | undefined): string | undefined =>
    source?.subjects.map(({ name }) => name).join("\n");
  const others = corpus.arrivals.filter(({ source, before }) => subjectsOf(source) !== subjectsOf(before));
  const ids = [...removed, ...moved.map(({ to }) => to), ...others.map(({ source }) => source.id)];
  const byRegion = groupBy(ids, (id) => corpus.regionOf(id));
  return regions.map((region) => ({ ...region, drift: region.drift + (byRegion.get(region)?.length ?? 0) }));
}

function growthOf(corpus: ChangedCorpus): number {
  const lost = corpus.changes.removed.reduce((sum, id) => sum + (corpus.before(id)?.textBytes ?? 0), 0);
  return corpus.arrivals.reduce((sum, { source, before }) => sum + source.textBytes - (before?.textBytes ?? 0), -lost);
}
