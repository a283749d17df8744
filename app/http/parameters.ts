import type { Context } from "hono";
import { z } from "zod";
import { DreamwikiError } from "../../wiki/errors.js";

export function parametersOf<Schema extends z.ZodObject>(context: Context, schema: Schema): z.output<Schema> {
  const [repeated] = Object.entries(context.req.queries()).find(([, values]) => new Set(values).size > 1) ?? [];
  if (repeated !== undefined) throw new DreamwikiError(`${repeated.slice(0, 40)} was given twice, and takes one value`);
  return checked(context.req.query(), schema);
}

/** The parameters of a POST, as a JSON object. No body stands for an empty one. */
export async function bodyOf<Schema extends z.ZodObject>(context: Context, schema: Schema): Promise<z.output<Schema>> {
  const text = await context.req.text();
  try {
    return checked(JSON.parse(text || "{}"), schema);
  } catch (error) {
    throw error instanceof SyntaxError ? new DreamwikiError(`the body is not JSON: ${error.message}`) : error;
  }
}

function checked<Schema extends z.ZodObject>(given: unknown, schema: Schema): z.output<Schema> {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => [...path, message].join(": "));
  throw new DreamwikiError(`${problems.join("; ")} (the parameters are ${Object.keys(schema.shape).join(", ")})`);
}

export function wholeNumber(least: number, most?: number): z.ZodType<number, string> {
  const error = `expected a whole number ${most === undefined ? `of ${least} or more` : `from ${least} to ${most}`}`;
  const isInRange = (number: number): boolean => number >= least && number <= (most ?? Number.MAX_SAFE_INTEGER);
  return z.string().regex(/^\d+$/, error).transform(Number).refine(isInRange, error);
}
