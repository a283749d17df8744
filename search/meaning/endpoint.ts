import pRetry, { AbortError } from "p-retry";
import { z } from "zod";
import { maskText } from "../../corpus-adapters/masking/mask.js";
import { DreamwikiError } from "../../wiki/errors.js";
import type { Embed, Purpose } from "./model.js";

const TEXTS_PER_REQUEST = 32;
const PATIENCE = { build: { retries: 4, timeoutMs: 60_000 }, query: { retries: 0, timeoutMs: 5000 } };

/** One of zeros has no direction, and would count as nearest to everything. */
const vectorSchema = z
  .array(z.number())
  .max(8192)
  .refine((vector) => vector.some(Boolean));
const replySchema = z.object({
  data: z.array(z.object({ index: z.int(), embedding: vectorSchema })),
});

/** A server that speaks OpenAI's embeddings API. Its address is no setting, or a cloned wiki could send the corpus anywhere. */
export function endpointModel(model: string, purpose: Purpose, signal?: AbortSignal): Embed {
  const { DREAMWIKI_EMBEDDINGS_URL: url = "", DREAMWIKI_EMBEDDINGS_KEY: key } = process.env;
  if (!/^https?:\/\/[^@]+$/.test(url) || !URL.canParse(url))
    throw new DreamwikiError(
      "set DREAMWIKI_EMBEDDINGS_URL to the endpoint, such as http://localhost:11434/v1/embeddings, with no login in it",
    );
  const { retries, timeoutMs } = PATIENCE[purpose];
  const request = async (input: string[]): Promise<number[][]> => {
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key.trim()}` }) },
      body: JSON.stringify({ model, input }),
      redirect: "error",
      signal: AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(signal ? [signal] : [])]),
    }).catch(() => Promise.reject(new Error("it did not answer")));
    // Its own words are left out, since some servers repeat the key or the text in them.
    const refusal = new Error(`it answered ${response.status}`);
    if (!response.ok) throw response.status === 429 || response.status >= 500 ? refusal : new AbortError(refusal);
    const rows = replySchema.safeParse(await response.json().catch(() => undefined)).data?.data ?? [];
    const vectors = input.flatMap((_, at) => rows.filter(({ index }) => index === at).map((row) => row.embedding));
    if (vectors.length !== input.length) throw new AbortError("its answer was not a vector for each text");
    return vectors;
  };
  return async (given) => {
    // Sources were masked when they were read, but a query may be a pasted log.
    const texts = purpose === "query" ? given.map((text) => maskText(text, { readsSecrets: false })) : given;
    const batches = Array.from({ length: Math.ceil(texts.length / TEXTS_PER_REQUEST) }, (_, at) =>
      texts.slice(at * TEXTS_PER_REQUEST, (at + 1) * TEXTS_PER_REQUEST),
    );
    // If one fails, the others are waited for, so that nothing is still being sent once the run has ended.
    const replies = await Promise.allSettled(batches.map((batch) => pRetry(() => request(batch), { retries, signal })));
    return replies.flatMap((reply) => {
      if (reply.status === "fulfilled") return reply.value;
      throw new DreamwikiError(`the embeddings endpoint failed: ${(reply.reason as Error).message}`);
    });
  };
}
