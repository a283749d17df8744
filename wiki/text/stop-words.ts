import { termsOf } from "./terms.js";

const WORDS = `a an the and or but nor of to in on at by for from with as into than then so if that this these those
  there it its is are was were be been being am do does did has have had having can could should would will shall
  i me my we our you your he him his she her they them their s t what which who whom whose when where why how
  about also any some such not no
  的 了 是 在 和 与 吗 呢 什么 如何 怎么 怎样 为什么 哪些 の は が を に で と か`;

export const STOP_WORDS = WORDS.split(/\s+/);

const STOP_TERMS = new Set(termsOf(WORDS));

/** Whether a term only holds a sentence together, and says nothing of its subject. */
export function isStopTerm(term: string): boolean {
  return STOP_TERMS.has(term);
}

/** The distinct terms of `text` that carry meaning. */
export function contentTerms(text: string): Set<string> {
  return new Set(termsOf(text).filter((term) => !isStopTerm(term)));
}

/** The share of the smaller set that is in the other too. */
export function overlap<Item>(a: Set<Item>, b: Set<Item>): number {
  const shared = [...a].filter((item) => b.has(item)).length;
  return shared === 0 ? 0 : shared / Math.min(a.size, b.size);
}
