import fs from "node:fs";
import path from "node:path";
import { DreamwikiError } from "../../wiki/errors.js";
import { storeFolder } from "../../wiki/store/store-files.js";
import { type Embed, isFolderName, type ModelChoice, type Purpose } from "./model.js";

/** It is an optional peer of some 500 MB, so the little that is used of it is typed here. */
interface Transformers {
  pipeline(
    task: "feature-extraction",
    model: string,
    options: { dtype: "q8" | "fp32"; cache_dir: string; local_files_only: boolean; session_options: object },
  ): Promise<(text: string, options: { pooling: "mean" | "cls" }) => Promise<{ data: Float32Array }>>;
}

const PACKAGE: string = "@huggingface/transformers";

/** A model from the Hugging Face hub, which is then kept with the store, or from a folder. */
export async function localModel(
  { model, pooling = "mean" }: ModelChoice,
  wikiFolder: string,
  purpose: Purpose,
): Promise<Embed> {
  const folder = isFolderName(model) ? path.resolve(wikiFolder, model) : undefined;
  if (folder && !fs.existsSync(path.join(folder, "config.json")))
    throw new DreamwikiError(`${folder} is not a model's folder, which has config.json, tokenizer.json and onnx/`);
  const { pipeline }: Transformers = await import(PACKAGE).catch((error: NodeJS.ErrnoException) => {
    throw new DreamwikiError(
      error.code === "ERR_MODULE_NOT_FOUND"
        ? `a local model needs the package ${PACKAGE}; run "npm install ${PACKAGE}@4" where dreamwiki is installed, with -D in a clone of it`
        : `${PACKAGE} did not load: ${error.message}`,
    );
  });
  const isQuantized = !folder || fs.existsSync(path.join(folder, "onnx", "model_quantized.onnx"));
  const extract = await pipeline("feature-extraction", folder ?? model, {
    dtype: isQuantized ? "q8" : "fp32",
    cache_dir: path.join(storeFolder(wikiFolder), "models"),
    local_files_only: purpose === "query" || folder !== undefined,
    // A query is too short to gain from more threads, which would spin while other searches wait.
    session_options: purpose === "query" ? { intraOpNumThreads: 1 } : {},
  }).catch((error: Error) => {
    throw new DreamwikiError(`the model ${model} did not load: ${error.message}`);
  });
  return async (texts) => {
    const vectors: Float32Array[] = [];
    // A quantized model scales a batch as a whole, so a text's vector would depend on its neighbours.
    for (const text of texts) vectors.push((await extract(text, { pooling })).data);
    return vectors;
  };
}
