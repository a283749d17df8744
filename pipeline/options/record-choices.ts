import { NO_CHANGES, PLAN_CHANGES } from "../../agents/results/plan-changes.js";
import { Results } from "../../agents/results/result-type.js";
import { NEW_CORPUS } from "../../agents/tasks/plan.js";
import { areSettingsBlank, LOCK_FILE, SETTINGS_FILE } from "../../wiki/folder/files.js";
import { writeSettings } from "../../wiki/folder/settings.js";
import { misnamedNotes } from "../../wiki/notes/notebook.js";
import { counted } from "../../wiki/page/phrasebook.js";
import { BY_USER } from "../../wiki/plan/brief.js";
import type { Store } from "../../wiki/store/store.js";
import { resultsInLockFile } from "../upkeep/adopt-lock.js";
import type { ResolvedCorpus } from "./settings.js";

/** Writes the settings once the corpus has been taken in, so that a build which is refused changes none. */
export function recordChoices(store: Store, resolved: ResolvedCorpus): void {
  const { settings, givesInstructions, givesEmbeddings, replacesCorpus } = resolved;
  writeSettings(store.wikiFolder, settings);
  store.log.atomically(() => {
    if (givesInstructions) store.setFact("recordedInstructions", settings.instructions ?? "");
    if (givesEmbeddings) store.setFact("chosenModel", settings.embeddings?.model ?? "");
    if (!replacesCorpus) return;
    // The old corpus's outline is given up. Its written pages are kept, and will be set aside.
    const asked = new Results(store.results.all())
      .of(PLAN_CHANGES)
      .flatMap(({ value }) => value.add.map(({ name }) => name));
    if (asked.length > 0)
      store.results.add({
        type: PLAN_CHANGES.name,
        task: NEW_CORPUS,
        author: BY_USER,
        replaces: [],
        value: { ...NO_CHANGES, drop: asked },
      });
  });
}

/** What is amiss in the wiki's own folder. */
export function folderWarnings(wikiFolder: string): string[] {
  const unusable = resultsInLockFile(wikiFolder).unusable;
  return [
    ...(areSettingsBlank(wikiFolder)
      ? [`${SETTINGS_FILE} was empty, so the settings of the last run were used; make any later edits to it again.`]
      : []),
    ...misnamedNotes(wikiFolder).map(
      (file) => `${file} is not read as a note; name it with only letters, digits and hyphens before ".md".`,
    ),
    ...(unusable > 0
      ? [`${counted(unusable, "line")} of ${LOCK_FILE} could not be used; what they held is written again.`]
      : []),
  ];
}
