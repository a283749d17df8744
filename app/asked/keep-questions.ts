import type { WikiReader } from "../../agents/tools/wiki-reader.js";
import { findSecrets, maskerOf } from "../../corpus-adapters/masking/mask.js";
import { FIRST_SOURCES } from "../../pipeline/evaluation/question-result.js";
import { isNarrowed, type SearchOptions, type SearchResult } from "../../search/search-types.js";
import { appendAsked, expireAsked } from "../../wiki/asked/asked-log.js";
import { DreamwikiError } from "../../wiki/errors.js";
import { readSettings, type Settings } from "../../wiki/folder/settings.js";
import { shortened, squeeze } from "../../wiki/text/markdown-text.js";
import type { ServedWiki } from "../served-wiki.js";

const MAX_QUESTION_LENGTH = 500;
const MAX_MISSING_WORDS = 10;
const EXPIRY_INTERVAL_MS = 60_000;

/** The wiki's reader for programs and agents. While the settings ask for it, it keeps what they search for. */
export function keepingQuestions({ reader, folder }: ServedWiki): WikiReader {
  return {
    ...reader,
    async search(query, options) {
      const result = await reader.search(query, options);
      unlessInTrouble(() => keepSearch(folder, options, result));
      return result;
    },
  };
}

/** The settings, if they have questions kept. They are read each time, so a change needs no restart. */
export function settingsIfKeeping(wikiFolder: string): Settings | undefined {
  const settings = unlessInTrouble(() => readSettings(wikiFolder));
  return settings?.keepQuestionsDays ? settings : undefined;
}

/** Masks the credentials and the purged texts that stand in any of `texts`, whatever may be read of the corpus. */
export function maskerFor(texts: string[], { purgedTexts }: Settings): (text: string) => string {
  return maskerOf(findSecrets(texts.join("\n"), { readsSecrets: false, purgedTexts }));
}

/** Mask it first: a secret that is cut is no longer known for one. */
export function asKept(maskedQuestion: string): string {
  return shortened(squeeze(maskedQuestion), MAX_QUESTION_LENGTH);
}

/** Deletes questions when their time is up, even while nobody asks any. Returns the way to stop. */
export function startExpiring(wikiFolders: string[]): () => void {
  const expire = (): void => {
    for (const folder of wikiFolders) {
      unlessInTrouble(() => {
        const settings = readSettings(folder);
        if (settings) expireAsked(folder, settings.keepQuestionsDays);
      });
    }
  };
  expire();
  const timer = setInterval(expire, EXPIRY_INTERVAL_MS);
  return () => clearInterval(timer);
}

function keepSearch(wikiFolder: string, options: SearchOptions, result: SearchResult): void {
  const settings = settingsIfKeeping(wikiFolder);
  if (!settings) return;
  const { query, coverage, missingWords, passages, pages } = result;
  const masked = maskerFor([query], settings)(query);
  const question = asKept(masked);
  if (!/[\p{L}\p{N}]/u.test(question)) return;
  const sources = new Set([...passages.map(({ source }) => source), ...pages.flatMap((page) => page.sources)]);
  appendAsked(wikiFolder, "served", {
    type: "search",
    at: new Date().toISOString(),
    question,
    coverage: isNarrowed(options) ? undefined : coverage,
    // The parts of a secret are words that no source has.
    missingWords: question === squeeze(query) ? missingWords.slice(0, MAX_MISSING_WORDS) : [],
    sources: [...sources].slice(0, FIRST_SOURCES),
  });
}

/** A slip in the settings, or a disk that is full or read-only, must cost no one their answer. */
function unlessInTrouble<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof DreamwikiError || (error instanceof Error && "syscall" in error)) return undefined;
    throw error;
  }
}
