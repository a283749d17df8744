import { runAsWorker } from "synckit";
import { loadModel } from "./load-model.js";
import { type Embed, type ModelChoice, quantized } from "./model.js";

const loaded = new Map<string, Embed>();

async function embedQuery(text: string, choice: ModelChoice, wikiFolder: string): Promise<Int8Array> {
  const key = JSON.stringify([choice, wikiFolder]);
  const embed = loaded.get(key) ?? (await loadModel(choice, wikiFolder, "query"));
  loaded.set(key, embed);
  const [vector = []] = await embed([text]);
  return quantized(vector);
}

export type EmbedQuery = typeof embedQuery;

runAsWorker(embedQuery);
