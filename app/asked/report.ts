import path from "node:path";
import { recordedSettings } from "../../pipeline/run/open-run.js";
import { expireAsked } from "../../wiki/asked/asked-log.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { type AskedQuestion, askedQuestions } from "./summary.js";

export interface AskedOptions {
  /** The wiki's folder. */
  wiki: string;
  /** List only the questions that were missed. The counts are still of all. */
  missed?: boolean;
  limit?: number;
}

export interface AskedReport {
  /** For how long questions are kept. */
  days: number;
  searches: number;
  distinct: number;
  missed: number;
  /** The missed ones first, and then the most asked. */
  questions: AskedQuestion[];
}

/** What a wiki's servers were asked. It first deletes what has been kept for its time. */
export function asked({ wiki, missed, limit }: AskedOptions): AskedReport {
  const wikiFolder = path.resolve(wiki);
  const days = recordedSettings(wikiFolder).keepQuestionsDays;
  expireAsked(wikiFolder, days);
  if (!days)
    throw new DreamwikiError('this wiki keeps no questions; turn that on with "refresh --keep-questions DAYS"');
  const all = askedQuestions(wikiFolder);
  const misses = all.filter(({ isMissed }) => isMissed);
  return {
    days,
    searches: all.reduce((sum, { times }) => sum + times, 0),
    distinct: all.length,
    missed: misses.length,
    questions: (missed ? misses : all).slice(0, limit),
  };
}
