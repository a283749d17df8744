import type { Storage } from "../../search/index/indexes.js";
import { readUserWords } from "../../search/retrieve/user-words.js";
import { Searcher } from "../../search/searcher.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { counted } from "../../wiki/page/phrasebook.js";
import { Snapshot } from "../../wiki/store/snapshot.js";
import type { Store } from "../../wiki/store/store.js";
import { sourceChanges } from "../../wiki/store/version-diff.js";
import { COORDINATOR } from "../run/workers.js";
import { type Comparison, compareVersions, type VersionPair } from "./compare.js";
import { EVAL_TOKENS, soughtAnswer, unknownSources } from "./question-result.js";
import { type Question, readQuestions } from "./questions.js";

/** The questions on which a new version must do no worse than the live one. */
export interface Gate {
  file: string;
  questions: Question[];
}

export interface GateOutcome {
  /** Missing if there was nothing to compare. */
  comparison?: Comparison;
  warnings: string[];
}

/** Call it before any work, so that a bad file costs nothing. */
export function readGate(file: string | undefined): Gate | undefined {
  if (file === undefined) return undefined;
  const questions = readQuestions(file);
  if (!questions.some((question) => question.gold?.length || question.coverage || soughtAnswer(question)))
    throw new DreamwikiError(
      `${file} cannot be a gate: no question has "gold" sources, a "coverage", or an answer other than yes or no`,
    );
  return { file, questions };
}

/**
 * Holds the newest version against the live one, whichever run made it, and promotes it if it is no worse and waits for
 * nothing else. Until then it is published and not live, so a run that dies here lets nothing through.
 */
export function passGate(storage: Storage, gate: Gate | undefined, mayPromote: boolean): GateOutcome {
  const { store } = storage;
  const [newest, live] = [store.versions.newest(), store.versions.live()];
  if (!newest || newest.isPromoted) return { warnings: [] };
  const isHeld = store.versions.heldByGate() !== undefined;
  if (!gate) return { warnings: isHeld ? [stillHeld(newest.version)] : [] };

  const comparison = live && compareWithLive(storage, live.version, newest.version, gate.questions);
  if (comparison) {
    const { version, against, isWorse, lost, gained } = comparison;
    store.log.append(COORDINATOR, {
      type: "gate-checked",
      version,
      against,
      isWorse,
      lost: lost.length,
      gained: gained.length,
    });
  }
  if (mayPromote && isHeld && !comparison?.isWorse) store.versions.promote(COORDINATOR, newest);
  return { comparison, warnings: blindSpots(store, newest.version, gate, comparison) };
}

/** Notes are left out: they belong to neither version, and one that holds an answer would hide its loss. */
function compareWithLive({ store, indexes }: Storage, live: number, newest: number, questions: Question[]): Comparison {
  const words = readUserWords(store.wikiFolder);
  const side = (version: number): VersionPair["after"] => {
    const searcher = new Searcher(new Snapshot(store, version), indexes, () => false);
    return { version, wiki: { search: (query, options) => searcher.search(query, options, words) } };
  };
  const versions = { before: side(live), after: side(newest), changes: sourceChanges(store, live, newest) };
  return compareVersions(versions, questions, { maxTokens: EVAL_TOKENS });
}

function stillHeld(version: number): string {
  return `Version ${version} is not live, because the gate stopped it or one before it. Refresh with --gate to try it again, or adopt it with "dreamwiki promote ${version}".`;
}

/** A gate that lets everything through must not look like one that holds. */
function blindSpots(store: Store, version: number, { file, questions }: Gate, comparison?: Comparison): string[] {
  const ids = Array.from(new Snapshot(store, version).sources(), ({ id }) => id);
  const unknown = unknownSources(ids, questions);
  const first = questions.find(({ gold }) => gold?.some((source) => source === unknown[0]));
  return [
    !comparison && `No version was live, so the gate had nothing to hold version ${version} against.`,
    comparison?.scoreBefore === 0 &&
      `The live version finds nothing that ${file} asks for, so no version can be worse.`,
    first &&
      `Version ${version} lacks ${counted(unknown.length, "gold source")}, such as ${unknown[0]} (${file} line ${first.line}). If it was rightly moved or deleted, change that line.`,
  ].filter((warning) => typeof warning === "string");
}
