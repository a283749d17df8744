/**
 * What each feature adds to the log-odds that a chain of passages is the evidence for a question.
 * `npm run bench:fit` fits these to half of a folder of question sets; docs/benchmarks.md has the method.
 */
export const WEIGHTS = {
  /** The first passage's BM25 score, against the best one's and against the weight of a unique term. */
  match: 4,
  strength: 0.5,
  /** The share of the question that it holds, each term weighted by rarity. */
  coverage: 1,
  /** The question names what it is about: in full, by how rare a name, or only in part or in lower case. */
  named: 2,
  namedRarity: 1,
  namedLoosely: 0.5,
  /** How many sources are about that name, as a logarithm. */
  namesakes: -0.5,
  titleInQuestion: 0.5,
  /** The rarity of a name from the question that it holds, anywhere and in its opening words. */
  holdsName: 1,
  opensWithName: 1,

  firstHop: -6,
  laterHop: -7,
  /** The link leads to a source that is about the name, rather than to another mention. */
  about: 2,
  aboutProperName: 1,
  partialName: -1,
  rarity: 2,
  /** How many passages the name leads to, as a logarithm. */
  crowd: -0.5,
  nameInQuestion: -1,
  nameOpensOrigin: 0,
  nameOpensTarget: 1,
  /** A word of the question stands beside the name. */
  cue: 1.5,
  /** The share of the question that the chain has left uncovered. A chain that covers it all needs no hop. */
  unanswered: 1,
  /** What the target adds to the chain's score, and the share of the uncovered part that it holds. */
  gain: 3,
  gainStrength: 0.5,
  answers: 1,
  targetMatch: 0,
  targetNamed: 1,
  originNamed: 0,
};

export type Weights = typeof WEIGHTS;
export type Features = Partial<Weights>;

export function weigh(features: Features, weights: Weights): number {
  let sum = 0;
  for (const name in features) sum += (features[name as keyof Weights] ?? 0) * weights[name as keyof Weights];
  return sum;
}
