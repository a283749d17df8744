import { z } from "zod";
import { singleLine } from "../../search/describe-result.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { asIntended } from "./loose-arguments.js";
import { clipped, MAX_REPLY_BYTES } from "./reply.js";

const MAX_ERROR_BYTES = 2000;

export interface ToolReply {
  text: string;
  isError: boolean;
}

/** The JSON Schema of a tool's arguments. */
export interface InputSchema {
  type: "object";
  [keyword: string]: unknown;
}

/** A tool as every kind of client sees it: MCP, the library and our own agents. */
export interface Tool {
  name: string;
  description: string;
  isReadOnly: boolean;
  inputSchema: InputSchema;
  maxReplyBytes: number;
  /** For a tool that a setting turns on. It is asked for each connection. */
  isOffered?(): boolean;
  /** Takes whatever the model sent. What the model can put right is an error reply; only a bug rejects. */
  call(input: unknown): Promise<ToolReply>;
}

interface ToolDefinition<Schema extends z.ZodObject> extends Pick<Tool, "name" | "description" | "isReadOnly"> {
  schema: Schema;
  /** For a reply that is of no use in parts. */
  maxReplyBytes?: number;
  answer(input: z.output<Schema>): Promise<string>;
}

export function defineTool<Schema extends z.ZodObject>({
  schema,
  answer,
  maxReplyBytes = MAX_REPLY_BYTES,
  ...about
}: ToolDefinition<Schema>): Tool {
  const inputSchema = jsonSchemaOf(schema);
  return {
    ...about,
    inputSchema,
    maxReplyBytes,
    async call(input) {
      const parsed = schema.safeParse(asIntended(input, inputSchema.properties));
      if (!parsed.success) return errorReply(describeBadArguments(about.name, schema, parsed.error));
      try {
        // Each tool cuts its own reply where it can be continued. This keeps the bound when even a name is too long.
        return { text: clipped(await answer(parsed.data), maxReplyBytes), isError: false };
      } catch (error) {
        if (error instanceof ListedFaults) return { text: clipped(error.message, maxReplyBytes), isError: true };
        if (error instanceof DreamwikiError) return errorReply(error.message);
        throw error;
      }
    },
  };
}

/** An error of many lines, each of which its caller needs. */
export class ListedFaults extends DreamwikiError {}

/** A message may repeat an argument or a name from the corpus, so it is kept to one short line. */
export function errorReply(message: string): ToolReply {
  return { text: `Error: ${clipped(singleLine(message), MAX_ERROR_BYTES)}`, isError: true };
}

function describeBadArguments(tool: string, schema: z.ZodObject, { issues }: z.ZodError): string {
  const problems = issues.map(({ path, message }) => [...path, message].join(": "));
  return `bad arguments (${tool} takes ${Object.keys(schema.shape).join(", ")}). ${problems.join("; ")}`;
}

/** Without what tells a model nothing, since every request pays for the schema. */
export function jsonSchemaOf(schema: z.ZodObject): InputSchema {
  const { $schema: _dialect, ...keywords } = z.toJSONSchema(schema, {
    io: "input",
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return { ...keywords, type: "object" };
}
