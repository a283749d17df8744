import { z } from "zod";
import type { Searcher } from "../../search/searcher.js";
import { readAsked } from "../../wiki/asked/asked-log.js";
import { contentHash, valueHash } from "../../wiki/content-hash.js";
import { Evidence, figuresIn } from "../../wiki/evidence/facts.js";
import { uniqueBy } from "../../wiki/ordering.js";
import { plainText } from "../../wiki/page/inline.js";
import { EXTRACTIVE_AUTHOR } from "../../wiki/page/page.js";
import { withoutEnding } from "../../wiki/store/source-table.js";
import { contentTerms } from "../../wiki/text/stop-words.js";
import type { Results, ResultType } from "./result-type.js";

const questionSchema = z.object({
  question: z.string(),
  /** Each of these is part of the answer. */
  answer: z.array(z.string()),
  /** Other ways to put an answer of one part. */
  aliases: z.array(z.string()).optional(),
  /** The sources that hold it. */
  sources: z.array(z.string()),
});

/** Something that the wiki should be able to answer. */
export type WikiQuestion = z.infer<typeof questionSchema>;

export const QUESTIONS: ResultType<{ questions: WikiQuestion[]; sampled: string[] }> = {
  name: "questions",
  schema: z.object({ questions: z.array(questionSchema), sampled: z.array(z.string()) }),
  afterPurge: ({ questions, sampled }, purge) => ({
    questions: questions.filter(({ sources }) => !sources.some((source) => purge.hasSource(source))),
    sampled: sampled.filter((source) => !purge.hasSource(source)),
  }),
};

/** What a reader who has only the wiki is handed for a question. */
const LOOK = { mode: "wiki", limit: 3, maxTokens: 3000 } as const;
const HELD_BACK_ONE_IN = 3;
/** An answer of this many words may be put in others, as long as most of its own are there. */
const LONG_ANSWER = { terms: 4, share: 0.8 };

/** Those that agents and the user have posed, and those from use, which no result may hold. */
export function questionsIn(results: Results, wikiFolder: string): WikiQuestion[] {
  const posed = results.of(QUESTIONS).flatMap(({ value }) => value.questions);
  return uniqueBy([...posed, ...readAsked(wikiFolder, "posed")], questionKey);
}

export function questionKey({ question }: Pick<WikiQuestion, "question">): string {
  return valueHash(question).slice(0, 10);
}

/** No repair is made from these, so they show whether the wiki got better. The questions of one source all fall on one side. */
export function isHeldBack({ question, sources: [source = question] }: WikiQuestion): boolean {
  return Number.parseInt(contentHash(source).slice(0, 6), 16) % HELD_BACK_ONE_IN === 0;
}

/**
 * Whether the answer stands in what a search of the pages alone returns. Without a known answer, whether those cite its
 * sources; and without those, whether a written page covers it.
 */
export function isAnswered({ question, answer, aliases = [], sources }: WikiQuestion, searcher: Searcher): boolean {
  const { pages, coverage } = searcher.search(question.replace(/["“”]/g, " "), LOOK);
  if (answer.length + sources.length === 0)
    return coverage === "covered" && pages.some(({ author }) => author !== EXTRACTIVE_AUTHOR);
  if (answer.length === 0)
    return sources.every((wanted) =>
      pages.some((page) => page.sources.some((source) => source === wanted || withoutEnding(source) === wanted)),
    );
  const text = pages.map((page) => plainText(page.text.replace(/^\[\^\d+\]: .*$/gm, ""))).join("\n");
  return answer.every((part) => states(text, part)) || aliases.some((alias) => states(text, alias));
}

/** Whether `text` has a short answer, allowing for ordinary respelling. */
export function states(text: string, answer: string): boolean {
  const evidence = new Evidence([text]);
  if (evidence.bearsOut({ kind: "quotation", written: answer })) return true;
  const figures = figuresIn(answer);
  const words = contentTerms(figures.reduce((rest, { written }) => rest.replace(written, " "), answer));
  const held = contentTerms(text);
  const share = words.size === 0 ? 1 : [...words].filter((word) => held.has(word)).length / words.size;
  const isWorded = words.size >= LONG_ANSWER.terms ? share >= LONG_ANSWER.share : figures.length > 0 && share === 1;
  return isWorded && figures.every((figure) => evidence.bearsOut(figure));
}
