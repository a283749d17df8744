import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import { post, receive, Undeliverable } from "./mailbox.js";
import type { Call, DeliveryApi, Reply } from "./protocol.js";
import { keysOf } from "./registry.js";

/** Calls a method of one delivery on the coordinator. */
export type Ask = <Method extends keyof DeliveryApi>(
  method: Method,
  ...parameters: Parameters<DeliveryApi[Method]>
) => Promise<Awaited<ReturnType<DeliveryApi[Method]>>>;

const GONE = "the coordinator can no longer be reached";

/** A worker's calls to the coordinator of one run. */
export class CoordinatorLink {
  readonly #worker = randomUUID();
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  readonly #redis: Redis;
  readonly #listener: Redis;
  readonly #calls: string;
  #lastId = 0;
  #isOpen = true;

  /** It takes `listener` for its own. */
  constructor(redis: Redis, listener: Redis, run: string) {
    const { calls, repliesTo } = keysOf(run);
    this.#redis = redis;
    this.#listener = listener;
    this.#calls = calls;
    receive<Reply>(listener, repliesTo(this.#worker), (reply) => this.#settle(reply)).catch(() => this.sever());
  }

  about(delivery: string): Ask {
    return (method, ...parameters) =>
      new Promise((resolve, reject) => {
        if (!this.#isOpen) throw new Error(GONE);
        const id = ++this.#lastId;
        this.#waiting.set(id, (reply) =>
          "error" in reply ? reject(new Error(reply.error)) : resolve(reply.result as never),
        );
        const call: Call = { worker: this.#worker, id, delivery, method, parameters };
        post(this.#redis, this.#calls, call).catch((error: unknown) => {
          if (!(error instanceof Undeliverable)) return this.sever();
          this.#waiting.delete(id);
          reject(error);
        });
      });
  }

  /** A job whose outcome did not get through must not be marked as done. Without a connection, its lock runs out. */
  sever(): void {
    if (!this.#isOpen) return;
    this.#redis.disconnect();
    this.close();
  }

  close(): void {
    this.#isOpen = false;
    this.#listener.disconnect();
    for (const id of this.#waiting.keys()) this.#settle({ id, error: GONE });
  }

  #settle(reply: Reply): void {
    this.#waiting.get(reply.id)?.(reply);
    this.#waiting.delete(reply.id);
  }
}
