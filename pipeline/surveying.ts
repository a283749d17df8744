import type { Survey } from "../agents/focus/plan-subjects.js";
import { findingsIn, learnFocus, sourcesNaming } from "../agents/focus/survey.js";
import { valueHash } from "../wiki/content-hash.js";
import type { Lens } from "../wiki/focus.js";
import { compareText } from "../wiki/ordering.js";
import { FOCUS } from "../wiki/page-table.js";
import type { Settings } from "../wiki/settings.js";
import type { Run } from "./run.js";

/** Lenses are learnt again once the corpus has grown or shrunk by this share, and not every night, which would rewrite every page. */
const MAX_DRIFT = 0.25;
/** Without source pages, only the sources that name a subject most are looked through. */
const MAX_SURVEYED = 1000;
const SOURCES_PER_COMMIT = 200;

export function lensesFor({ store, draft, indexes }: Run, { instructions }: Settings): Lens[] {
  const { focus } = store.pages;
  if (!instructions) {
    store.log.atomically(() => focus.set(FOCUS, draft.version, undefined));
    return [];
  }
  let textBytes = 0;
  for (const { hash } of draft.sources()) textBytes += store.documents.profile(hash).textBytes;
  const known = focus.get(FOCUS, draft.version - 1);
  const isCurrent = known?.instructions === instructions && Math.abs(textBytes / known.textBytes - 1) <= MAX_DRIFT;
  const current = isCurrent ? known : learnFocus(instructions, draft, indexes.sources, textBytes);
  store.log.atomically(() => focus.set(FOCUS, draft.version, current));
  return current.lenses;
}

/** Each document is looked through once for one set of lenses. */
export function surveyCorpus({ store, draft, indexes }: Run, lenses: Lens[], { sourcePages }: Settings): Survey {
  if (lenses.length === 0) return [];
  const { documents, log } = store;
  const names = lenses.flatMap((lens) => lens.names.map(({ words }) => words));
  const sources = sourcePages
    ? [...draft.sources()]
    : sourcesNaming(names, draft, indexes.sources)
        .slice(0, MAX_SURVEYED)
        .sort((a, b) => compareText(a.id, b.id));
  const key = valueHash(lenses);
  const unread = [...new Set(sources.map(({ hash }) => hash))].filter((hash) => !documents.findings(hash, key));
  for (let first = 0; first < unread.length; first += SOURCES_PER_COMMIT) {
    const found = unread
      .slice(first, first + SOURCES_PER_COMMIT)
      .map((hash) => ({ hash, findings: findingsIn(documents.document(hash), lenses) }));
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
