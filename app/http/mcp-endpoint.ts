import { createMcpHandler } from "@modelcontextprotocol/server";
import type { Context } from "hono";
import { z } from "zod";
import { readingTools } from "../../agents/tools/reading-tools.js";
import { feedbackTool } from "../asked/feedback.js";
import { keepingQuestions } from "../asked/keep-questions.js";
import { mcpServerFactory } from "../mcp/server.js";
import { remoteNote } from "../notes.js";
import type { RequestRecord } from "../operations/request-log.js";
import { taskTools } from "../task-tools.js";
import { assertMayWrite } from "./guards.js";
import type { HostedWiki, WikiEnv } from "./hosted-wiki.js";

const toolCall = z.object({ method: z.literal("tools/call"), params: z.object({ name: z.string() }) });

export interface McpEndpoint {
  answer(context: Context<WikiEnv>): Promise<Response>;
  close(): Promise<void>;
}

/** MCP for one wiki. A caller who may only read is served by a server that has no writing tool. */
export function mcpEndpoint({ name, served }: HostedWiki): McpEndpoint {
  const writingTools = taskTools(served.folder, remoteNote);
  const [reader, feedback] = [keepingQuestions(served), feedbackTool(served)];
  const known = [...readingTools(reader), feedback, ...writingTools];
  const records = new WeakMap<Request, RequestRecord>();
  const recordFailure = (error: unknown, request: Request | undefined): void => {
    const record = request && records.get(request);
    if (record) record.failure = error;
  };
  const forReaders = createMcpHandler(mcpServerFactory(reader, [feedback], recordFailure));
  const forWriters = createMcpHandler(mcpServerFactory(reader, [feedback, ...writingTools], recordFailure));
  return {
    async answer({ req, env: { caller, record } }) {
      // What is not JSON is left for the handler to refuse, in the protocol's own terms.
      const parsedBody: unknown = await req.raw
        .clone()
        .json()
        .catch(() => undefined);
      const names = [parsedBody].flat().map((message) => toolCall.safeParse(message).data?.params.name);
      const called = known.filter((tool) => names.includes(tool.name));
      records.set(req.raw, record);
      record.tool = called[0]?.name;
      if (called.some((tool) => writingTools.includes(tool))) assertMayWrite(caller, name);
      return (caller.mayWrite(name) ? forWriters : forReaders).fetch(req.raw, { parsedBody });
    },
    async close() {
      await Promise.all([forReaders.close(), forWriters.close()]);
    },
  };
}
