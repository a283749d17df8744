import type { AgentHost } from "../../agents/claude/agent-loop.js";
import type { Conversation } from "../../agents/claude/conversation.js";
import { SUBMIT_TOOL } from "../../agents/roles/persona.js";
import { errorReply } from "../../agents/tools/tool.js";
import type { Lease } from "../../coordination-log/leases.js";
import type { Job } from "./job.js";
import type { SpendGate } from "./spend-gate.js";
import { describeOutcome, submit } from "./submit.js";
import type { Workplace } from "./workplace.js";

/** An agent can read the wiki and submit its own task. It has no other way to touch anything. */
export function hostFor({ store, draft }: Workplace, gate: SpendGate, job: Job, lease: Lease): AgentHost {
  const save = (conversation: Conversation): void => {
    // Once the lease is lost, the stored conversation is the new owner's.
    if (store.leases.renew(lease)) store.tasks.conversations.putSync(job.conversation, conversation);
  };
  return {
    async callTool(name, input) {
      if (name !== SUBMIT_TOOL) {
        const reply = await job.tools.find((tool) => tool.name === name)?.call(input);
        return { ...(reply ?? errorReply(`no tool is called ${name}`)), endsTask: false };
      }
      const outcome = submit(store, draft, job.task, lease, job.persona.model.name, input);
      const endsTask = outcome.status !== "rejected" || outcome.attemptsLeft === 0;
      return { text: describeOutcome(outcome), isError: outcome.status !== "accepted", endsTask };
    },
    reserve: (worstCaseUsd) => gate.reserve(lease.owner, job.spender, worstCaseUsd),
    recordResponse: async (call, charge, conversation) =>
      gate.succeeded(lease.owner, call, charge, () => save(conversation)),
    recordFailure: async (call, failure) => gate.failed(lease.owner, call, failure),
    saveConversation: async (conversation) => store.log.atomically(() => save(conversation)),
    renewLease: async () => store.leases.renew(lease),
  };
}
