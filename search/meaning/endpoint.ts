import pRetry, { AbortError } from "p-retry";
import { z } from "zod";
import { DreamwikiError } from "../../wiki/errors.js";
import type { Embed, Purpose } from "./model.js";

const TEXTS_PER_REQUEST = 32;
const PATIENCE = { build: { retries: 4, timeoutMs: 60_000 }, query: { retries: 0, timeoutMs: 5000 } };

const replySchema = z.object({
  data: z.array(z.object({ index: z.int(), embedding: z.array(z.number()).min(1).max(8192) })),
});

/** A server that speaks OpenAI's embeddings API. Its address is no setting, or a cloned wiki could send the corpus anywhere. */
export function endpointModel(model: string, purpose: Purpose): Embed {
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
      signal: AbortSignal.timeout(timeoutMs),
    }).catch(() => Promise.reject(new Error("it did not answer")));
    // Its own words are left out, since some servers repeat the key or the text in them.
    const refusal = new Error(`it answered ${response.status}`);
    if (!response.ok) throw response.status === 429 || response.status >= 500 ? refusal : new AbortError(refusal);
    const rows = replySchema.safeParse(await response.json().catch(() => undefined)).data?.data ?? [];
    const vectors = input.flatMap((_, at) => rows.filter(({ index }) => index === at).map((row) => row.embedding));
    if (vectors.length !== input.length) throw new AbortError("its answer was not a vector for each text");
    return vectors;
  };
  return async (texts) => {
    const batches = Array.from({ length: Math.ceil(texts.length / TEXTS_PER_REQUEST) }, (_, at) =>
      texts.slice(at * TEXTS_PER_REQUEST, (at + 1) * TEXTS_PER_REQUEST),
    );
    const replies = await Promise.all(batches.map((batch) => pRetry(() => request(batch), { retries }))).catch(
      (error: Error) => Promise.reject(new DreamwikiError(`the embeddings endpoint failed: ${error.message}`)),
    );
    return replies.flat();
  };
}
