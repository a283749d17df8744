import { z } from "zod";
import type { Check } from "../../pipeline/tuning/checks.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { readInput } from "../read-input.js";

const text = z.union([z.string(), z.number().transform(String)]);

const sourceId = text.transform((written) => written.replaceAll("\\", "/").replace(/^\.\//, ""));
const sourceIds = z.union([z.array(sourceId), sourceId.transform((source) => [source])]).nullish();

const questionSchema = z
  .object({
    question: z.string().min(1),
    /** The sources needed to answer it, by path, with or without the extension. */
    gold: sourceIds,
    answer: text.nullish(),
    /** Other ways to put the answer. */
    aliases: z.array(text).nullish(),
  })
  .refine(({ gold, answer }) => gold?.length || answer, 'it needs "gold" sources or an "answer"');

const factSchema = z.object({ fact: z.string().regex(/[\p{L}\p{N}]/u, "it has no words"), source: sourceIds });

export type Question = z.infer<typeof questionSchema>;

export function readQuestions(file: string): Question[] {
  return readJsonLines(file, "question", '{"question": "…", "gold": ["path"]}').map(({ value, place }) =>
    parsed(questionSchema, value, place),
  );
}

/** Facts, and questions as `eval` takes them. */
export function readChecks(file: string): Check[] {
  return readJsonLines(file, "check", '{"fact": "…", "source": "path"}').map(({ value, line, place }) => {
    if (value instanceof Object && "question" in value) {
      const { question, answer, gold } = parsed(questionSchema, value, place);
      return { line, question, expected: answer || undefined, sources: gold ?? [] };
    }
    const { fact, source } = parsed(factSchema, value, place);
    return { line, question: undefined, expected: fact, sources: source ?? [] };
  });
}

/** Blank lines and unknown fields are passed over; anything else that is wrong is refused by its line. */
function readJsonLines(file: string, item: string, example: string): { value: unknown; line: number; place: string }[] {
  const records = readInput(file)
    .split("\n")
    .flatMap((written, index) => {
      const place = `${file} line ${index + 1}`;
      try {
        return written.trim() === "" ? [] : [{ value: JSON.parse(written) as unknown, line: index + 1, place }];
      } catch {
        throw new DreamwikiError(`${place} is not JSON; write each ${item} on one line, as ${example}`);
      }
    });
  if (records.length === 0) throw new DreamwikiError(`${file} holds no ${item}s`);
  return records;
}

function parsed<Value>(schema: z.ZodType<Value>, value: unknown, place: string): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new DreamwikiError([place, issue?.path.join("."), issue?.message].filter(Boolean).join(": "));
}
