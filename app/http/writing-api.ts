import { type Context, Hono } from "hono";
import type { z } from "zod";
import { submitTask, takeTask } from "../../pipeline/tasks/outside-agents.js";
import { noteSchema, remoteNote } from "../notes.js";
import { submissionSchema, taskChoiceSchema } from "../task-tools.js";
import { assertMayWrite } from "./guards.js";
import type { HostedWiki, WikiEnv } from "./hosted-wiki.js";
import { bodyOf } from "./parameters.js";

/** The status for each outcome of a submission. */
const STATUSES = { accepted: 200, rejected: 422, "lease-lost": 409 } as const;

/** `note`, `task next` and `task submit`, for the holders of a writing token. */
export function writingRoutes({ name, served: { folder } }: HostedWiki): Hono<WikiEnv> {
  const api = new Hono<WikiEnv>();
  const writersBody = <Schema extends z.ZodObject>(
    context: Context<WikiEnv>,
    schema: Schema,
  ): Promise<z.output<Schema>> => {
    assertMayWrite(context.env.caller, name);
    return bodyOf(context, schema);
  };

  api.post("/notes", async (context) => {
    const { id } = await remoteNote({ wiki: folder, ...(await writersBody(context, noteSchema)) });
    return context.json({ id }, 201);
  });

  api.post("/tasks/next", async (context) => {
    const { task = null, queued } = await takeTask(folder, await writersBody(context, taskChoiceSchema));
    return context.json({ task, queued });
  });

  api.post("/tasks/submit", async (context) => {
    const { ticket, submission } = await writersBody(context, submissionSchema);
    const outcome = await submitTask(folder, ticket, submission);
    return context.json(outcome, STATUSES[outcome.status]);
  });

  return api;
}
