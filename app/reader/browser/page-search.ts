import MiniSearch, { type SearchOptions } from "minisearch";
import type { Marked, QuickHit, SearchEntry } from "../browser-data.js";
import { loadScript } from "./load-data.js";

const PAGES_SHOWN = 12;
const EXCERPT = { before: 50, length: 190 };
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

export type PageSearch = (query: string) => QuickHit[];

/** An export has no server, so its pages are searched here: by the start of a word, and despite a slip. */
export async function loadPageSearch(): Promise<PageSearch> {
  const { entries, stopWords } = await loadScript("search");
  const fillers = new Set(stopWords);
  const meaningful = (text: string): string[] => {
    const words = wordsOf(text).filter((word) => !fillers.has(word));
    return words.length > 0 ? words : wordsOf(text);
  };
  const index = new MiniSearch({ fields: ["title", "aliases", "text"], tokenize: wordsOf });
  await index.addAllAsync(
    entries.map((entry, id) => ({ ...entry, id })),
    { chunkSize: 100 },
  );
  const names = entries.map(({ title, aliases }) => [title, ...aliases].map((name) => meaningful(name).join(" ")));
  return (query) => {
    const asked = meaningful(query).join(" ");
    const options: SearchOptions = {
      prefix: (_, position, terms) => position === terms.length - 1,
      fuzzy: (term) => term.length > 4 && 0.2,
      boost: { title: 8, aliases: 5 },
      boostDocument: (id) => (names[id]?.[0]?.startsWith(asked) ? 3 : 1),
    };
    const naming = ({ id }: { id: number }): number =>
      names[id]?.[0] === asked ? 2 : Number(names[id]?.includes(asked));
    return index
      .search(asked, options)
      .sort((a, b) => naming(b) - naming(a))
      .slice(0, PAGES_SHOWN)
      .flatMap(({ id, terms }) => (entries[id] ? quickHit(entries[id], terms) : []));
  };
}

function wordsOf(text: string): string[] {
  const runs = text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return runs.flatMap((run) => (UNSPACED.test(run) ? Array.from(segmenter.segment(run), (it) => it.segment) : run));
}

/** With the line that holds most of the terms. Those of the title hold for every line. */
function quickHit({ href, title, label, kind, description, text }: SearchEntry, terms: string[]): QuickHit {
  // Terms hold only letters and digits, so they need no escaping.
  const whole = (term: string): string => (UNSPACED.test(term) ? term : `(?<![\\p{L}\\p{N}])${term}`);
  const pattern = new RegExp(
    `(${terms
      .toSorted((a, b) => b.length - a.length)
      .map(whole)
      .join("|")})`,
    "iu",
  );
  const marked = (plain: string): Marked => plain.split(pattern);
  const held = (line: string): number =>
    new Set(wordsOf(`${title} ${line}`).filter((word) => terms.includes(word))).size;
  const line = text.split("\n").reduce((best, other) => (held(other) > held(best) ? other : best), description);
  const found = line.search(pattern);
  const start = found < EXCERPT.length / 2 ? 0 : found - EXCERPT.before;
  let excerpt = line.slice(start, start + EXCERPT.length);
  if (start > 0) excerpt = excerpt.replace(/^(?:\S{0,20}\s)?/, "…");
  if (start + EXCERPT.length < line.length) excerpt = excerpt.replace(/(?:\s\S{0,20})?$/, "…");
  return { href, title: marked(label), kind, text: marked(excerpt) };
}
