import type { Brief, Draft, Host } from "../agents/tasks.js";
import type { PageEvent } from "../coordination-log/events.js";
import type { Lease } from "../coordination-log/leases.js";
import { valueHash } from "../wiki/content-hash.js";
import { DreamwikiError } from "../wiki/errors.js";
import type { MentionLinker } from "../wiki/link-mentions.js";
import { claimsOf, entriesOf, mapEntries, type Page, type StoredPage } from "../wiki/page.js";
import { takeLease, toStoredPage } from "./page-editor.js";
import { dispatch, type Run } from "./run.js";
import { fitToSize } from "./size-budget.js";

/** Gives each brief to one worker, under the lease of its page, and commits what passes the checks. */
export async function writePages(
  run: Run,
  briefs: Brief[],
  linker: MentionLinker,
  onWritten?: () => void,
): Promise<void> {
  await dispatch(run, briefs, async (brief, worker) => {
    const lease = takeLease(run, brief.name, worker);
    try {
      const draft = await run.executor.run({ kind: "write", input: brief }, hostFor(run, lease));
      commitPage(run, lease, brief, draft && acceptDraft(run, brief, draft, linker));
      onWritten?.();
    } finally {
      run.store.leases.release(lease);
    }
  });
}

function hostFor({ store, draft }: Run, lease: Lease): Host {
  return {
    async read(source) {
      const hash = draft.sourceHash(source);
      return hash === undefined ? undefined : store.documents.document(hash);
    },
    renewLease: async () => store.leases.renew(lease),
    async suggest(page, claim) {
      const event = { type: "suggestion-made", page, suggestion: valueHash(claim) } as const;
      store.log.append(lease.owner, event, () => store.pages.addSuggestion(page, claim));
    },
  };
}

interface Accepted {
  page: StoredPage;
  /** How many claims failed their evidence, and how many cuts the size limit took. */
  rejected: number;
  trimmed: number;
}

/** Agents propose and code decides: the name, the place, the links, the size, and which claims stand. */
function acceptDraft(
  { draft: snapshot }: Run,
  brief: Brief,
  draft: Draft,
  linker: MentionLinker,
): Accepted | undefined {
  const { name, type, title, language, parent } = brief;
  const proposed: Page = { ...draft, name, type, title, language, parent };
  const checker = snapshot.citationChecker();
  const checked = mapEntries(proposed, (entry) =>
    entry.kind !== "claim" || checker.supports(entry) ? entry : undefined,
  );
  const { page, cuts } = fitToSize(linker.link(checked), brief.maxBytes);
  if (type === "topic" && claimsOf(page).length === 0) return undefined;
  return { page: toStoredPage(page), rejected: entriesOf(proposed).length - entriesOf(checked).length, trimmed: cuts };
}

function commitPage({ store, draft }: Run, lease: Lease, brief: Brief, accepted: Accepted | undefined): void {
  const { name, identity } = brief;
  const hash = accepted ? valueHash(accepted.page) : null;
  const event: PageEvent =
    accepted && hash
      ? { type: "page-written", page: name, hash, trimmed: accepted.trimmed, rejected: accepted.rejected }
      : { type: "page-declined", page: name };
  const isCommitted = store.leases.commit(lease, event, () => {
    if (accepted) store.pages.put(accepted.page, draft.version);
    else store.pages.hashes.set(name, draft.version, undefined);
    const isWanted = brief.type === "topic" && brief.isWanted;
    const assignment = { identity, brief: valueHash(brief), draft: hash, cuts: accepted?.trimmed ?? 0 };
    store.pages.assignments.set(name, draft.version, { ...assignment, wantedAs: isWanted ? brief.title : null });
  });
  if (!isCommitted) throw new DreamwikiError(`the page ${name} went to another owner while it was being written`);
}
