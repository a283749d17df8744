import type { PassageEntry } from "../browser-data.js";
import { element, IS_LIVE, part, ROOT } from "./dom.js";
import { fetchJson } from "./load-data.js";
import { loadPageSearch, type PageSearch, wordsOf } from "./page-search.js";

/** Sources are searched once the typing pauses. */
const PAUSE_MILLISECONDS = 150;
const EXCERPT = { before: 50, length: 190 };

const dialog = part<HTMLDialogElement>("#search");
const input = part<HTMLInputElement>("#search input");
const list = part("#hits");
const status = part("#search [role=status]");

let pageSearch: Promise<PageSearch> | undefined;
let latest = new AbortController();
let pagesShown = Promise.resolve();

export function setUpSearch(): void {
  part("#open-search").addEventListener("click", open);
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLInputElement;
    if ((event.key === "/" && !isTyping) || (event.key === "k" && (event.ctrlKey || event.metaKey))) {
      event.preventDefault();
      open();
    }
  });
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  input.addEventListener("input", () => void search(input.value));
  input.addEventListener("keydown", (event) => {
    // While Chinese or Japanese is being composed, these keys belong to the input method.
    if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
    event.preventDefault();
    const all = options();
    const position = all.findIndex(({ ariaSelected }) => ariaSelected === "true");
    if (event.key === "Enter") void pagesShown.then(() => options()[Math.max(0, position)]?.click());
    else choose(all.at((position + (event.key === "ArrowDown" ? 1 : -1)) % all.length));
  });
}

function open(): void {
  if (!dialog.open) dialog.showModal();
  input.select();
  pageSearch ??= loadPageSearch();
}

async function search(query: string): Promise<void> {
  latest.abort();
  latest = new AbortController();
  const { signal } = latest;
  try {
    status.textContent = "Searching…";
    pagesShown = showPages(query, signal);
    await pagesShown;
    if (IS_LIVE && query.trim() !== "") await showPassages(query, signal);
    if (signal.aborted) return;
    const hint = options().length > 0 ? "↑ ↓ to choose, Enter to open, Esc to close" : "Nothing matches.";
    status.textContent = query.trim() === "" ? "" : hint;
  } catch {
    if (signal.aborted) return;
    pageSearch = undefined;
    status.textContent = IS_LIVE ? "The search failed. Is the server running?" : "The search index did not load.";
  }
}

async function showPages(query: string, signal: AbortSignal): Promise<void> {
  pageSearch ??= loadPageSearch();
  const find = await pageSearch;
  if (signal.aborted) return;
  list.replaceChildren();
  input.ariaExpanded = "false";
  for (const { entry, terms } of find(query)) {
    const isAboutIt = terms.some((term) => `${entry.title} ${entry.description}`.toLowerCase().includes(term));
    addHit({ ...entry, title: entry.label, text: isAboutIt ? entry.description : entry.text }, entry.kind, terms);
  }
}

async function showPassages(query: string, signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
  const passages = await fetchJson<PassageEntry[]>(`data/passages.json?${new URLSearchParams({ q: query })}`, signal);
  const terms = wordsOf(query).filter((word) => /[^a-z]|.{3}/i.test(word));
  for (const passage of passages) addHit(passage, "source", terms);
}

function addHit({ href, title, text }: PassageEntry, kind: string, terms: string[]): void {
  // Terms hold only letters and digits, so they need no escaping.
  const pattern = new RegExp(`(${terms.toSorted((a, b) => b.length - a.length).join("|") || "(?!)"})`, "iu");
  const highlighted = (plain: string): (Node | string)[] =>
    plain.split(pattern).map((piece, position) => (position % 2 === 1 ? element("mark", {}, piece) : piece));
  const found = text.search(pattern);
  const start = found < EXCERPT.length / 2 ? 0 : found - EXCERPT.before;
  let excerpt = text.slice(start, start + EXCERPT.length);
  if (start > 0) excerpt = excerpt.replace(/^(?:\S{0,20}\s)?/, "…");
  if (start + EXCERPT.length < text.length) excerpt = excerpt.replace(/(?:\s\S{0,20})?$/, "…");
  const hit = element(
    "a",
    { href: ROOT + href, id: `hit-${list.children.length}`, role: "option", tabIndex: -1 },
    element("strong", {}, ...highlighted(title)),
    element("span", { className: `badge ${kind.split(" ")[0]}` }, kind),
    element("small", {}, ...highlighted(excerpt)),
  );
  list.append(hit);
  input.ariaExpanded = "true";
  if (list.children.length === 1) choose(hit);
}

function options(): HTMLAnchorElement[] {
  return Array.from(list.querySelectorAll("a"));
}

function choose(chosen: HTMLElement | undefined): void {
  for (const option of options()) option.ariaSelected = String(option === chosen);
  input.setAttribute("aria-activedescendant", chosen?.id ?? "");
  chosen?.scrollIntoView({ block: "nearest" });
}
