import { subjectsIn } from "../agents/extractive/match/subjects.js";
import type { WikiView } from "../agents/wiki-view.js";
import type { Scan } from "../corpus-adapters/scan.js";
import { updateGraph } from "../graph/update-graph.js";
import type { Storage } from "../search/index/indexes.js";
import type { Settings } from "../wiki/folder/settings.js";
import type { Store } from "../wiki/store/store.js";
import type { AgentsReport, BuildReport } from "./build-report.js";
import { buildReport } from "./build-report.js";
import { dream } from "./dreams/dream.js";
import { embedVersion } from "./embed/embed.js";
import { NOTHING_SCREENED, screen, withScreened } from "./erasure/screen.js";
import { type Gate, passGate } from "./evaluation/gate.js";
import { ingest } from "./ingestion/ingest.js";
import type { ClaudeAgents } from "./models/claude-agents.js";
import { folderWarnings, recordChoices } from "./options/record-choices.js";
import type { AgentChoice } from "./options/run-options.js";
import type { ResolvedCorpus } from "./options/settings.js";
import { planPages } from "./plan/plan-pages.js";
import { isDraftNew, isUpToDate, publish, recordUpToDate, writeFolder } from "./publish.js";
import { indexPages } from "./run/indexing.js";
import { nextDraft } from "./run/open-run.js";
import type { Workers } from "./run/workers.js";
import { stageStarted } from "./run/workers.js";
import { viewWithResultsApplied } from "./tasks/open-tasks.js";
import { openQueue } from "./tasks/outside-agents.js";
import { reportOn, workRounds } from "./tasks/rounds.js";
import { pruneIfDue } from "./upkeep/prune-versions.js";
import { writePages } from "./write/write-pages.js";

/** Of the time that planning a first build takes. */
const GRAPH_SHARE = 0.3;

/** What one version is to be made from, and by whom. */
export interface Order {
  settings: Settings;
  /** Without it, the sources stay as they were published. */
  corpus?: { scan: Scan; resolved: ResolvedCorpus };
  agents: ClaudeAgents | "external" | undefined;
  /** A build goes on until the work or the budget ends. A dream does one round, and also tries the wiki on questions. */
  isDream?: boolean;
  /** `trial` is for `tune`: like `review`, but no later run waits for it. */
  publishAs: "live" | "review" | "trial";
  gate?: Gate;
  /** For a dry run, a trial and a repair, which must send and spend nothing. */
  skipsEmbedding?: true;
  /** With it, a first build that needs no review lets readers at its sources before it has pages, and then calls this. */
  onSearchable?(): void;
}

/**
 * One build, from start to finish. A first build, a refresh, a resume and a dream are all this: it updates the draft,
 * which is the version after the newest, from its inputs. If nothing has changed, no version is made.
 */
export async function makeVersion(storage: Storage, workers: Workers, order: Order): Promise<BuildReport> {
  const { store, indexes } = storage;
  const { settings, corpus, agents, isDream = false, publishAs, gate } = order;
  const draft = nextDraft(store);
  const warnings = [...(corpus?.resolved.warnings ?? []), ...folderWarnings(store.wikiFolder)];

  let screened = NOTHING_SCREENED;
  if (corpus) {
    warnings.push(...(await ingest(storage, draft, workers, corpus.scan, corpus.resolved)));
    recordChoices(store, corpus.resolved);
    screened = screen(storage, draft, corpus.scan, settings);
    warnings.push(...screened.warnings);
  }

  let agentsReport: AgentsReport | undefined;
  // A dream has time for what the nights have put off.
  const isWhole = isDream && store.plan.regions(draft.version - 1)?.isUpdated === true;
  if (agents || isWhole || !isUpToDate(store, draft, settings)) {
    workers.report(stageStarted("plan"));
    const reportPlanning = (share: number): void =>
      workers.report({ stage: "plan", done: Math.floor(100 * share), total: 100, unit: "percent" });
    updateGraph(indexes.graph, draft, (share) => reportPlanning(GRAPH_SHARE * share));
    if (order.onSearchable && draft.version === 1 && publishAs === "live" && !gate) {
      store.log.atomically(() => store.setFact("searchableSince", store.log.lastSeq()));
      order.onSearchable();
    }
    const base = planPages(storage, draft, settings, {
      isWhole,
      onProgress: (share) => reportPlanning(GRAPH_SHARE + (1 - GRAPH_SHARE) * share),
    });
    warnings.push(...(agents || store.tasks.queue() ? [] : base.unfollowed), ...base.warnings);

    /** Lays what agents have handed in over the plan, writes the pages, and dreams on them. No model is called. */
    const updatePages = async (): Promise<WikiView> => {
      const view = viewWithResultsApplied(storage, draft.version, settings, base.plan);
      warnings.push(...(await writePages(store, view, workers, base)));
      workers.report(stageStarted("dream"));
      warnings.push(...(await dream(store, view, workers.signal)));
      indexPages(storage, store.pages.hashes.entries(draft.version));
      return view;
    };
    let wiki = await updatePages();
    if (typeof agents === "object") wiki = await workRounds(wiki, agents, { isDream, updatePages });

    if (isDraftNew(store, draft, settings)) {
      workers.report(stageStarted("publish"));
      publish(store, wiki, gate && publishAs === "live" ? "gated" : publishAs);
    }
    recordUpToDate(store, wiki);
    if (agents === "external") agentsReport = openQueue(store, wiki, isDream);
    else if (agents) agentsReport = reportOn(agents, wiki);
  }

  const embed = async (): Promise<void> => {
    if (settings.embeddings && !order.skipsEmbedding)
      warnings.push(...(await embedVersion(storage, nextDraft(store).version - 1, settings.embeddings, workers)));
  };
  // A gate must try the version as readers would get it. Without one, they need not wait for the vectors.
  if (gate) await embed();
  const gated = passGate(storage, gate, publishAs === "live");
  warnings.push(...gated.warnings);

  const report = withScreened(buildReport(store, draft.version, writeFolder(store)), screened);
  if (!gate) await embed();
  warnings.push(...pruneIfDue(storage, settings));
  if (corpus && !store.versions.heldByGate())
    store.log.atomically(() => store.setFact("refreshedAt", new Date().toISOString()));
  const subjects = subjectsIn(settings.instructions ?? "").map(({ label }) => label);
  return {
    ...report,
    ...(subjects.length > 0 && { subjects }),
    sources: { ...report.sources, ignored: corpus?.scan.ignored.size ?? 0 },
    warnings: [...new Set([...warnings, ...report.warnings])],
    spentUsd: typeof agents === "object" ? agents.tally().spentUsd : 0,
    ...(gated.comparison && { gate: gated.comparison }),
    ...(agentsReport && { agents: agentsReport }),
  };
}

/** Runs `work` within the run's budget. An interrupt or a crash leaves the budget open, for the run that resumes it. */
export async function withAgents<Outcome>(
  store: Store,
  workers: Workers,
  choice: AgentChoice,
  work: (agents: Order["agents"]) => Promise<Outcome>,
): Promise<Outcome> {
  if (typeof choice !== "object") return work(choice);
  // A build without a model never loads the SDK.
  const { ClaudeAgents } = await import("./models/claude-agents.js");
  const agents = new ClaudeAgents(store, workers, "wiki", choice.claude);
  const outcome = await work(agents);
  agents.finish();
  return outcome;
}
