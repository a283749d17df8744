import type { MessageCreateParams } from "@anthropic-ai/sdk/resources/messages";
import { z } from "zod";
import { demand, demandShape } from "./errors.js";

const prose = z.string().regex(/\S/, "text content must not be empty or only whitespace");
const identifier = z.string().regex(/^[\w-]{1,128}$/);
const object = z.record(z.string(), z.unknown());
const cache_control = z.strictObject({ type: z.literal("ephemeral"), ttl: z.enum(["5m", "1h"]).optional() }).nullish();

/** A plain union would hide which block is wrong behind "Invalid input". */
function stringOrBlocks(string: z.ZodType, blocks: z.ZodType) {
  return z.unknown().superRefine((value, context) => {
    const issues = (typeof value === "string" ? string : blocks).safeParse(value).error?.issues ?? [];
    for (const { path, message } of issues) context.addIssue({ code: "custom", path, message });
  });
}

const text = z.strictObject({ type: z.literal("text"), text: prose, citations: z.null().optional(), cache_control });
const media = z.looseObject({ type: z.enum(["image", "document", "search_result"]), cache_control });
const thinking = z.strictObject({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() });
const toolUse = z.strictObject({
  type: z.literal("tool_use"),
  id: identifier,
  name: z.string(),
  input: object,
  caller: object.optional(),
  cache_control,
});
const toolResult = z.strictObject({
  type: z.literal("tool_result"),
  tool_use_id: identifier,
  content: stringOrBlocks(z.string(), z.array(z.discriminatedUnion("type", [text, media]))).optional(),
  is_error: z.boolean().optional(),
  cache_control,
});

function message<Role extends string>(role: Role, block: z.ZodType) {
  const content = stringOrBlocks(prose, z.array(block).min(1, "content must not be empty"));
  return z.strictObject({ role: z.literal(role), content });
}

const tool = z.strictObject({
  type: z.literal("custom").nullish(),
  name: identifier,
  description: z.string().optional(),
  input_schema: z.looseObject({ type: z.literal("object") }),
  input_examples: z.array(object).optional(),
  eager_input_streaming: z.boolean().nullish(),
  strict: z.boolean().optional(),
  cache_control,
});

// Sampling parameters and `budget_tokens` fail as unknown keys.
const request = z.strictObject({
  model: z.string(),
  max_tokens: z.int().min(0),
  messages: z
    .array(
      z.discriminatedUnion("role", [
        message("user", z.discriminatedUnion("type", [text, media, toolResult])),
        message("assistant", z.discriminatedUnion("type", [text, thinking, toolUse])),
        message("system", text),
      ]),
    )
    .min(1),
  system: stringOrBlocks(z.string(), z.array(text)).optional(),
  tools: z.array(tool).optional(),
  tool_choice: z.looseObject({ type: z.enum(["auto", "none"], "forced tool use is not supported") }).optional(),
  thinking: z.strictObject({ type: z.enum(["adaptive", "between_tools"]), display: z.string().nullish() }).optional(),
  output_config: z
    .strictObject({
      effort: z.enum(["low", "medium", "high", "xhigh", "max"]).nullish(),
      format: z.strictObject({ type: z.literal("json_schema"), schema: object }).nullish(),
    })
    .optional(),
  cache_control,
  container: z.unknown().optional(),
  diagnostics: object.nullish(),
  inference_geo: z.string().nullish(),
  metadata: z.strictObject({ user_id: z.string().nullish() }).optional(),
  service_tier: z.enum(["auto", "standard_only"]).optional(),
  // Fast mode has prices of its own, which the fake does not know.
  speed: z.literal("standard").nullish(),
  stop_sequences: z.array(prose).optional(),
  stream: z.boolean().optional(),
});

function isWellFormed(value: unknown): boolean {
  if (typeof value === "string") return value.isWellFormed();
  return !value || typeof value !== "object" || Object.entries(value).flat().every(isWellFormed);
}

/** The rules that concern one field at a time. */
export function checkShape(body: unknown): asserts body is MessageCreateParams {
  demand(isWellFormed(body), "The request body is not valid JSON: lone surrogate in string");
  demandShape(request, body);
}
