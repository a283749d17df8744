import { createRequire } from "node:module";
import type { z as Zod } from "zod";
import { citationSchema, claimSchema } from "../claim-schema.js";
import type { NoteRecord } from "./note.js";

let schema: Zod.ZodType<NoteRecord> | undefined;

/** A record's own fields, in a fixed order. Throws if `value` is none. */
export function noteRecordOf(value: unknown): NoteRecord {
  // zod takes longer to load than a search takes to run, and many wikis have no notes.
  schema ??= recordSchema(createRequire(import.meta.url)("zod").z);
  return schema.parse(value);
}

function recordSchema(z: typeof Zod): Zod.ZodType<NoteRecord> {
  const optional = z.string().optional();
  const check = z.object({
    verdict: z.enum(["confirmed", "corrected", "unsupported", "unjudged"]),
    by: optional,
    claim: claimSchema(z).optional(),
    nearest: citationSchema(z).optional(),
  });
  return z.object({
    notedAt: z.string(),
    text: z.string(),
    evidence: z.array(z.string()).default([]),
    replaces: optional,
    retracts: optional,
    drawnBy: optional,
    check: check.optional(),
  });
}
