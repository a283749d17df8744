import path from "node:path";
import { z } from "zod";
import { MAX_TASK_REPLY_BYTES, proposalOf, showTool } from "../agents/tools/show-tool.js";
import type { Tool } from "../agents/tools/tool.js";
import { defineTool, ListedFaults } from "../agents/tools/tool.js";
import type { Assigned } from "../pipeline/tasks/outside-agents.js";
import { submitTask, takeTask, withNewestVersion } from "../pipeline/tasks/outside-agents.js";
import { describeOutcome } from "../pipeline/tasks/submit.js";
import { type NoteTaker, noteTool } from "./notes.js";

export const taskChoiceSchema = z.strictObject({
  page: z.string().optional().describe("The task of writing this page"),
  kind: z.string().optional().describe("Only a task of this kind"),
});

export const submissionSchema = z.strictObject({
  ticket: z.string(),
  submission: z
    .union([z.string(), z.record(z.string(), z.unknown())])
    .describe("The Markdown, or the JSON that the task's schema describes"),
});

export function noTaskLeft(queued: Record<string, number>): string {
  const counts = Object.entries(queued).map(([kind, count]) => `${count} ${kind}`);
  return counts.length > 0
    ? `No such task is free. Still queued, with other agents or waiting for them: ${counts.join(", ")}.`
    : 'No task is waiting. "dreamwiki dream --agent external" publishes what has been submitted, and queues more.';
}

/** `howTo` says how, on this way in, to explore and to submit. What to hand in comes before the evidence, which may be long. */
export function describeTask(
  { ticket, kind, label, instructions, prompt, format, example, schema }: Assigned,
  howTo: string,
): string {
  const shape =
    format === "markdown"
      ? `Submit Markdown. With an invented corpus, it looks like this:\n\n${example}`
      : `Submit JSON. With an invented corpus, it looks like this:\n${example}\nIts whole schema:\n${JSON.stringify(schema)}`;
  return [
    `# Task: ${label}\nIts kind is ${kind}. Ticket ${ticket}, yours for 30 minutes.`,
    instructions,
    `## Submitting\n${howTo}\n${shape}`,
    `## This task\n${prompt}`,
  ].join("\n\n");
}

/** A page as it was last handed in. */
export function showPage(wiki: string, page: string, includesSetAside = false): Promise<string> {
  return withNewestVersion(path.resolve(wiki), (_, view) => proposalOf(page, view(), includesSetAside));
}

/** `note` and the `task` commands as tools. */
export function taskTools(wiki: string, takeNote?: NoteTaker): Tool[] {
  const next = defineTool({
    name: "task_next",
    description:
      "Take the next task in writing the wiki: its instructions, evidence and ticket. It is yours for 30 minutes.",
    isReadOnly: false,
    maxReplyBytes: MAX_TASK_REPLY_BYTES,
    schema: taskChoiceSchema,
    async answer(choice) {
      const { task, queued } = await takeTask(path.resolve(wiki), choice);
      const howTo =
        "Explore with search, grep, list, read, links and task_show, then call task_submit with the ticket and your work.";
      return task ? describeTask(task, howTo) : noTaskLeft(queued);
    },
  });
  const submit = defineTool({
    name: "task_submit",
    description:
      "Hand in a task. Code checks its citations, facts, links and size, and lists any problems for you to mend.",
    isReadOnly: false,
    maxReplyBytes: MAX_TASK_REPLY_BYTES,
    schema: submissionSchema,
    async answer({ ticket, submission }) {
      const outcome = await submitTask(path.resolve(wiki), ticket, submission);
      if (outcome.status === "accepted") return describeOutcome(outcome);
      throw new ListedFaults(describeOutcome(outcome));
    },
  });
  return [noteTool(wiki, takeNote), next, submit, showTool("task_show", (page) => showPage(wiki, page))];
}
