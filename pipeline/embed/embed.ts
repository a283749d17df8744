import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Storage } from "../../search/index/indexes.js";
import { loadModel } from "../../search/meaning/load-model.js";
import { type Embed, type ModelChoice, quantized } from "../../search/meaning/model.js";
import { piecesOf } from "../../search/meaning/pieces.js";
import type { EmbeddedPassage, VectorIndex } from "../../search/meaning/vector-index.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { SETTINGS_FILE } from "../../wiki/folder/files.js";
import type { EmbeddingSettings } from "../../wiki/folder/settings.js";
import { counted } from "../../wiki/page/phrasebook.js";
import type { TitledPassage } from "../../wiki/store/document.js";
import type { Workers } from "../run/workers.js";
import { backlogOf, costOf, type EmbeddingCost, type Unembedded } from "./backlog.js";

const DEFAULT_MINUTES = 30;
/** A few seconds of work for a local model, which is all that a kill can lose. */
const PIECES_PER_COMMIT = 128;

interface Batch {
  passages: EmbeddedPassage[];
  tokens: number;
}

/** Nothing, if a run would not use the model. */
export function embeddingCost(
  storage: Storage,
  version: number,
  settings: EmbeddingSettings,
): EmbeddingCost | undefined {
  if (!isChosen(settings, storage)) return undefined;
  return costOf(backlogOf(storage, version, vectorsBy(choiceIn(settings), storage)));
}

/** Gives a version the vectors that it lacks, for as long as the settings allow. Search works without them, so it returns warnings and does not fail. */
export async function embedVersion(
  storage: Storage,
  version: number,
  settings: EmbeddingSettings,
  { report, signal }: Workers,
): Promise<string[]> {
  const { minutes = DEFAULT_MINUTES } = settings;
  const choice = choiceIn(settings);
  const backlog = backlogOf(storage, version, vectorsBy(choice, storage));
  const cost = costOf(backlog);
  if (cost.passages === 0) return [];
  if (!isChosen(settings, storage))
    return [
      `Nothing was embedded: ${SETTINGS_FILE} names the model ${JSON.stringify(choice.model)}, which has not been asked for in this copy of the wiki. To use it, run "dreamwiki refresh --embeddings" once.`,
    ];

  const left = { ...cost };
  const showProgress = (): void => {
    const done = left.passages > 0 ? cost.tokens - left.tokens : cost.tokens;
    report({ stage: "embed", done, total: cost.tokens, unit: "tokens" });
  };
  const unfinished = (why: string): string[] => [
    `Search by meaning lacks ${counted(left.passages, "passage")}, which the next run goes on with: ${why.replace(/\.$/, "")}.`,
  ];
  try {
    showProgress();
    const embed = await loadModel(choice, storage.store.wikiFolder, "build", signal);
    const deadline = performance.now() + minutes * 60_000;
    for (const { passages, tokens } of batchesOf(backlog)) {
      await embedBatch(passages, embed, choice, storage);
      left.passages -= passages.length;
      left.tokens -= tokens;
      showProgress();
      // A local model never yields, and an interrupt is heard only if the process does.
      await setImmediate();
      signal?.throwIfAborted();
      if (left.passages > 0 && performance.now() > deadline)
        return unfinished(`a run embeds for ${minutes} minutes, unless embeddings.minutes says otherwise`);
    }
    return [];
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof DreamwikiError) return unfinished(error.message);
    throw error;
  }
}

async function embedBatch(
  passages: EmbeddedPassage[],
  embed: Embed,
  choice: ModelChoice,
  storage: Storage,
): Promise<void> {
  const known = vectorsBy(choice, storage);
  const unknown = passages.flatMap(({ kind, pieces }) => pieces.filter((text) => !known?.hasPiece(kind, text)));
  const texts = [...new Set(unknown)];
  const vectors = (await embed(texts)).map(quantized);
  if (!known && !vectors[0]) return;
  const index = known ?? storage.indexes.createVectors();
  // Another model's vectors go only once this one has answered, so a slip in its name loses nothing.
  if (!known) index.reset(choice, vectors[0]?.length ?? 0);
  index.add(passages, new Map(vectors.map((vector, at) => [texts[at] ?? "", vector])));
}

function* batchesOf(backlog: Unembedded[]): Generator<Batch> {
  let batch: Batch = { passages: [], tokens: 0 };
  let size = 0;
  const chunks = new Map<string, TitledPassage[]>();
  for (const { kind, hash, ordinals, tokens, read } of backlog) {
    for (const ordinal of ordinals) {
      const passage = read(ordinal, chunks);
      const pieces = passage ? piecesOf(passage) : [];
      batch.passages.push({ kind, hash, ordinal, pieces });
      batch.tokens += tokens;
      size += pieces.length;
      if (size < PIECES_PER_COMMIT) continue;
      yield batch;
      [batch, size] = [{ passages: [], tokens: 0 }, 0];
      chunks.clear();
    }
  }
  if (batch.passages.length > 0) yield batch;
}

/** Settings come with a clone or a pull, so they alone must not make a run download a model, load one or send text. */
function isChosen({ model }: EmbeddingSettings, { store }: Storage): boolean {
  return store.fact("chosenModel") === model;
}

function choiceIn({ minutes: _, ...choice }: EmbeddingSettings): ModelChoice {
  return choice;
}

/** The wiki's vectors, if this model made them. */
function vectorsBy(choice: ModelChoice, { indexes: { vectors } }: Storage): VectorIndex | undefined {
  return isDeepStrictEqual(vectors?.model(), choice) ? vectors : undefined;
}
