import { type Job, Worker } from "bullmq";
import type { Redis } from "ioredis";
import { CoordinatorLink } from "./coordinator-link.js";
import { Undeliverable } from "./mailbox.js";
import { type Announcement, FLEET_VERSION, messageOf, type Ticket } from "./protocol.js";
import { RECONNECT_EVERY_MS, type RedisServer } from "./redis-server.js";
import { keysOf, QUEUE_NAME } from "./registry.js";
import type { Workshop } from "./workshop.js";

export interface Premises {
  name: string;
  server: RedisServer;
  workshop: Workshop;
  notify(message: string): void;
}

const RENEWALS_PER_LEASE = 4;

/** A worker's part in one run. */
export class RunService {
  readonly #premises: Premises;
  readonly #redis: Redis;
  readonly #run: string;
  readonly #announcement: Announcement;
  readonly #underWay = new Set<Promise<unknown>>();
  #link: CoordinatorLink | undefined;
  #consumer: Worker<Ticket> | undefined;
  #refusedAt: number | undefined;
  #hasRefused = false;

  constructor(premises: Premises, redis: Redis, run: string, announcement: Announcement) {
    this.#premises = premises;
    this.#redis = redis;
    this.#run = run;
    this.#announcement = announcement;
  }

  /** Starts to take tasks, unless it does already. A lease after a refusal it tries again, as a mount may have been mended. */
  async attend(): Promise<void> {
    const { version, leaseMs, roots } = this.#announcement;
    const { server, workshop, notify } = this.#premises;
    if (version !== FLEET_VERSION)
      return this.#refuse(`runs ${FLEET_VERSION}, and the build runs ${version}; install the same on both`);
    if (this.#refusedAt !== undefined && this.#underWay.size === 0 && Date.now() - this.#refusedAt > leaseMs) {
      await this.drain();
      this.#refusedAt = undefined;
      this.#consumer = undefined;
    }
    if (this.#consumer) return;

    if (!this.#link)
      notify(`Joined a run${roots.length > 0 ? ` on ${roots.map(({ path }) => path).join(", ")}` : ""}.`);
    this.#link ??= new CoordinatorLink(this.#redis, await server.connect(), this.#run);
    const link = this.#link;
    const serve = async ({ id = "", name: kind, data }: Job<Ticket>): Promise<void> => {
      if (this.#consumer) this.#consumer.concurrency = workshop.capacityFor(kind);
      const serving = workshop
        .serve(data, roots, link.about(id), (reason) => this.#refuse(reason))
        .catch((error: unknown) => {
          notify(`Dropped a task: ${messageOf(error)}.`);
          if (error instanceof Undeliverable) link.sever();
        });
      this.#underWay.add(serving);
      await serving;
      this.#underWay.delete(serving);
    };
    this.#consumer = new Worker<Ticket>(QUEUE_NAME, serve, {
      connection: this.#redis,
      prefix: keysOf(this.#run).prefix,
      concurrency: workshop.capacityFor("ingest"),
      lockDuration: leaseMs,
      lockRenewTime: leaseMs / RENEWALS_PER_LEASE,
      skipStalledCheck: true,
      // In seconds. A paused worker can swallow the signal that a job has come, so the others look for themselves.
      drainDelay: 1,
      runRetryDelay: RECONNECT_EVERY_MS,
    });
    // A lost lock is settled by the coordinator, and a lost connection by the worker's main loop.
    this.#consumer.on("error", () => {});
  }

  /** Takes no more tasks, and finishes those that it has. */
  async drain(): Promise<void> {
    await this.#consumer?.close();
  }

  /** Drops the tasks that it has. */
  async leave(): Promise<void> {
    const closing = this.#consumer?.close(true);
    this.#link?.close();
    await closing;
  }

  #refuse(reason: string): void {
    this.#refusedAt = Date.now();
    void this.drain();
    if (this.#hasRefused) return;
    this.#hasRefused = true;
    const message = `The worker ${this.#premises.name} cannot serve this run: it ${reason}.`;
    this.#premises.notify(message);
    // As plain text, which a coordinator of any version can read.
    this.#redis.sadd(keysOf(this.#run).refusals, message).catch(() => {});
  }
}
