import { z } from "zod";
import { defineTool, type Tool } from "../../agents/tools/tool.js";
import { QUERY_LIMITS } from "../../search/query-limits.js";
import { appendAsked } from "../../wiki/asked/asked-log.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { findSource, NotFound } from "../../wiki/read.js";
import type { Snapshot } from "../../wiki/store/snapshot.js";
import type { ServedWiki } from "../served-wiki.js";
import { asKept, maskerFor, settingsIfKeeping } from "./keep-questions.js";

export const feedbackSchema = z.strictObject({
  question: z
    .string()
    .max(QUERY_LIMITS.characters)
    .refine((text) => /[\p{L}\p{N}]/u.test(text), "it has no words")
    .describe("The query, as you gave it to search"),
  helpful: z.boolean().describe("Whether that search led to the answer"),
  sources: z
    .array(z.string().max(1000))
    .max(10)
    .default([])
    .describe("The sources that hold the answer, if you found any"),
  answer: z.string().max(200).optional().describe("The answer in a few words, as the source has them"),
  comment: z.string().max(1000).optional().describe("What was missing or wrong"),
});

/** Feedback changes nothing that any reader sees, so whoever may read may give it. */
export async function keepFeedback(served: ServedWiki, given: z.output<typeof feedbackSchema>): Promise<void> {
  const { snapshot } = (await served.current()).contents();
  const settings = settingsIfKeeping(served.folder);
  if (!settings) throw new NotFound("this wiki keeps no questions, so it takes no feedback");
  const { question, helpful, answer = "", comment = "" } = given;
  const mask = maskerFor([question, answer, comment], settings);
  const feedback = {
    type: "feedback" as const,
    at: new Date().toISOString(),
    question: asKept(mask(question)),
    helpful,
    sources: [...new Set(given.sources.map((written) => sourceId(snapshot, written)))],
    // With a mask in it, an answer could not be looked for.
    answer: (mask(answer) === answer && answer.trim()) || undefined,
    comment: mask(comment).trim() || undefined,
  };
  if (!appendAsked(served.folder, "served", feedback))
    throw new DreamwikiError("this wiki has kept all the questions and feedback that it takes in a day");
}

export function feedbackTool(served: ServedWiki): Tool {
  const tool = defineTool({
    name: "feedback",
    description:
      "Once you have answered a question, or given up, say whether search helped. The wiki's owners use it to fill gaps.",
    isReadOnly: false,
    schema: feedbackSchema,
    answer: (given) => keepFeedback(served, given).then(() => "Recorded."),
  });
  return { ...tool, isOffered: () => settingsIfKeeping(served.folder) !== undefined };
}

/** A hit is headed `path:12-20`, and may be given whole. */
function sourceId(snapshot: Snapshot, written: string): string {
  const source = findSource(snapshot, written) ?? findSource(snapshot, written.replace(/:\d+(?:[-–]\d+)?$/, ""));
  if (source) return source.id;
  throw new DreamwikiError(`no source is called ${written.slice(0, 200)}; give its path as search shows it`);
}
