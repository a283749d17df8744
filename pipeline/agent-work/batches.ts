import { setTimeout as sleep } from "node:timers/promises";
import type Anthropic from "@anthropic-ai/sdk";
import pRetry from "p-retry";
import { type ApiFailure, classifyFailure } from "../../agents/claude/api-failure.js";
import { type Connection, clientFor, retryOptions } from "../../agents/claude/client.js";
import { type Conversation, type Request, withResponse } from "../../agents/claude/conversation.js";
import { chargeFor } from "../../agents/claude/models.js";
import { NO_CHARGE } from "../../coordination-log/ledger.js";
import type { Store } from "../../wiki/store.js";
import type { OpenBatch } from "../../wiki/task-table.js";

export type BatchRequest = OpenBatch["requests"][number] & { request: Request };

const ACTOR = "batches";
const MAX_POLL_MS = 60_000;

/** Sends turns through Message Batches. A batch is on record before it is waited for, so any later run can collect it. */
export class Batches {
  readonly #store: Store;
  readonly #connection: Connection;
  readonly #client: Anthropic;
  readonly #signal: AbortSignal | undefined;

  constructor(store: Store, connection: Connection, signal: AbortSignal | undefined) {
    this.#store = store;
    this.#connection = connection;
    this.#client = clientFor(connection);
    this.#signal = signal;
  }

  /** The requests' money must be reserved already. It is given back only if the batch surely was not made. */
  async submit(requests: BatchRequest[]): Promise<ApiFailure | undefined> {
    const { log, ledger, tasks } = this.#store;
    const body = { requests: requests.map(({ call, request }) => ({ custom_id: String(call), params: request })) };
    // A batch whose answer was lost may exist, and sending it again would pay for it twice.
    const made = await this.#retrying(
      () => this.#client.messages.batches.create(body),
      ({ mayBeBilled }) => !mayBeBilled,
    );
    if ("scope" in made) {
      if (!made.mayBeBilled) for (const { call } of requests) ledger.settle(ACTOR, call, NO_CHARGE);
      return made;
    }
    const batch = { id: made.id, requests: requests.map(({ request: _, ...kept }) => kept) };
    log.append(ACTOR, { type: "batch-submitted", batch: batch.id, requests: requests.length }, () =>
      tasks.batches.putSync(batch.id, batch),
    );
    return undefined;
  }

  /** Waits for every open batch, and stores each response in its conversation. Returns why requests got none, by conversation. */
  async collect(): Promise<Map<string, string> | ApiFailure> {
    const unanswered = new Map<string, string>();
    for (const { value: batch } of [...this.#store.tasks.batches.getRange()]) {
      const failure =
        (await this.#waitFor(batch)) ?? (await this.#retrying(() => this.#storeResults(batch, unanswered)));
      // The provider keeps results for 29 days. After that, the batch's worst case stays on record as unconfirmed.
      if (failure && !failure.isGone) return failure;
      this.#store.log.append(ACTOR, { type: "batch-collected", batch: batch.id }, () =>
        this.#store.tasks.batches.removeSync(batch.id),
      );
    }
    return unanswered;
  }

  async #waitFor({ id }: OpenBatch): Promise<ApiFailure | undefined> {
    for (let delay = retryOptions(this.#connection).minTimeout; ; delay = Math.min(MAX_POLL_MS, 2 * delay)) {
      const batch = await this.#retrying(() => this.#client.messages.batches.retrieve(id));
      if ("scope" in batch) return batch;
      if (batch.processing_status === "ended") return undefined;
      await sleep(delay, undefined, { signal: this.#signal }).catch(() => this.#signal?.throwIfAborted());
    }
  }

  /** Safe to repeat, since a call is settled once. */
  async #storeResults({ id, requests }: OpenBatch, unanswered: Map<string, string>): Promise<undefined> {
    const { ledger, tasks } = this.#store;
    const byCall = new Map(requests.map((request) => [String(request.call), request]));
    for await (const { custom_id, result } of await this.#client.messages.batches.results(id)) {
      const sent = byCall.get(custom_id);
      if (!sent) continue;
      if (result.type !== "succeeded") {
        unanswered.set(
          sent.conversation,
          result.type === "errored" ? result.error.error.message : `its batch request ${result.type}`,
        );
        ledger.settle(ACTOR, sent.call, NO_CHARGE);
        continue;
      }
      const charge = chargeFor(sent.model, result.message.usage, true);
      ledger.settle(ACTOR, sent.call, charge, () => {
        const before = tasks.conversations.get(sent.conversation) as Conversation | undefined;
        if (before) tasks.conversations.putSync(sent.conversation, withResponse(before, result.message, charge));
      });
    }
    return undefined;
  }

  #retrying<Result>(
    call: () => Promise<Result>,
    isSafe: (failure: ApiFailure) => boolean = () => true,
  ): Promise<Result | ApiFailure> {
    return pRetry(call, {
      ...retryOptions(this.#connection),
      shouldRetry: async ({ error }) => {
        const failure = classifyFailure(error);
        if (failure.scope !== "retry" || !isSafe(failure)) return false;
        await sleep(Math.min(MAX_POLL_MS, failure.throttleMs ?? 0));
        return true;
      },
    }).catch(classifyFailure);
  }
}
