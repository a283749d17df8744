import { quotedLines } from "../../search/describe-result.js";
import { counted } from "../../wiki/page/phrasebook.js";
import { PLAN_CHANGES } from "../results/plan-changes.js";
import type { WikiQuestion } from "../results/questions.js";
import { isAnswered, isHeldBack, questionKey, questionsIn } from "../results/questions.js";
import type { WikiView } from "../wiki-view.js";
import { acceptPlan, PLAN_LIMITS, PLAN_SUBMISSION, planSoFar } from "./parts/plan-submission.js";
import { ownersPurpose, paragraphs } from "./parts/prompt-parts.js";
import { defineTask, taskId } from "./task-kind.js";

const MAX_FAILURES = 30;

/** Turns the questions that the wiki failed into new pages, rows and corrections. */
export const mendTask = defineTask({
  name: "mend",
  role: "planner",
  schema: PLAN_SUBMISSION,
  results: [PLAN_CHANGES],
  effort: { turns: 5, outputTokens: 2500 },
  waitsFor: ["plan", "questions", "rows", "write"],
  duty: `The wiki was tried on questions, with its pages alone, and failed those below. You change its plan so that it answers questions of their kind. It is scored on other questions, so a page that only holds these answers gains nothing: work out what kind of fact is missing, and have all the facts of that kind gathered.

- If a page should have had it, ask under "revise" for what it must gain or correct, and say where the facts are. If it is there and a search did not find it, ask for headings in the words of the question.
- If no page is meant for it, add one, with a brief and its sources. To give a table more rows or columns, add it again under its title; its cells are kept.
- Leave a question alone if no reader would ask it, if the sources do not answer it, or if one search of the sources answers it as well.

${PLAN_LIMITS}`,
  example:
    '{"revise": [{"page": "harbour-problems", "why": "Add who was assigned to each problem; it is in chat/support-*."}], "add": [{"title": "Harbour: releases", "brief": "…", "sources": ["changes/"]}]}',

  open(wiki) {
    // A search finds only what is published.
    const keys = wiki.hasUnpublishedPages ? [] : failuresToMend(wiki).slice(0, MAX_FAILURES).map(questionKey);
    return keys.length > 0
      ? [{ id: taskId("mend", keys), label: `mend ${counted(keys.length, "failed question")}`, input: keys }]
      : [];
  },

  prompt(keys: string[], wiki) {
    const failures = questionsIn(wiki.results, wiki.folder).filter((question) => keys.includes(questionKey(question)));
    const describe = ({ question, answer, sources }: WikiQuestion): string =>
      quotedLines(
        [
          `Question: ${question}`,
          answer.length > 0 && `Answer: ${answer.join("; ")}`,
          sources.length > 0 && `In: ${sources.join(", ")}`,
        ]
          .filter(Boolean)
          .join("\n"),
      );
    return paragraphs(
      "The wiki failed these questions.",
      ...failures.map(describe),
      ownersPurpose(wiki),
      planSoFar(wiki),
    );
  },

  accept: (submission, questions, wiki) => acceptPlan(submission, wiki, { questions }),
});

/** Each failure is mended once, and none that is held back is ever shown. */
export function failuresToMend(wiki: WikiView): WikiQuestion[] {
  const mended = new Set(wiki.results.of(PLAN_CHANGES).flatMap(({ value }) => value.questions ?? []));
  return questionsIn(wiki.results, wiki.folder).filter(
    (question) => !isHeldBack(question) && !mended.has(questionKey(question)) && !isAnswered(question, wiki.searcher),
  );
}
