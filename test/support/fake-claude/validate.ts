import type { MessageCreateParams, MessageParam } from "@anthropic-ai/sdk/resources/messages";
import { demand, Rejection } from "./errors.js";
import type { Model } from "./models.js";
import { blocksOf, type Prefix, prefixesOf, signatureOf } from "./prompt.js";
import { checkShape } from "./shape.js";
import { checkStrictSchemas } from "./strict-schemas.js";

export interface Call {
  request: MessageCreateParams;
  model: Model;
  prefixes: Prefix[];
  viaBatch: boolean;
}

/** Throws a `Rejection` where the API would answer 4xx. */
export function validate(request: unknown, models: Map<string, Model>, viaBatch: boolean): Call {
  checkShape(request);
  const model = models.get(request.model);
  if (!model) throw new Rejection(`model: ${request.model}`, 404, "not_found_error");
  demand(request.max_tokens <= model.maxOutput, `max_tokens: ${request.model} allows at most ${model.maxOutput}`);
  demand(model.takesEffort || !request.output_config?.effort, `${request.model} does not support effort`);
  if (viaBatch) {
    demand(!request.stream, "stream: not supported in a batch");
    demand(!request.speed, "speed: not supported in a batch");
    demand(request.max_tokens > 0, "max_tokens: must be positive in a batch");
  }

  const names = (request.tools ?? []).map((tool) => ("name" in tool ? tool.name : ""));
  demand(new Set(names).size === names.length, "tools: names must be unique");
  checkStrictSchemas(request);
  checkToolResults(request.messages);

  const prefixes = prefixesOf(request);
  checkSignatures(request.messages, prefixes);
  const ttls = prefixes.flatMap(({ breakpoints }) => breakpoints);
  demand(ttls.length <= 4, `A maximum of 4 blocks with cache_control may be provided. Found ${ttls.length}.`);
  demand(!ttls.join().includes("5m,1h"), "cache_control: a 1h breakpoint must not follow a 5m one");
  return { request, model, prefixes, viaBatch };
}

function checkToolResults(messages: MessageParam[]) {
  let open = new Set<string>();
  const demandAnswered = (index: number) =>
    demand(open.size === 0, `messages.${index}: tool_use without a tool_result immediately after: ${[...open]}`);

  for (const [index, { content }] of messages.entries()) {
    const blocks = blocksOf(content);
    for (const [position, block] of blocks.entries()) {
      if (block.type !== "tool_result") continue;
      const where = `messages.${index}.content.${position}`;
      demand(position === 0 || blocks[position - 1]?.type === "tool_result", `${where}: tool_result must come first`);
      demand(open.delete(block.tool_use_id), `${where}: unknown or repeated tool_use_id ${block.tool_use_id}`);
      demand(!block.is_error || block.content?.length, `${where}: content cannot be empty if is_error is true`);
    }
    demandAnswered(index - 1);
    open = new Set(blocks.flatMap((block) => (block.type === "tool_use" ? [block.id] : [])));
  }
  demandAnswered(messages.length - 1);
}

function checkSignatures(messages: MessageParam[], prefixes: Prefix[]) {
  for (const [index, { role, content }] of messages.entries()) {
    if (role !== "assistant") continue;
    const blocks = blocksOf(content);
    const signature = blocks[0]?.type === "thinking" ? blocks[0].signature : undefined;
    const before = prefixes.findLast(({ message }) => message < index);
    if (signature === signatureOf(before, blocks, true)) continue;

    demand(index < messages.length - 1, "Assistant prefill is not supported: end with a user message");
    // The API may silently lose the reasoning instead, which no test would notice.
    demand(signature !== undefined, `messages.${index}: the turn's thinking block was dropped`);
    demand(
      signature === signatureOf(before, blocks, false),
      `messages.${index}: invalid thinking signature: this turn, an earlier one, system or tools changed`,
    );
  }
}
