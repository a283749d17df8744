import { deleteDamagedIndexes } from "../../search/index/indexes.js";
import { areSettingsBlank } from "../../wiki/folder/files.js";
import { writeSettings } from "../../wiki/folder/settings.js";
import { Store } from "../../wiki/store/store.js";
import { makeVersion } from "../make-version.js";
import { folderWarnings } from "../options/record-choices.js";
import { folderOf, resolveWorkers } from "../options/run-options.js";
import { writeFolder } from "../publish.js";
import { updateIndexes } from "../run/indexing.js";
import { asRun, nextDraft, whileLocked } from "../run/open-run.js";
import { COORDINATOR } from "../run/workers.js";
import { restoreText } from "./restore-text.js";

/**
 * Restores damaged text from the corpus and damaged pages from their sources, and makes the indexes and the Markdown
 * folder again. It takes in no change of the corpus and calls no model. Returns warnings.
 */
export function repair(options: { wiki: string; adapters?: string[] }): Promise<string[]> {
  const wikiFolder = folderOf(options);
  return whileLocked(wikiFolder, (settings) => {
    deleteDamagedIndexes(wikiFolder);
    return asRun(new Store(wikiFolder), resolveWorkers(options), async (storage, workers) => {
      const { store } = storage;
      const warnings = folderWarnings(wikiFolder);
      if (areSettingsBlank(wikiFolder)) writeSettings(wikiFolder, settings);
      warnings.push(...(await restoreText(store, workers, options.adapters)));
      const hasLostPages = dropDamagedPages(store);
      updateIndexes(storage, true);
      const isTextWhole = (): boolean =>
        [...nextDraft(store).sources()].every(({ hash }) => store.documents.isWhole(hash));
      if (hasLostPages && isTextWhole()) {
        await makeVersion(storage, workers, { settings, agents: undefined, publishAs: "live", skipsEmbedding: true });
        return warnings;
      }
      writeFolder(store);
      return hasLostPages
        ? [...warnings, 'Some text is still damaged, so the damaged pages wait for "dreamwiki refresh".']
        : warnings;
    });
  });
}

/** Takes them out of every version, which leaves them to be written again. Returns whether there were any. */
function dropDamagedPages(store: Store): boolean {
  const { hashes, states } = store.pages;
  const draft = nextDraft(store).version;
  const versions = [...store.versions.all().map(({ version }) => version), draft];
  const isDamaged = (name: string, version: number): boolean => {
    const state = states.get(name, version);
    const contents = [hashes.get(name, version), state?.state === "accepted" ? state.page : undefined];
    return contents.some((hash) => hash !== undefined && !store.pages.isWhole(hash));
  };
  const names = new Set([...hashes.everyEntry(), ...states.everyEntry()].map(([name]) => name));
  const damaged = [...names].filter((name) => versions.some((version) => isDamaged(name, version)));
  if (damaged.length === 0) return false;
  store.log.append(COORDINATOR, { type: "pages-dropped", pages: damaged.length }, () => {
    for (const name of damaged) {
      const sound = versions.filter((version) => !isDamaged(name, version));
      hashes.rewrite(name, versions, (version) => (sound.includes(version) ? hashes.get(name, version) : undefined));
      states.rewrite(name, versions, (version) => (sound.includes(version) ? states.get(name, version) : undefined));
    }
    store.setFact("madeFrom", [0, ""]);
    // What a stopped refresh had read must not be published with the pages.
    store.sources.copy(draft - 1, draft);
  });
  return true;
}
