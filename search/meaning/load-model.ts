import type { Embed, ModelChoice, Purpose } from "./model.js";

const AT_ENDPOINT = "endpoint:";

export async function loadModel(
  choice: ModelChoice,
  wikiFolder: string,
  purpose: Purpose,
  signal?: AbortSignal,
): Promise<Embed> {
  const { model, queryPrefix = "", passagePrefix = "" } = choice;
  const embed = model.startsWith(AT_ENDPOINT)
    ? (await import("./endpoint.js")).endpointModel(model.slice(AT_ENDPOINT.length), purpose, signal)
    : await (await import("./local-model.js")).localModel(choice, wikiFolder, purpose);
  const prefix = purpose === "query" ? queryPrefix : passagePrefix;
  return (texts) => embed(texts.map((text) => prefix + text));
}
