import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Store } from "../../wiki/store/store.js";
import type { HostedWiki } from "../http/hosted-wiki.js";
import type { FinishedRequest } from "./request-log.js";

/** A figure that is read from each wiki's store at every scrape, since other processes change it. */
interface StoreMetric {
  name: string;
  help: string;
  Kind?: typeof Counter;
  valueIn(store: Store): number;
}

const STORE_METRICS: StoreMetric[] = [
  {
    name: "dreamwiki_last_good_refresh_timestamp_seconds",
    help: "When a build or a refresh last finished and no gate kept its version back, or 0.",
    valueIn: (store) => new Date(store.fact("refreshedAt") ?? 0).getTime() / 1000,
  },
  {
    name: "dreamwiki_live_version",
    help: "The number of the live version, or 0.",
    valueIn: ({ versions }) => versions.live()?.version ?? 0,
  },
  {
    name: "dreamwiki_newest_version",
    help: "The number of the newest version. Above the live one, it awaits review.",
    valueIn: ({ versions }) => versions.newest()?.version ?? 0,
  },
  {
    name: "dreamwiki_sources",
    help: "Sources in the live version.",
    valueIn: ({ versions }) => versions.live()?.sources ?? 0,
  },
  {
    name: "dreamwiki_pages",
    help: "Pages in the live version.",
    valueIn: ({ versions }) => versions.live()?.pages ?? 0,
  },
  {
    name: "dreamwiki_queued_tasks",
    help: "Tasks that wait for outside agents, or are with them.",
    valueIn: ({ tasks }) => tasks.queue()?.length ?? 0,
  },
  {
    name: "dreamwiki_spend_usd_total",
    help: "What model calls have cost over all runs, in US dollars.",
    Kind: Counter,
    valueIn: ({ ledger }) => ledger.spend().reduce((sum, { usd }) => sum + usd, 0),
  },
  {
    name: "dreamwiki_unconfirmed_spend_usd",
    help: "The most that calls in flight, or whose answer was lost, can have cost.",
    valueIn: ({ ledger }) => ledger.spend().reduce((sum, { unconfirmedUsd }) => sum + unconfirmedUsd, 0),
  },
];

/** What `/metrics` serves. */
export class Metrics {
  readonly registry = new Registry();
  readonly #requests: Counter;
  readonly #failures: Counter;
  readonly #seconds: Histogram;

  constructor(wikis: HostedWiki[]) {
    const registers = [this.registry];
    const labelNames = ["wiki", "route", "tool"];
    this.#requests = new Counter({
      name: "dreamwiki_requests_total",
      help: "Requests that have been answered.",
      labelNames: [...labelNames, "status"],
      registers,
    });
    this.#failures = new Counter({
      name: "dreamwiki_request_failures_total",
      help: "Requests that failed through no fault of the client's. Over MCP, their status is 200.",
      labelNames: ["wiki"],
      registers,
    });
    // A counter that first appears at 1 shows no increase, so an alert would miss the first failure.
    for (const { name } of wikis) this.#failures.inc({ wiki: name }, 0);
    this.#seconds = new Histogram({
      name: "dreamwiki_request_duration_seconds",
      help: "The time from a request's headers to the end of its reply.",
      labelNames,
      registers,
    });
    new Gauge({
      name: "dreamwiki_wiki_ready",
      help: "1 if the wiki can answer a search.",
      labelNames: ["wiki"],
      registers,
      async collect() {
        for (const { name, served } of wikis) this.set({ wiki: name }, Number(await served.isReady()));
      },
    });
    this.#addQueueMetrics(wikis);
    for (const metric of STORE_METRICS) this.#addStoreMetric(metric, wikis);
    collectDefaultMetrics({ register: this.registry });
    // Gauges with a counter's name, which Prometheus's linter refuses. The same figures are there by type.
    for (const kind of ["handles", "requests", "resources"])
      this.registry.removeSingleMetric(`nodejs_active_${kind}_total`);
  }

  count({ wiki = "", route = "", tool = "", status, milliseconds, failure }: FinishedRequest): void {
    this.#requests.inc({ wiki, route, tool, status });
    this.#seconds.observe({ wiki, route, tool }, milliseconds / 1000);
    if (failure !== undefined) this.#failures.inc({ wiki });
  }

  #addQueueMetrics(wikis: HostedWiki[]): void {
    const shared = { labelNames: ["wiki"], registers: [this.registry] };
    new Gauge({
      ...shared,
      name: "dreamwiki_queued_searches",
      help: "Searches that wait for a thread. All wikis share one queue.",
      collect() {
        for (const { name, served } of wikis) this.set({ wiki: name }, served.pool?.waitingFor(served.folder) ?? 0);
      },
    });
    new Counter({
      ...shared,
      name: "dreamwiki_refused_searches_total",
      help: "Searches that were refused because the queue was full. Over MCP, their status is 200.",
      collect() {
        this.reset();
        for (const { name, served } of wikis) this.inc({ wiki: name }, served.pool?.refusalsFor(served.folder) ?? 0);
      },
    });
  }

  #addStoreMetric({ name, help, Kind, valueIn }: StoreMetric, wikis: HostedWiki[]): void {
    const metric: Counter | Gauge = new (Kind ?? Gauge)({
      name,
      help,
      labelNames: ["wiki"],
      registers: [this.registry],
      async collect() {
        // A wiki that cannot be read has no figures, and is not ready. The others keep theirs.
        const found = await Promise.all(wikis.map(({ served }) => served.inStore(valueIn).catch(() => undefined)));
        metric.reset();
        for (const [at, { name: wiki }] of wikis.entries())
          if (found[at] !== undefined) metric.inc({ wiki }, found[at]);
      },
    });
  }
}
