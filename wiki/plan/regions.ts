/**
 * From this many sources on, each top area is a region: a world of its own, where a name has its own meaning.
 * Such a corpus takes long to plan, so a night updates its last plan instead.
 */
export const LARGE_CORPUS = 8000;

/** Which sources count as tests, vendored code and the like. Where there is little code, few paths suggest that. */
export type Sides = "by path" | "few" | "none";

/** What updating a plan needs to know of the corpus as it was when it was last planned whole. */
export interface Regions {
  /** Hashes of the code and the settings that planned it, and of what agents had laid over that. */
  planner: string;
  overlay: string;
  /** Whether any night has updated it since. */
  isUpdated: boolean;
  sides: Sides;
  all: Region[];
}

export interface Region {
  /** Empty for the sources that are in no top area's folder. */
  folder: string;
  sources: number;
  isArchive: boolean;
  topics: number;
  /** What the weakest of those scored. */
  leastScore: number;
  /** How many of its sources have come, gone or changed their subjects since. */
  drift: number;
}
