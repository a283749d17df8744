import { contentTerms, isStopTerm } from "../../search/stop-words.js";
import { termsOf } from "../../search/terms.js";
import { nameKey } from "../../wiki/names.js";
import { uniqueBy } from "../../wiki/ordering.js";

/** One thing that the instructions ask for. */
export interface Subject {
  /** As its author wrote it. */
  label: string;
  /** Other words for it, which the author gave in brackets. */
  synonyms: string[];
}

const MAX_SUBJECTS = 40;
const MAX_LABEL_WORDS = 7;

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join("|").replaceAll("_", " ")})`;

/** The wording of a request, as against what it is a request for. None of it belongs to any one field. */
const VERB =
  anyOf(`review read go_through look_(?:for|at|into) search(?:_for)? summari[sz]e list quote cite find identify extract collect
  gather flag show give tell_(?:me|us) describe explain cover include keep capture highlight compare build write make create check
  (?:focus|concentrate)(?:es|ing)?(?:_on)? care_about want need help please also`);
const PIECE_OF_TEXT =
  anyOf(`clauses? provisions? passages? sections? paragraphs? sentences? statements? mentions? wording information
  details anything everything topics? subjects?`);
const WORDS_OF_MANNER =
  anyOf(`word_for_word verbatim in_full exactly briefly especially in_particular particularly mainly only if_any etc
  relevant such_as including e\\.g\\.`);
const LEADS_TO_SUBJECT = anyOf(`with for about on regarding concerning covering containing mentioning having where whose
  (?:that|which)(?:_(?:has|have|contains?|mentions?|covers?|includes?|discuss(?:es)?))?`);

/** "Review the data room", "list every report with…": what such a verb acts on is the corpus, and no subject. */
const CORPUS_AS_OBJECT = new RegExp(
  [
    String.raw`\b(?:review|read|go through|summari[sz]e) (?:all )?(?:the|these|this|those|our|my|every|each|all) (?:[\p{L}-]+ ?){1,2}?(?=$|[,:]|\b(?:and|${LEADS_TO_SUBJECT})\b)`,
    String.raw`\b(?:every|each|all|any|which)(?: of)?(?: the)? (?!${PIECE_OF_TEXT}\b)[\p{L}-]+ (?:${LEADS_TO_SUBJECT}|has|have|contains?)\b`,
    String.raw`\b(?:in|from|of|for|across|per) (?:every|each|all(?: the)?|these) [\p{L}-]+(?=$|[,:;]| and )`,
    String.raw`\b([\p{L}]+) by \1\b`,
    String.raw`\b(?:this|the|a) (?:wiki|corpus)(?: is| should)?\b`,
  ].join("|"),
  "giu",
);
const REQUEST = new RegExp(
  String.raw`(?<=^ *|[,;:] *|\b(?:and|then|to|we|i|should) )(?:${VERB}\b ?)+|请|列出|找出|引用|总结|关注|关于|有关|所有`,
  "giu",
);
const SEPARATOR = new RegExp(
  String.raw`[,;:/，、；：]|(?<![\p{L}-])(?:and|or|as well as|${PIECE_OF_TEXT}|${WORDS_OF_MANNER})(?![\p{L}-])|以及|的内容|[和或与]`,
  "giu",
);
const LEAVING_OUT = /\b(?:ignore|skip|exclude|omit|leave out|do not|don't|never|except|but not|rather than)\b.*/iu;
const EDGE_WORD = /^(?:every|each|all|regarding|concerning|related|relating|them|one)$/i;

/** The things that instructions ask for. "Summarise these reports" asks for none. */
export function subjectsIn(instructions: string): Subject[] {
  const brackets: string[] = [];
  const text = instructions.replace(
    / ?\(([^()\n]*)\)/g,
    (_, inner: string) => ` \ue000${brackets.push(inner) - 1}\ue000`,
  );
  const subjects = text.split(/\n|(?<!\b\p{L})[.!?](?=\s|$)|。/u).flatMap((sentence) => {
    const asked = sentence
      .replace(/^[\s#*>\d.)-]+/, "")
      .replace(LEAVING_OUT, "")
      .replace(CORPUS_AS_OBJECT, ",")
      .replace(REQUEST, ",");
    const found: Subject[] = [];
    for (const chunk of asked.split(SEPARATOR)) {
      const [words = "", bracket] = chunk.split("\ue000");
      const label = trimmed(words);
      if (contentTerms(label).size > 0) found.push({ label, synonyms: [] });
      const synonyms = (brackets[Number(bracket)] ?? "").split(SEPARATOR).map(trimmed);
      found.at(-1)?.synonyms.push(...synonyms.filter((synonym) => contentTerms(synonym).size > 0));
    }
    return found;
  });
  return uniqueBy(subjects, ({ label }) => nameKey(label)).slice(0, MAX_SUBJECTS);
}

function trimmed(chunk: string): string {
  const words = chunk.replace(/["“”*`]/g, "").split(/\s+/);
  const carriesMeaning = (word: string): boolean =>
    !EDGE_WORD.test(word) && termsOf(word).some((term) => !isStopTerm(term));
  return words
    .slice(words.findIndex(carriesMeaning), words.findLastIndex(carriesMeaning) + 1)
    .slice(0, MAX_LABEL_WORDS)
    .join(" ");
}
