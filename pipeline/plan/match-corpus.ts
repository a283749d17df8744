import { findingsIn, matchersFor, sourcesNaming } from "../../agents/extractive/match/find-matches.js";
import type { AskedSubject } from "../../agents/extractive/match/subjects.js";
import type { Survey } from "../../agents/extractive/plan/plan-subjects.js";
import type { Storage } from "../../search/index/indexes.js";
import type { PassageIndex } from "../../search/index/passage-index.js";
import { valueHash } from "../../wiki/content-hash.js";
import { compareText } from "../../wiki/ordering.js";
import type { LearntMatchers, Matcher } from "../../wiki/plan/matcher.js";
import type { Snapshot, Source } from "../../wiki/store/snapshot.js";
import type { Store } from "../../wiki/store/store.js";

/** Matchers are learnt again once the corpus has grown or shrunk by this share, and not every night, which would rewrite every page. */
const MAX_DRIFT = 0.25;
/** Unless every document has a row or a page, only the sources that name a subject most are looked through. */
const MAX_SURVEYED = 1000;
const SOURCES_PER_COMMIT = 200;

/** A matcher for each subject, kept with the draft's plan. */
export function keepMatchers({ store, indexes }: Storage, draft: Snapshot, subjects: AskedSubject[]): Matcher[] {
  const learnt =
    subjects.length > 0
      ? currentMatchers(
          store.plan.matchers(draft.version - 1),
          textBytesOf(store, draft),
          draft,
          indexes.sources,
          subjects,
        )
      : undefined;
  store.log.atomically(() => store.plan.setMatchers(draft.version, learnt));
  return learnt?.matchers ?? [];
}

function currentMatchers(
  known: LearntMatchers | undefined,
  textBytes: number,
  draft: Snapshot,
  index: PassageIndex,
  subjects: AskedSubject[],
): LearntMatchers {
  if (known?.subjects === valueHash(subjects) && Math.abs(textBytes / known.textBytes - 1) <= MAX_DRIFT) return known;
  return { subjects: valueHash(subjects), textBytes, matchers: matchersFor(subjects, draft, index, textBytes) };
}

/** A plan that can be updated has counted all but the changes. */
function textBytesOf({ plan, documents }: Store, draft: Snapshot): number {
  const bytesOf = (hash: string | undefined): number => (hash === undefined ? 0 : documents.profile(hash).textBytes);
  const counted = plan.regions(draft.version - 1) ? draft.version - 1 : 0;
  let textBytes = plan.figures(counted)?.textBytes ?? 0;
  for (const { before, after } of draft.changesSince(counted)) textBytes += bytesOf(after) - bytesOf(before);
  return textBytes;
}

/** The sources to look through when no page or row is due to each. */
export function likelySources(matchers: Matcher[], draft: Snapshot, index: PassageIndex): Source[] {
  const names = matchers.flatMap((matcher) => matcher.names.map(({ words }) => words));
  return names.length > 0
    ? sourcesNaming(names, draft, index)
        .slice(0, MAX_SURVEYED)
        .sort((a, b) => compareText(a.id, b.id))
    : [];
}

/** Each document is looked through once for one set of matchers. */
export function surveySources({ documents, log }: Store, sources: Source[], matchers: Matcher[]): Survey {
  if (matchers.length === 0) return [];
  const key = valueHash(matchers);
  const unread = [...new Set(sources.map(({ hash }) => hash))].filter((hash) => !documents.findings(hash, key));
  for (let first = 0; first < unread.length; first += SOURCES_PER_COMMIT) {
    const found = unread
      .slice(first, first + SOURCES_PER_COMMIT)
      .map((hash) => ({ hash, findings: findingsIn(documents.document(hash), matchers) }));
    log.atomically(() => {
      for (const { hash, findings } of found) documents.setFindings(hash, key, findings);
    });
  }
  return sources.map((source) => ({
    source,
    title: documents.profile(source.hash).title,
    findings: documents.findings(source.hash, key) ?? [],
  }));
}
