import { z } from "zod";
import { DreamwikiError } from "../../wiki/errors.js";
import { readInput } from "../read-input.js";

const text = z.union([z.string(), z.number().transform(String)]);

const sourceId = text.transform((written) => written.replaceAll("\\", "/").replace(/^\.\//, ""));

const questionSchema = z
  .object({
    question: z.string().min(1),
    /** The sources needed to answer it, by path, with or without the extension. */
    gold: z.union([z.array(sourceId), sourceId.transform((source) => [source])]).nullish(),
    answer: text.nullish(),
    /** Other ways to put the answer. */
    aliases: z.array(text).nullish(),
  })
  .refine(({ gold, answer }) => gold?.length || answer, 'it needs "gold" sources or an "answer"');

export type Question = z.infer<typeof questionSchema>;

/** Reads JSON Lines. Blank lines and unknown fields are passed over; anything else that is wrong is refused by its line. */
export function readQuestions(file: string): Question[] {
  const lines = readInput(file).split("\n");
  const questions = lines.flatMap((line, index) =>
    line.trim() === "" ? [] : [parseQuestion(line, `${file} line ${index + 1}`)],
  );
  if (questions.length === 0) throw new DreamwikiError(`${file} holds no questions`);
  return questions;
}

function parseQuestion(line: string, place: string): Question {
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch {
    throw new DreamwikiError(
      `${place} is not JSON; write each question on one line, as {"question": "…", "gold": ["path"]}`,
    );
  }
  const { data, error } = questionSchema.safeParse(value);
  if (data) return data;
  const [issue] = error.issues;
  throw new DreamwikiError([place, issue?.path.join("."), issue?.message].filter(Boolean).join(": "));
}
