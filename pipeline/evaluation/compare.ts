import type { SourceChanges } from "../../wiki/store/version-diff.js";
import {
  type EvalOptions,
  FIRST_SOURCES,
  isAmong,
  isSource,
  type QuestionResult,
  type Searchable,
  totalScore,
  tryQuestion,
} from "./question-result.js";
import type { Question } from "./questions.js";

/** How one version does on some questions, against another. Scores are percentages. */
export interface Comparison {
  version: number;
  against: number;
  score: number | null;
  scoreBefore: number | null;
  isWorse: boolean;
  /** The questions whose own score fell, and those whose score rose. */
  lost: ChangedQuestion[];
  gained: ChangedQuestion[];
}

export interface ChangedQuestion {
  line: number;
  question: string;
  /** What changed for it, in words. */
  reasons: string[];
}

export interface VersionPair {
  before: { version: number; wiki: Searchable };
  after: { version: number; wiki: Searchable };
  changes: SourceChanges;
}

/** Sums of thirds are not exact. */
const ROUNDING = 1e-9;

/** A gold source that has only moved between the two is followed, under either of its paths. */
export function compareVersions(
  { before, after, changes }: VersionPair,
  questions: Question[],
  options: EvalOptions,
): Comparison {
  const movedBack = changes.moved.map(({ from, to }) => ({ from: to, to: from }));
  const pairs = questions.map((question) => {
    const was = tryQuestion(before.wiki, following(movedBack, question), options);
    const now = tryQuestion(after.wiki, following(changes.moved, question), options);
    return { was, now, gain: (now.score ?? 0) - (was.score ?? 0) };
  });
  const described = ({ was, now }: (typeof pairs)[number]): ChangedQuestion => ({
    line: now.line,
    question: now.question,
    reasons: reasonsFor(was, now, changes),
  });
  return {
    version: after.version,
    against: before.version,
    score: totalScore(pairs.map(({ now }) => now)),
    scoreBefore: totalScore(pairs.map(({ was }) => was)),
    isWorse: pairs.reduce((sum, { gain }) => sum + gain, 0) < -ROUNDING,
    lost: pairs.filter(({ gain }) => gain < 0).map(described),
    gained: pairs.filter(({ gain }) => gain > 0).map(described),
  };
}

function following(moves: SourceChanges["moved"], question: Question): Question {
  const gold = question.gold?.map((source) => moves.find(({ from }) => isSource(source, from))?.to ?? source);
  return { ...question, gold };
}

function reasonsFor(was: QuestionResult, now: QuestionResult, { added, removed }: SourceChanges): string[] {
  const place = (rank: number | null): string => (rank === null ? "not returned" : `rank ${rank}`);
  const ofSources = now.gold.flatMap(({ source, rank }, at) => {
    const rankBefore = was.gold[at]?.rank ?? null;
    if (isAmong(FIRST_SOURCES, rank) === isAmong(FIRST_SOURCES, rankBefore)) return [];
    if (removed.some((id) => isSource(source, id))) return `${source} is no longer in the corpus`;
    if (added.some((id) => isSource(source, id))) return `${source} is new`;
    return `${source} went from ${place(rankBefore)} to ${place(rank)}`;
  });
  return [
    ...ofSources,
    ...(was.hasAnswer === now.hasAnswer ? [] : [`the answer is ${now.hasAnswer ? "now" : "no longer"} in the results`]),
    ...(was.hasCoverage === now.hasCoverage ? [] : [`the verdict went from ${was.coverage} to ${now.coverage}`]),
  ];
}
