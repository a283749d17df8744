import MiniSearch, { type SearchOptions } from "minisearch";
import type { SearchEntry } from "../browser-data.js";
import { IS_LIVE } from "./dom.js";
import { loadData } from "./load-data.js";

/** Few enough that the first passage is in view below them. */
const PAGES_SHOWN = IS_LIVE ? 5 : 12;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

export type PageSearch = (query: string) => { entry: SearchEntry; terms: string[] }[];

export function wordsOf(text: string): string[] {
  const runs = text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return runs.flatMap((run) => (UNSPACED.test(run) ? Array.from(segmenter.segment(run), (it) => it.segment) : run));
}

/** Finds pages by the start of a word and despite a slip, which the index of sources does not. */
export async function loadPageSearch(): Promise<PageSearch> {
  const entries = await loadData("search");
  const index = new MiniSearch({ fields: ["title", "aliases", "text"], tokenize: wordsOf });
  await index.addAllAsync(
    entries.map((entry, id) => ({ ...entry, id })),
    { chunkSize: 100 },
  );
  return (query) => {
    const typed = query.trim().toLowerCase();
    const options: SearchOptions = {
      prefix: true,
      fuzzy: (term) => term.length > 4 && 0.2,
      boost: { title: 8, aliases: 5 },
      boostDocument: (id) => (entries[id]?.title.toLowerCase().startsWith(typed) ? 3 : 1),
    };
    const withEveryWord = index.search(query, { ...options, combineWith: "AND" });
    // A question holds words that no page does.
    const hits = withEveryWord.length > 0 ? withEveryWord : index.search(query, { ...options, prefix: false });
    return hits.slice(0, PAGES_SHOWN).flatMap(({ id, terms }) => (entries[id] ? { entry: entries[id], terms } : []));
  };
}
