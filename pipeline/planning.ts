import { type Plan, planWiki } from "../agents/extractive/planner.js";
import { MATCHING_SCORE, naming } from "../agents/focus/lens.js";
import { planSourcePages } from "../agents/focus/plan-source-pages.js";
import { type Naming, type Survey, subjectBrief } from "../agents/focus/plan-subjects.js";
import { meaningfulTerms } from "../agents/focus/statements.js";
import type { AreaBrief, SourceBrief } from "../agents/tasks.js";
import { valueHash } from "../wiki/content-hash.js";
import type { Lens } from "../wiki/focus.js";
import { nameKey, PageNamer } from "../wiki/names.js";
import { groupBy } from "../wiki/ordering.js";
import type { PagePointer } from "../wiki/page.js";
import type { Settings } from "../wiki/settings.js";
import { COORDINATOR, type Run, stageStarted } from "./run.js";
import { contentAllowance, planLimits } from "./size-budget.js";
import { lensesFor, surveyCorpus } from "./surveying.js";

/** A source with this many statements on the subjects is as relevant as any. */
const THOROUGH = 4;
const SUBJECT_PAGE_BYTES = 2400;
const LISTING_BYTES = 150;

/** Starts from the published version rather than the draft, so that a resumed run makes the same plan. */
export function plan(run: Run, settings: Settings): Plan {
  const { store, indexes, draft } = run;
  run.report(stageStarted("plan"));
  const previous = [...store.pages.assignments.entries(draft.version - 1)];
  const previousNames = new Map(previous.map(([name, { identity }]) => [identity, name]));
  const lenses = lensesFor(run, settings);
  const survey = surveyCorpus(run, lenses, settings);
  const general = planWiki({
    snapshot: draft,
    index: indexes.sources,
    title: settings.title,
    limitsFor: (corpus) => planLimits(corpus, settings, lenses.length),
    previousNames,
    relevance: lenses.length > 0 ? relevanceTo(lenses, survey) : undefined,
  });
  const namer = new PageNamer([
    ...previousNames.values(),
    ...[...general.topics, ...general.areas].map(({ name }) => name),
  ]);
  const steered = withSubjects(general, lenses, survey, settings, { previousNames, namer });
  const made = settings.sourcePages
    ? withSourcePages(run, steered, lenses, survey, settings, { previousNames, namer })
    : steered;

  const unmatched = lenses.filter(
    (_, position) =>
      !survey.some(({ findings }) =>
        findings.some(({ subject, score }) => subject === position && score >= MATCHING_SCORE),
      ),
  );
  if (unmatched.length > 0)
    run.warnings.add(
      `Nothing in the corpus matches ${unmatched.map(({ label }) => `"${label}"`).join(", ")} in the instructions; try the words that its documents use.`,
    );
  if (settings.instructions && lenses.length === 0)
    run.warnings.add("The instructions name no subject to look for, so only agents can follow them.");
  const { topics, areas, subjects, sourcePages } = made;
  store.log.append(COORDINATOR, {
    type: "plan-made",
    plan: valueHash([topics, areas, subjects, sourcePages]),
    topics: topics.length + subjects.length,
    areas: areas.length,
  });
  return made;
}

function relevanceTo(lenses: Lens[], survey: Survey): (name: string, home: string | undefined) => number {
  const names = lenses.flatMap((lens) => lens.names);
  const matches = new Map(
    survey.map(({ source, findings }) => [source.id, findings.filter(({ score }) => score >= MATCHING_SCORE).length]),
  );
  return (name, home) =>
    Math.max(
      naming(meaningfulTerms(name), { names }, true),
      0.5 * Math.min(1, (matches.get(home ?? "") ?? 0) / THOROUGH),
    );
}

/** A subject that is a topic already needs no second page. */
function withSubjects(general: Plan, lenses: Lens[], survey: Survey, settings: Settings, names: Naming): Plan {
  const topicKeys = new Set(general.topics.flatMap((topic) => topic.names.map(nameKey)));
  const asked = lenses.flatMap((lens) => lens.names);
  return {
    ...general,
    instructions: settings.instructions ?? "",
    topics: asked.length > 0 ? general.topics.map((topic) => ({ ...topic, asked })) : general.topics,
    subjects: lenses.flatMap((lens, position) =>
      topicKeys.has(nameKey(lens.label))
        ? []
        : (subjectBrief(general, lens, position, survey, settings.sourcePages ?? false, names) ?? []),
    ),
  };
}

function withSourcePages(
  run: Run,
  steered: Plan,
  lenses: Lens[],
  survey: Survey,
  settings: Settings,
  names: Naming,
): Plan {
  const { topics, areas, subjects, limits, textBytes } = steered;
  const skipped = run.draft.skipped().reduce((sum, { path, reason }) => sum + Buffer.byteLength(path + reason) + 8, 0);
  const others =
    topics.length * limits.bytesPerPage +
    areas.length * 4 * LISTING_BYTES +
    subjects.length * (SUBJECT_PAGE_BYTES + skipped);
  const bytes = contentAllowance(textBytes, settings, topics.length + subjects.length + areas.length) - others;
  const { briefs, isCut } = planSourcePages(steered, run.draft, lenses, survey, bytes, names);
  if (isCut) run.warnings.add("Some passages that match were left out for space; --max-size raises the limit.");
  const byArea = groupBy(briefs, ({ parent }) => parent?.page);
  const listed = (area: AreaBrief): SourceBrief[] => byArea.get(area.name) ?? [];
  const pointerTo = ({ name, title }: SourceBrief): PagePointer => ({
    kind: "page",
    page: name,
    label: subjects.length > 0 ? "" : title,
    note: "",
  });
  return {
    ...steered,
    sourcePages: briefs,
    areas: areas.map((area) => ({
      ...area,
      sources: listed(area).map(pointerTo),
      listsEverySource: true,
      maxBytes: area.maxBytes + listed(area).length * 2 * LISTING_BYTES,
    })),
  };
}
