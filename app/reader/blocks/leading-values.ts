import { dayIn } from "../../../graph/provenance/days.js";
import { takeDates } from "../../../wiki/evidence/dates.js";
import { numbersIn } from "../../../wiki/evidence/numbers.js";

const OPENING_LENGTH = 40;
/** What may stand before a number: a mark of doubt, a sign and a currency. */
const BEFORE_NUMBER = /^[≈~<>≤≥ ]*(?<sign>[-−]?)(?:[A-Z]{0,3}\p{Sc}|USD|EUR|GBP)? ?(?<laterSign>[-−]?)(?=\d)/u;

/** The day or month that a text starts with, however it is spelt, as `YYYY-MM-DD` or `YYYY-MM`. */
export function leadingDay(text: string): string | undefined {
  const opening = text.slice(0, OPENING_LENGTH).replace(/^[≈ ]+/, "");
  if (!/\d{4}/.test(opening)) return undefined;
  const date = takeDates(opening).dates.find(({ written }) => opening.startsWith(written));
  return date && dayIn(date.written);
}

/** The date or the amount that a cell starts with, as a number to sort by. As text, `900` would follow `1,200`. */
export function sortValue(text: string): number | undefined {
  // So that a bare year sorts among dates.
  const [year, month = 0, day = 0] = leadingDay(text)?.split("-").map(Number) ?? [];
  if (year !== undefined) return year + month / 100 + day / 10_000;
  const before = BEFORE_NUMBER.exec(text);
  const rest = text.slice(before?.[0].length, OPENING_LENGTH);
  // A version, such as 1.10.2, is no amount, and sorts well as text.
  if (!before || /^\d+\.\d+\.\d{1,2}\b/.test(rest)) return undefined;
  const amount = numbersIn(rest)[0]?.readings[0];
  return amount && (before.groups?.sign || before.groups?.laterSign ? -amount : amount);
}
