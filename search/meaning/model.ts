import path from "node:path";
import type { EmbeddingSettings } from "../../wiki/folder/settings.js";

/** All that decides which vector a text gets. */
export type ModelChoice = Omit<EmbeddingSettings, "minutes">;

/** Gives a vector for each text, in order. It throws a `DreamwikiError` if the model is out of reach. */
export type Embed = (texts: string[]) => Promise<ArrayLike<number>[]>;

/** A build may download a model and wait for a busy endpoint. A query may do neither. */
export type Purpose = "build" | "query";

export const DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2";

export function isFolderName(model: string): boolean {
  return model.startsWith(".") || path.isAbsolute(model);
}

/** A byte for each dimension. The angle between two vectors is all that counts, and it hardly changes. */
export function quantized(vector: ArrayLike<number>): Int8Array {
  const values = Array.from(vector);
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), Number.MIN_VALUE);
  return Int8Array.from(values, (value) => Math.round((127 * value) / largest));
}
