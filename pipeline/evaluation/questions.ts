import { z } from "zod";
import { assertAffordablePhrases, QueryTooCostly } from "../../search/query-limits.js";
import { parseQuery } from "../../search/retrieve/query.js";
import { DreamwikiError } from "../../wiki/errors.js";
import type { Check } from "../tuning/checks.js";
import { readRecords, type WrittenRecord } from "./records.js";

const text = z.union([z.string().trim(), z.number().transform(String)], "it must be text");
const texts = z
  .union([z.array(text), text.transform((one) => [one])], "it must be text, or a list of texts")
  .transform((all) => all.filter(Boolean));
const sourceIds = texts.transform((all) => all.map((id) => id.replaceAll("\\", "/").replace(/^\.\//, ""))).nullish();

const questionSchema = z
  .object({
    question: z.string("it must be text").trim().min(1, "it is empty"),
    /** The sources needed to answer it, by path, with or without the extension. */
    gold: sourceIds,
    answer: text.nullish(),
    /** Other ways to put the answer. */
    aliases: texts.nullish(),
    /** The verdict that its search should have. */
    coverage: z
      .string()
      .trim()
      .toLowerCase()
      .pipe(z.enum(["covered", "partly", "not covered"]))
      .nullish(),
    /** It marks a question that `asked` wrote, which must stay out of git. The names of fields are read in lower case. */
    lastasked: text.nullish(),
  })
  .refine(
    ({ gold, answer, coverage, lastasked }) => gold?.length || answer || coverage || lastasked,
    'it needs "gold" sources or an "answer", or the "coverage" that it should get',
  );

const factSchema = z.object({ fact: z.string().regex(/[\p{L}\p{N}]/u, "it has no words"), source: sourceIds });

/** With its line in the user's file. */
export type Question = z.infer<typeof questionSchema> & { line: number };

/** Blank lines and unknown fields are passed over; anything else that is wrong is refused by its line. */
export function readQuestions(file: string): Question[] {
  const records = readRecords(file, '{"question": "…", "gold": ["path"]}');
  if (records.length === 0) throw new DreamwikiError(`${file} holds no questions`);
  return records.map((record) => questionIn(file, record));
}

/** Facts, and questions as `eval` takes them. */
export function readChecks(file: string): Check[] {
  const records = readRecords(file, '{"fact": "…", "source": "path"}');
  if (records.length === 0) throw new DreamwikiError(`${file} holds no checks`);
  return records.map((record) => {
    const { fields, line } = record;
    if (fields instanceof Object && "question" in fields) {
      const { question, answer, gold } = questionIn(file, record);
      if (!answer && !gold?.length)
        throw new DreamwikiError(`${file} line ${line}: it needs "gold" sources or an "answer"`);
      return { line, question, expected: answer || undefined, sources: gold ?? [] };
    }
    const { fact, source } = parsed(factSchema, file, record);
    return { line, question: undefined, expected: fact, sources: source ?? [] };
  });
}

/** Why no wiki would search for a question, if so. */
export function whyTooCostly(question: string): string | undefined {
  try {
    assertAffordablePhrases(parseQuery(question).required, () => 0);
    return undefined;
  } catch (error) {
    if (error instanceof QueryTooCostly) return error.message;
    throw error;
  }
}

function questionIn(file: string, record: WrittenRecord): Question {
  const question = { ...parsed(questionSchema, file, record), line: record.line };
  const reason = whyTooCostly(question.question);
  if (reason) throw new DreamwikiError(`${file} line ${record.line}: ${reason}`);
  return question;
}

function parsed<Value>(schema: z.ZodType<Value>, file: string, { fields, line }: WrittenRecord): Value {
  const result = schema.safeParse(fields);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new DreamwikiError([`${file} line ${line}`, issue?.path.join("."), issue?.message].filter(Boolean).join(": "));
}
