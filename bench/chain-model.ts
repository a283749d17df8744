/** One question, as the chains that were found for it. The lists run in step, a place for each chain. */
export interface Example {
  importance: number;
  features: Float64Array[];
  lengths: number[];
  /** For each gold source, the places of the chains that hold it. */
  holders: number[][];
}

interface FitOptions {
  /** Holds a weight within its bounds. */
  limit?(weight: number, index: number): number;
  shrinkage?: number;
}

const STEPS = 250;
const LEARNING_RATE = 0.08;
/** Pulls weights toward zero, so that a feature must earn its size. */
const SHRINKAGE = 0.001;
/** Keeps one hopeless gold source from pulling the weights far. */
const FLOOR = 0.002;

/**
 * Chains are drawn in proportion to the exponent of their score, and then one of their passages.
 * This finds, by Adam, the weights under which that passage is most likely to be from each gold source.
 */
export function fit(
  examples: Example[],
  start: number[],
  { limit = (weight) => weight, shrinkage = SHRINKAGE }: FitOptions = {},
): { fitted: number[]; loss: number } {
  const state = start.map((weight) => ({ weight, momentum: 0, variance: 0 }));
  const totalImportance = examples.reduce((sum, { importance }) => sum + importance, 0);
  let loss = 0;
  for (let step = 1; step <= STEPS; step++) {
    const weights = Float64Array.from(state, ({ weight }) => weight);
    const gradient = new Float64Array(weights.length);
    loss = examples.reduce((sum, example) => sum + addGradient(example, weights, gradient), 0) / totalImportance;
    for (const [index, it] of state.entries()) {
      const slope = (gradient[index] ?? 0) / totalImportance + shrinkage * it.weight;
      it.momentum = 0.9 * it.momentum + 0.1 * slope;
      it.variance = 0.99 * it.variance + 0.01 * slope ** 2;
      const stride = it.momentum / (1 - 0.9 ** step) / (Math.sqrt(it.variance / (1 - 0.99 ** step)) + 1e-8);
      it.weight = limit(it.weight - LEARNING_RATE * stride, index);
    }
  }
  return { fitted: state.map(({ weight }) => weight), loss };
}

/** Adds the example's gradient to `gradient`, and returns its loss. */
function addGradient(
  { importance, features, lengths, holders }: Example,
  weights: Float64Array,
  gradient: Float64Array,
): number {
  const scores = features.map((values) => dot(values, weights));
  const best = scores.reduce((most, score) => Math.max(most, score), Number.NEGATIVE_INFINITY);
  const masses = scores.map((score) => Math.exp(score - best));
  const total = masses.reduce((sum, mass, chain) => sum + mass * (lengths[chain] ?? 0), 0);

  const slopes = new Float64Array(masses.length);
  let loss = 0;
  let pull = 0;
  for (const chains of holders) {
    const share = chains.reduce((sum, chain) => sum + (masses[chain] ?? 0), 0) / total || 0;
    loss -= Math.log(share + FLOOR);
    pull += share / (share + FLOOR);
    for (const chain of chains) slopes[chain] = (slopes[chain] ?? 0) - 1 / (share + FLOOR);
  }
  const scale = importance / Math.max(1, holders.length);
  for (const [chain, values] of features.entries()) {
    const slope = (scale * (masses[chain] ?? 0) * ((slopes[chain] ?? 0) + pull * (lengths[chain] ?? 0))) / total;
    if (Math.abs(slope) < 1e-10) continue;
    for (let index = 0; index < values.length; index++)
      gradient[index] = (gradient[index] ?? 0) + slope * (values[index] ?? 0);
  }
  return scale * loss;
}

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] ?? 0) * (b[index] ?? 0);
  return sum;
}
