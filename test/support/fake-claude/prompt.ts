import { createHash } from "node:crypto";
import type { ContentBlockParam, MessageCreateParams } from "@anthropic-ai/sdk/resources/messages";

type Ttl = "5m" | "1h";
type Fields = Record<string, unknown>;

/** The prompt up to and including one block. */
export interface Prefix {
  hash: string;
  bytes: number;
  /** The index of the block's message; -1 in tools and system. */
  message: number;
  breakpoints: Ttl[];
}

export function blocksOf(content: string | ContentBlockParam[] | undefined): ContentBlockParam[] {
  if (!content) return [];
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

/** Ignores key order. */
export function hashOf(...values: unknown[]) {
  const json = JSON.stringify(values, (_key, value: unknown) =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
  return createHash("sha256").update(json).digest("base64");
}

/** What the model sees of a block: neither cache marks nor the optional fields that a reply fills in. */
export function substance(block: object): Fields {
  const { cache_control: _mark, caller: _caller, ...fields } = block as Fields;
  if (fields.type === "tool_result") fields.content = innerBlocks(block).map(substance);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
}

function innerBlocks(block: object) {
  const { type, content } = block as { type?: string; content?: string | ContentBlockParam[] };
  return type === "tool_result" ? blocksOf(content) : [];
}

function breakpointsOf(block: object): Ttl[] {
  const mark = (block as Pick<MessageCreateParams, "cache_control">).cache_control;
  return [...innerBlocks(block).flatMap(breakpointsOf), ...(mark ? [mark.ttl ?? "5m"] : [])];
}

/** Never more than the block took on the wire, so that the request's size bounds its tokens. */
export function bytesOf(block: object): number {
  const { type, text, tool_use_id, signature: _signature, ...rest } = substance(block);
  const size = (value: unknown) => Buffer.byteLength(JSON.stringify(value));
  if (type === "tool_result") return innerBlocks(block).reduce((sum, inner) => sum + bytesOf(inner), size(tool_use_id));
  return size(type === "text" ? text : rest);
}

/** One prefix for each block, in the order that the cache reads them: tools, system, messages. */
export function prefixesOf(request: MessageCreateParams) {
  const prefixes: Prefix[] = [];
  const add = (block: object, message: number, role: string) => {
    const { hash, bytes } = prefixes.at(-1) ?? { hash: "", bytes: 0 };
    prefixes.push({
      hash: hashOf(hash, message, role, substance(block)),
      bytes: bytes + bytesOf(block),
      message,
      breakpoints: breakpointsOf(block),
    });
  };
  for (const tool of request.tools ?? []) add(tool, -1, "tool");
  for (const block of blocksOf(request.system)) add(block, -1, "system");
  for (const [index, { role, content }] of request.messages.entries()) {
    for (const block of blocksOf(content)) add(block, index, role);
  }

  const automatic = request.cache_control && (request.cache_control.ttl ?? "5m");
  const last = prefixes.at(-1);
  if (automatic && last && !last.breakpoints.includes(automatic)) last.breakpoints.push(automatic);
  return prefixes;
}

/**
 * Binds a turn to its own blocks and to everything before it. It needs no memory, so a conversation
 * can resume against another fake. Only a `paused` turn may end a request.
 */
export function signatureOf(before: Prefix | undefined, content: object[], paused: boolean) {
  const unsigned = content.map((block) => ({ ...substance(block), signature: undefined }));
  return hashOf(before?.hash, unsigned, paused);
}
