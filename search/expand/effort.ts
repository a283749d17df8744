/** How widely one query follows links. */
export interface Effort {
  /** How many chains are carried on at each hop. Three hops join four passages. */
  beam: number[];
  /** How many of a passage's names are followed. */
  names: number;
  /** How far into a source to look for the passage that best fits the query. */
  passagesTried: number;
}

/** For short entries, where links are how a hard question is answered. Among 100,000 of them it is still worth its time. */
export const THOROUGH: Effort = { beam: [5, 5, 3], names: 20, passagesTried: 6 };
export const BRISK: Effort = { beam: [2, 1, 1], names: 6, passagesTried: 2 };
