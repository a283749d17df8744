import { dayIn } from "../../graph/provenance/days.js";
import { takeDates } from "../../wiki/evidence/dates.js";
import type { Period } from "./scope.js";

/** What a question asks of time. */
export interface TimeAsked {
  period: Period | undefined;
  /** Without a period: 1 for the latest, -1 for the first, and otherwise 0. */
  order: number;
  /** The question without the words that ask it. */
  subject: string;
}

/** These phrases only ask, in any corpus, so no query matches on them. The words below may be a subject where nothing is dated. */
export const TIME_FRAMING = String.raw`\b(?:first|last) (?:c[ao]me|brought) up\b|\bstands? (?:now|today|at present)\b`;

const LATEST =
  /\b(?:latest|newest|most recent(?:ly)?|recent(?:ly)?|last (?:time|update|\w+ed)|when\b.{0,30}\blast|now|nowadays|today|current(?:ly)?|still|these days|at present)\b|最新|最近|现在|目前/i;
const EARLIEST =
  /\b(?:earliest|oldest|originally|first (?:time|c[ao]me|\w+ed|brought)|when\b.{0,80}\bfirst)\b|最早|首次|第一次/i;
/** How a question about time is put, which no answer need repeat. */
const TIME_WORDING =
  /\b(?:latest|newest|most recent(?:ly)?|recent(?:ly)?|now|nowadays|today|current(?:ly)?|still|earliest|first|update|c[ao]me up|raised|brought up|mentioned|discuss(?:ed)?|said|talk(?:ed)?|last|happen(?:ing|ed)|going|stands?|status|state|progress|news)\b/gi;
const QUARTER = /\bQ([1-4]),? (?:of )?((?:19|20)\d\d)\b/gi;
const YEAR = /\b(?:19|20)\d\d\b/g;

export function timeAskedBy(text: string): TimeAsked {
  const { period, rest } = periodIn(text);
  const order = period ? 0 : EARLIEST.test(text) ? -1 : Number(LATEST.test(text));
  return { period, order, subject: period || order ? rest.replace(TIME_WORDING, " ") : rest };
}

/** The period that a question names, and the question without it. */
function periodIn(text: string): { period: Period | undefined; rest: string } {
  const { dates, rest } = takeDates(text.replace(QUARTER, "¤"));
  const quarters = Array.from(text.matchAll(QUARTER), ([, quarter, year]) =>
    [2, 0].map((back) => `${year}-${String(3 * Number(quarter) - back).padStart(2, "0")}`),
  );
  const days = [
    ...quarters.flat(),
    ...dates.flatMap(({ written }) => dayIn(written) ?? []),
    ...(rest.match(YEAR) ?? []),
  ].sort();
  if (days.length === 0) return { period: undefined, rest: text };
  const side =
    days.length - quarters.length > 1
      ? undefined
      : /\b(since|after|before|until|by) (?:¤|\d{4})/i.exec(rest.replace(/ +/g, " "))?.[1]?.toLowerCase();
  const isOpenEnded = side === "since" || side === "after";
  return {
    period: { since: side && !isOpenEnded ? undefined : days[0], until: isOpenEnded ? undefined : days.at(-1) },
    rest: rest.replace(YEAR, " "),
  };
}
