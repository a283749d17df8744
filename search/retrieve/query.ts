import { uniqueBy } from "../../wiki/ordering.js";
import { contentTerms, isStopTerm } from "../../wiki/text/stop-words.js";
import { termsOf } from "../../wiki/text/terms.js";
import type { Phrase } from "../index/passage-index.js";
import { QUERY_LIMITS } from "../query-limits.js";
import { type ExactId, exactIdsIn, VERSION_MARK } from "./exact-ids.js";
import { TIME_FRAMING } from "./time-wording.js";

/** A question as it was typed, taken apart. There is no syntax to get wrong. */
export interface Query {
  text: string;
  /** Distinct, without stop words unless it has nothing else. */
  terms: string[];
  /** The terms that stood next to each other, which a passage earns extra for keeping so. */
  pairs: [string, string][];
  /** What stood in double quotes. */
  phrases: Phrase[];
  /** The phrases that every hit must hold. In a question, quotes only mark names, which may be in different sources. */
  required: Phrase[];
  /** For a term that stands only as part of an identifier, that identifier's term. */
  wholes: Map<string, string>;
  /** The terms of its names and identifiers, as their spelling shows them. */
  names: Set<string>;
  ids: ExactId[];
  otherNames: OtherName[];
  isCut: boolean;
}

/** Other words for some of a query's terms, which count as those do. */
export interface OtherName {
  terms: Phrase;
  /** The positions of those terms. */
  standsFor: number[];
  weight: number;
  via: string;
}

/** With more words than this outside its quotes, a query is a sentence rather than keywords. */
const MAX_KEYWORDS = 6;
const QUOTED = /["“]([^"“”]+)["”]/g;
/** Python quotes a frame's path, which no source need hold. */
const TRACE_LINE = /\bFile "[^"]+", line \d/;
/** A capital within a sentence, other than "I", or the spelling of an identifier. */
const NAME = /(?<!^ *|[.;?] |[\p{L}\p{N}])(?!I\b)\p{Lu}[\p{L}\p{N}]*|\b\w+_\w+|\b[a-z]+[A-Z]\w+/gu;

/** The words that only make a request of a question. */
const FRAMING = new RegExp(
  [
    String.raw`(?<=^ *|[.;?] +)(?:(?:can|could|would) you )(?:please )?(?:find|show|list|give|provide|tell|explain|describe)(?: me| us)?\b`,
    String.raw`(?<=^ *|[.;?] +)(?:please )?(?:(?:show|give|tell) (?:me|us)|(?:find|explain|describe|consider)(?= (?:the|an?|all|how|wh\w+) )|i (?:want|need|would like) to know)\b`,
    String.raw`\bdoes (?:the|this) (?:\w+ ){1,2}(?:specify|mention|state|say|indicate)(?: whether| that| if)?\b`,
    TIME_FRAMING,
    String.raw`\b(?:any )?information (?=about|on)|\bwhat (?:is meant by|does it mean)\b|请问|告诉我|什么是|是什么`,
  ].join("|"),
  "gi",
);

export function parseQuery(typed: string): Query {
  const text = typed.slice(0, QUERY_LIMITS.characters).toWellFormed();
  const asked = text.replace(VERSION_MARK, "").replace(FRAMING, " ");
  const all = termsOf(contentTerms(asked).size > 0 ? asked : text);
  const meaningful = all.filter((term) => !isStopTerm(term));
  const terms = [...new Set(meaningful.length > 0 ? meaningful : all)].slice(0, QUERY_LIMITS.terms);
  const pairs = all.flatMap((term, position): [string, string][] => {
    const next = all[position + 1];
    return next !== undefined && terms.includes(term) && terms.includes(next) ? [[term, next]] : [];
  });
  const quoted = Array.from(text.matchAll(QUOTED), ([, phrase = ""]) => termsOf(phrase.replace(VERSION_MARK, "")));
  const phrases = uniqueBy(quoted, String).filter(({ length }) => length > 0);
  const isQuestion = /[?？]\s*$/.test(text) || termsOf(text.replace(QUOTED, " ")).length > MAX_KEYWORDS;
  const isCut = text.length < typed.length || new Set(meaningful).size > QUERY_LIMITS.terms;
  return {
    text,
    terms,
    pairs: uniqueBy(pairs, String),
    phrases,
    required: isQuestion || TRACE_LINE.test(text) ? [] : phrases,
    wholes: wholesIn(asked),
    names: new Set(termsOf(text.match(NAME)?.join(" ") ?? "")),
    ids: exactIdsIn(text),
    otherNames: [],
    isCut,
  };
}

function wholesIn(text: string): Map<string, string> {
  const words = (text.match(/[A-Za-z\d]+/g) ?? []).map(termsOf);
  const alone = new Set(words.map(([whole]) => whole));
  return new Map(
    words.flatMap(([whole = "", ...parts]) =>
      parts.flatMap((part) => (alone.has(part) ? [] : [[part, whole] as const])),
    ),
  );
}
