import { MATCHING_SCORE, naming } from "../../agents/extractive/match/score.js";
import { meaningfulTerms } from "../../agents/extractive/match/statements.js";
import { readInstructions, subjectsIn } from "../../agents/extractive/match/subjects.js";
import { identityOfTitle } from "../../agents/extractive/plan/page-names.js";
import type { Survey } from "../../agents/extractive/plan/plan-subjects.js";
import { type PlanRequest, planTopicsAndAreas } from "../../agents/extractive/plan/planner.js";
import { type LastPlan, updateTopicsAndAreas } from "../../agents/extractive/update/update-plan.js";
import { overlayOf } from "../../agents/results/amend-plan.js";
import { PAGE, textsByName } from "../../agents/results/page-result.js";
import { goalOf, PLAN_CHANGES } from "../../agents/results/plan-changes.js";
import { Results } from "../../agents/results/result-type.js";
import { CorpusGraph } from "../../graph/corpus-graph.js";
import type { Storage } from "../../search/index/indexes.js";
import { codeVersion } from "../../wiki/code-version.js";
import { valueHash } from "../../wiki/content-hash.js";
import type { Settings } from "../../wiki/folder/settings.js";
import { compareText, uniqueBy } from "../../wiki/ordering.js";
import type { LinkTarget } from "../../wiki/page/link-mentions.js";
import type { Plan, TopicBrief } from "../../wiki/plan/brief.js";
import type { Matcher } from "../../wiki/plan/matcher.js";
import type { Regions } from "../../wiki/plan/regions.js";
import { planLimits } from "../../wiki/plan/size-budget.js";
import { Snapshot } from "../../wiki/store/snapshot.js";
import type { Store } from "../../wiki/store/store.js";
import { sourceChanges } from "../../wiki/store/version-diff.js";
import { oneLine, shortened } from "../../wiki/text/markdown-text.js";
import { isSafeFileName, nameKey, PageNamer } from "../../wiki/text/names.js";
import { planAskedPages, userTables } from "./asked-pages.js";
import { earlierChoices } from "./earlier-choices.js";
import { keepMatchers, likelySources, surveySources } from "./match-corpus.js";

/** A source with this many statements on the subjects is as relevant as any. */
const THOROUGH = 4;

/** Raise this when subjects are chosen so differently that a wiki should give up its earlier ones. */
const PLANNER_VERSION = 4;

/** The pages that the graph and the user's settings call for. What agents have decided is laid over it. */
export interface BasePlan {
  plan: Plan;
  /** What the extractive agent's pages may link to. */
  linkTargets: LinkTarget[];
  regions: Omit<Regions, "overlay"> | undefined;
  warnings: string[];
  /** What the extractive agent could not make of the instructions. It does not matter once an agent has followed them. */
  unfollowed: string[];
}

/**
 * Starts from the published version's plan rather than the draft's, so that a resumed run makes the same one.
 * That of a large corpus is only updated, unless `isWhole`.
 */
export function planPages(
  storage: Storage,
  draft: Snapshot,
  settings: Settings,
  { isWhole, onProgress }: { isWhole: boolean } & Pick<PlanRequest, "onProgress">,
): BasePlan {
  const { store, indexes } = storage;
  const results = new Results(store.results.all());
  const previousNames = namesInUse(store, draft.version - 1, results);
  const subjects = subjectsIn(settings.instructions ?? "");
  const tables = userTables(settings, subjects);

  const columns = tables.flatMap(({ columns: own }) => own.map(({ name }) => ({ label: name, synonyms: [] })));
  const allMatchers = keepMatchers(
    storage,
    draft,
    uniqueBy([...subjects, ...columns], ({ label }) => nameKey(label)),
  );
  const matchers = allMatchers.slice(0, subjects.length);
  const rows = tables.flatMap((table) => ("sources" in table.rows ? [...draft.select(table.rows.sources)] : []));
  const surveyed = uniqueBy([...rows, ...likelySources(matchers, draft, indexes.sources)], ({ id }) => id).sort(
    (a, b) => compareText(a.id, b.id),
  );
  const survey = surveySources(store, surveyed, allMatchers).map((entry) => ({
    ...entry,
    findings: entry.findings.filter(({ subject }) => subject < matchers.length),
  }));

  const { instructions, maxPages, maxSizePercent, sourcePages } = settings;
  const basis = valueHash([PLANNER_VERSION, instructions, maxPages, maxSizePercent, sourcePages]);
  const request: PlanRequest = {
    graph: new CorpusGraph(indexes.graph, draft),
    index: indexes.sources,
    title: settings.title,
    limitsFor: (corpus) => planLimits(corpus, settings, matchers.length, tables.length),
    previousNames,
    earlier: [...earlierChoices(store, draft.version, basis).values()],
    relevance: matchers.length > 0 ? relevanceTo(matchers, survey) : undefined,
    onProgress,
  };
  const planner = valueHash([codeVersion(["agents/extractive", "graph"]), basis, settings.title, allMatchers]);
  const last = isWhole || sourcePages ? undefined : lastPlan(storage, draft, planner, overlayOf(results));
  const general = indexes.sources.reading(() =>
    request.graph.reading(() => (last && updateTopicsAndAreas(request, last)) ?? planTopicsAndAreas(request)),
  );
  const namer = new PageNamer([
    ...previousNames.values(),
    ...[...general.topics, ...general.series, ...general.areas].map(({ name }) => name),
  ]);
  const asked = planAskedPages(
    { ...general, topics: notTakenOver(general.topics, results, settings) },
    { draft, settings, matchers, survey, tables },
    { previousNames, namer },
  );

  const { language, sources, textBytes, limits, linkTargets } = general;
  const isOutlined = results.of(PLAN_CHANGES).some(({ value }) => value.goal === goalOf(settings.instructions ?? ""));
  return {
    plan: { language, sources, textBytes, isCutForSpace: limits.isCutForSpace, basis, briefs: asked.briefs },
    linkTargets,
    regions: general.regions && { ...general.regions, planner },
    warnings: asked.warnings,
    unfollowed: isOutlined ? [] : warningsAbout(settings, matchers, survey),
  };
}

/** Nothing if there is none to update, or if other code, settings or outlines made it. */
function lastPlan(
  { store, indexes }: Storage,
  draft: Snapshot,
  planner: string,
  overlay: string,
): LastPlan | undefined {
  const version = draft.version - 1;
  const regions = store.plan.regions(version);
  if (regions?.planner !== planner || regions.overlay !== overlay) return undefined;
  const graph = new CorpusGraph(indexes.graph, new Snapshot(store, version));
  return { plan: store.plan.read(version), regions, graph, changes: sourceChanges(store, version, draft.version) };
}

/** By identity, the names of the last plan's pages and of those that agents have written or asked for. */
function namesInUse(store: Store, version: number, results: Results): Map<string, string> {
  const planned = Array.from(store.plan.briefs.entries(version), ([name, { identity }]): [string, string] => [
    identity,
    name,
  ]);
  const pairs = [
    ...(planned.length > 0 ? planned : (store.fact("inheritedNames") ?? [])).filter(([, name]) => isSafeFileName(name)),
    ...[...textsByName(results)].map(([name, { value }]): [string, string] => [
      name === value.name ? value.identity : `written:${name}`,
      name,
    ]),
    ...results
      .of(PLAN_CHANGES)
      .flatMap(({ value }) => value.add.map(({ name }): [string, string] => [`written:${name}`, name])),
  ];
  const names = new Map<string, string>();
  // A name whose identity another has already must still be kept from new pages.
  for (const [identity, name] of uniqueBy(pairs, (pair) => pair[1]))
    names.set(names.has(identity) ? `written:${name}` : identity, name);
  for (const { value } of results.of(PAGE))
    if (value.identity.startsWith("topic:")) names.set(identityOfTitle(value.title), value.name);
  return names;
}

/** A subject that an agent has taken up under another name needs no second page. */
function notTakenOver(topics: TopicBrief[], results: Results, { instructions = "" }: Settings): TopicBrief[] {
  const asked = results.of(PLAN_CHANGES).flatMap(({ value }) => (value.goal === goalOf(instructions) ? value.add : []));
  const names = new Map(
    [...asked, ...results.of(PAGE).map(({ value }) => value)].map(({ title, name }) => [nameKey(title), name]),
  );
  const taken = new Set(names.values());
  return topics.filter(({ name, title }) => taken.has(name) || !names.has(nameKey(title)));
}

function relevanceTo(matchers: Matcher[], survey: Survey): (name: string, home: string | undefined) => number {
  const names = matchers.flatMap((matcher) => matcher.names);
  const matches = new Map(
    survey.map(({ source, findings }) => [source.id, findings.filter(({ score }) => score >= MATCHING_SCORE).length]),
  );
  return (name, home) =>
    Math.max(
      naming(meaningfulTerms(name), { names }, true),
      0.5 * Math.min(1, (matches.get(home ?? "") ?? 0) / THOROUGH),
    );
}

function warningsAbout({ instructions }: Settings, matchers: Matcher[], survey: Survey): string[] {
  if (instructions && matchers.length === 0)
    return ["The instructions name no subject to look for, so only agents can follow them."];
  const orders = readInstructions(instructions ?? "").unfollowed.map((order) => `"${shortened(oneLine(order), 80)}"`);
  const matched = new Set(
    survey.flatMap(({ findings }) =>
      findings.flatMap(({ subject, score }) => (score >= MATCHING_SCORE ? [subject] : [])),
    ),
  );
  const unmatched = matchers.filter((_, position) => !matched.has(position)).map(({ label }) => `"${label}"`);
  return [
    unmatched.length > 0 &&
      `Nothing in the corpus matches ${unmatched.join(", ")} in the instructions; try the words that its documents use.`,
    orders.length > 0 &&
      `Without a model, the instructions are read only for their subjects, so this is not followed: ${orders.join(", ")}.`,
  ].filter((warning) => warning !== false);
}
