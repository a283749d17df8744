import type { MessageBatch } from "@anthropic-ai/sdk/resources/messages/batches";
import { z } from "zod";
import { demand, demandShape, errorBody, newId, Rejection } from "./errors.js";
import type { Responder } from "./responder.js";
import type { FakeClaude } from "./types.js";

const DAY = 86_400_000;

// `params` is not examined here, as its errors surface only in the results.
const submission = z.strictObject({
  requests: z
    .array(z.strictObject({ custom_id: z.string().regex(/^[\w-]{1,64}$/), params: z.record(z.string(), z.unknown()) }))
    .min(1)
    .max(100_000),
});

interface Batch {
  size: number;
  created: Date;
  ended?: Date;
  results: { custom_id: string; result: { type: string } }[];
}

export class Batches {
  readonly #batches = new Map<string, Batch>();

  constructor(
    private readonly fake: Pick<FakeClaude, "baseURL" | "batches" | "holdBatches" | "archiveBatches">,
    private readonly responder: Responder,
  ) {}

  create(body: unknown) {
    const { requests } = demandShape(submission, body);
    const ids = new Set(requests.map(({ custom_id }) => custom_id));
    demand(ids.size === requests.length, "requests: each custom_id must be unique");

    const id = newId("msgbatch");
    const batch: Batch = { size: requests.length, created: new Date(), results: [] };
    this.#batches.set(id, batch);
    this.fake.batches.push({ id, size: batch.size, polls: 0 });
    for (const { custom_id, params } of requests) {
      void this.responder.respond(params, true).then((outcome) => {
        const result =
          "error" in outcome
            ? { type: "errored", error: errorBody(outcome.error) }
            : { type: "succeeded", message: outcome.message };
        // Latest first, to catch a client that matches results by position.
        batch.results.unshift({ custom_id, result });
      });
    }
    return this.retrieve(id);
  }

  poll(id: string) {
    for (const batch of this.fake.batches) if (batch.id === id) batch.polls++;
    return this.retrieve(id);
  }

  retrieve(id: string): MessageBatch {
    const { size, created, ended, results } = this.#find(id);
    const isArchived = ended && this.fake.archiveBatches;
    const count = (type: string) => (ended ? results.filter(({ result }) => result.type === type).length : 0);
    return {
      id,
      type: "message_batch",
      processing_status: ended ? "ended" : "in_progress",
      request_counts: {
        processing: ended ? 0 : size,
        succeeded: count("succeeded"),
        errored: count("errored"),
        canceled: 0,
        expired: 0,
      },
      created_at: created.toISOString(),
      expires_at: new Date(created.getTime() + DAY).toISOString(),
      ended_at: ended?.toISOString() ?? null,
      cancel_initiated_at: null,
      archived_at: isArchived ? ended.toISOString() : null,
      results_url: ended && !isArchived ? `${this.fake.baseURL}/v1/messages/batches/${id}/results` : null,
    };
  }

  /** Newest first, on one page. */
  list() {
    const data = [...this.#batches.keys()].reverse().map((id) => this.retrieve(id));
    return { data, has_more: false, first_id: data[0]?.id ?? null, last_id: data.at(-1)?.id ?? null };
  }

  results(id: string) {
    const { ended, results } = this.#find(id);
    demand(ended, `Batch ${id} has not ended`);
    return results.map((line) => `${JSON.stringify(line)}\n`).join("");
  }

  #find(id: string) {
    const batch = this.#batches.get(id);
    if (!batch) throw new Rejection(`No batch ${id}`, 404, "not_found_error");
    if (batch.results.length === batch.size && !this.fake.holdBatches) batch.ended ??= new Date();
    return batch;
  }
}
