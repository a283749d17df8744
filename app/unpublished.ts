import { DreamwikiError } from "../wiki/errors.js";
import type { StoredPage } from "../wiki/page/page.js";
import { Snapshot } from "../wiki/store/snapshot.js";
import type { Store } from "../wiki/store/store.js";

/** The folder has no version to serve. Nothing is wrong with the request, and a later one may succeed. */
export class WikiUnavailable extends DreamwikiError {}

export const PAGES_TO_COME = "The pages are still being written, so only sources were searched.";

/** The sources of a first build's draft. Its pages are hidden, since they are not yet checked, merged or linked. */
export class DraftSources extends Snapshot {
  constructor(store: Store) {
    super(store, 1);
  }

  override page(): undefined {
    return undefined;
  }

  override pageByHash(): undefined {
    return undefined;
  }

  override pages(): StoredPage[] {
    return [];
  }
}

/** If a first build has opened its sources to readers: a number that tells them from those of any other run. */
export function searchableDraft(store: Store): number | undefined {
  return store.versions.newest() ? undefined : store.fact("searchableSince") || undefined;
}

export function nothingIsLive(store: Store): WikiUnavailable {
  const waiting = store.versions.newest()?.version;
  const meanwhile = searchableDraft(store) ? '; "dreamwiki search" already finds its sources' : "";
  return new WikiUnavailable(
    waiting === undefined
      ? `the first build of ${store.wikiFolder} has not finished; wait for it, or run it again to resume${meanwhile}`
      : `version ${waiting} awaits review; read it with --at ${waiting}, and make it live with "dreamwiki promote ${waiting}"`,
  );
}
