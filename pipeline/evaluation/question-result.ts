import type { Coverage, SearchMode, SearchOptions, SearchResult } from "../../search/search-types.js";
import { withoutEnding } from "../../wiki/store/source-table.js";
import { squeeze } from "../../wiki/text/markdown-text.js";
import { estimateTokens } from "../../wiki/text/tokens.js";
import type { Question } from "./questions.js";

/** One version of a wiki, as far as questions are tried on it. */
export interface Searchable {
  search(query: string, options: SearchOptions): SearchResult;
}

export interface EvalOptions {
  limit?: number;
  /** The context in which the answer is sought. */
  maxTokens: number;
}

/** How one version did on one question. */
export interface QuestionResult {
  line: number;
  question: string;
  /** From 0 to 1: the share that holds of its gold sources, its answer and its verdict. `null` if it has none to check. */
  score: number | null;
  /** Each gold source's place among the distinct sources returned, from 1. */
  gold: { source: string; rank: number | null }[];
  /** Whether the answer stands in the text returned. `null` if there is none to look for. */
  hasAnswer: boolean | null;
  coverage: Coverage;
  /** Whether that is the verdict which it should get. `null` if it names none. */
  hasCoverage: boolean | null;
  /** The first distinct sources returned. */
  returned: string[];
  tokens: number;
}

export const EVAL_TOKENS = 3000;
/** A gold source counts as found among this many. */
export const FIRST_SOURCES = 5;

/** Ranks are those of the whole ranking, so the token limit bears only on the answer. */
export function tryQuestion(
  wiki: Searchable,
  asked: Question,
  { mode = "both", limit, maxTokens }: EvalOptions & { mode?: SearchMode },
): QuestionResult {
  const { line, question, aliases } = asked;
  const shown = wiki.search(question, { mode, limit, maxTokens });
  const ranked = asked.gold?.length
    ? wiki.search(question, { mode, limit, maxTokens: Number.MAX_SAFE_INTEGER })
    : shown;
  const sources = sourcesOf(ranked, mode);
  const gold = (asked.gold ?? []).map((source) => ({
    source,
    rank: sources.findIndex((found) => isSource(source, found)) + 1 || null,
  }));
  const context = [...shown.pages, ...shown.passages].map(({ text }) => text).join("\n");
  const answer = soughtAnswer(asked);
  const hasAnswer = answer === undefined ? null : [answer, ...(aliases ?? [])].some((form) => holds(context, form));
  const hasCoverage = asked.coverage ? asked.coverage === shown.coverage : null;
  const checks = [...gold.map(({ rank }) => isAmong(FIRST_SOURCES, rank)), hasAnswer, hasCoverage].filter(
    (it) => it !== null,
  );
  return {
    line,
    question,
    score: checks.length === 0 ? null : mean(checks.map(Number)),
    gold,
    hasAnswer,
    coverage: shown.coverage,
    hasCoverage,
    returned: sources.slice(0, FIRST_SOURCES),
    tokens: estimateTokens(context),
  };
}

/** "Yes" would be found in any text. */
export function soughtAnswer({ answer }: Question): string | undefined {
  return answer && !/^(?:yes|no)\.?$/i.test(answer) ? answer : undefined;
}

/** The mean of the questions' scores, as a percentage. */
export function totalScore(results: QuestionResult[]): number | null {
  return percent(results.flatMap(({ score }) => score ?? []));
}

export function isAmong(first: number, rank: number | null): boolean {
  return rank !== null && rank <= first;
}

export function isSource(gold: string, source: string): boolean {
  return formsOf(source).includes(gold.normalize());
}

/** The gold sources that are none of `sources`. They can never be found, and usually mean a path is wrong. */
export function unknownSources(sources: Iterable<string>, questions: Question[]): string[] {
  const unknown = new Map(questions.flatMap(({ gold }) => gold ?? []).map((gold) => [gold.normalize(), gold]));
  for (const source of sources) for (const form of formsOf(source)) unknown.delete(form);
  return [...unknown.values()];
}

export function holds(context: string, answer: string): boolean {
  return answer.trim() !== "" && squeeze(context).toLowerCase().includes(squeeze(answer).toLowerCase());
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function percent(shares: number[]): number | null {
  return shares.length === 0 ? null : Math.round(1000 * mean(shares)) / 10;
}

function formsOf(source: string): string[] {
  const id = source.normalize();
  return [id, withoutEnding(id)];
}

/** Pages alone lead to the sources that they cite. */
function sourcesOf({ pages, passages }: SearchResult, mode: SearchMode): string[] {
  return [...new Set(mode === "wiki" ? pages.flatMap(({ sources }) => sources) : passages.map(({ source }) => source))];
}
