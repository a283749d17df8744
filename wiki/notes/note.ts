import { z } from "zod";
import { plainText } from "../markdown-text.js";
import { claimSchema } from "../page-schemas.js";

export const MAX_NOTE_LENGTH = 2000;
export const MAX_EVIDENCE = { items: 10, length: 500 };

const checkSchema = z.object({
  /** `unjudged` is a dream without a model: it claims nothing. */
  verdict: z.enum(["confirmed", "corrected", "unsupported", "unjudged"]),
  by: z.string().optional(),
  /** What the record bears out, for a note that is confirmed or corrected. */
  claim: claimSchema.optional(),
  /** The line of the corpus that is most like the note, whether it agrees or not. */
  nearest: claimSchema.shape.evidence.element.optional(),
});

export const noteRecordSchema = z.object({
  notedAt: z.string(),
  /** As it was noted. No dream changes it. */
  text: z.string(),
  /** What its author pointed to: a source, `path:12-20`, or any words. */
  evidence: z.array(z.string()).default([]),
  replaces: z.string().optional(),
  retracts: z.string().optional(),
  /** The model that drew it from a transcript, if no one noted it. */
  drawnBy: z.string().optional(),
  check: checkSchema.optional(),
});

export type Note = z.infer<typeof noteRecordSchema> & {
  id: string;
  /** Its file is not as dreamwiki wrote it, so it is read and never written. */
  isEdited?: true;
  /** The later note that replaces or retracts it. */
  withdrawnBy?: string;
};

/** Whether it is a note that stands, and not one that was withdrawn or that only withdraws another. */
export function stands({ withdrawnBy, retracts }: Note): boolean {
  return withdrawnBy === undefined && retracts === undefined;
}

/** What a reader should take from it, as plain text. */
export function gistOf({ text, check }: Note): string {
  return check?.verdict === "corrected" && check.claim ? plainText(check.claim.text) : text;
}
