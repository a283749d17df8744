import type { Marked, QuickHit } from "../browser-data.js";
import { element, IS_LIVE, part, ROOT } from "./dom.js";
import { fetchJson } from "./load-data.js";
import { loadPageSearch, type PageSearch } from "./page-search.js";

/** The server is asked once the typing pauses. */
const PAUSE_MILLISECONDS = 150;
const HINT = IS_LIVE
  ? "Enter for the full results, ↑ ↓ to choose one, Esc to close"
  : "↑ ↓ to choose, Enter to open, Esc to close";

const dialog = part<HTMLDialogElement>("#search");
const input = part<HTMLInputElement>("#search input");
const list = part("#hits");
const status = part("#search [role=status]");

let pageSearch: Promise<PageSearch> | undefined;
let latest = new AbortController();
let listed = Promise.resolve();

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
  input.addEventListener("input", () => {
    choose(undefined);
    listed = search(input.value.trim());
  });
  input.addEventListener("keydown", (event) => {
    // While Chinese or Japanese is being composed, these keys belong to the input method.
    if (event.isComposing || (event.key !== "ArrowDown" && event.key !== "ArrowUp")) return;
    event.preventDefault();
    const all = options();
    const position = all.findIndex(({ ariaSelected }) => ariaSelected === "true");
    choose(all.at(event.key === "ArrowDown" ? (position + 1) % all.length : Math.max(0, position) - 1));
  });
  part("#search form").addEventListener("submit", (event) => {
    // The form then goes to the server's results, whether or not the list has come.
    if (IS_LIVE && !chosen()) return;
    event.preventDefault();
    if (chosen()) chosen()?.click();
    else void listed.then(() => chosen()?.click());
  });
}

function open(): void {
  if (!dialog.open) dialog.showModal();
  input.select();
  if (!IS_LIVE) pageSearch ??= loadPageSearch();
}

async function search(query: string): Promise<void> {
  latest.abort();
  latest = new AbortController();
  const { signal } = latest;
  try {
    status.textContent = "Searching…";
    const hits = query === "" ? [] : await hitsFor(query, signal);
    if (signal.aborted) return;
    list.replaceChildren(...hits.map(optionFor));
    input.ariaExpanded = String(hits.length > 0);
    choose(IS_LIVE ? undefined : options()[0]);
    status.textContent = query === "" ? "" : hits.length > 0 ? HINT : "Nothing matches.";
  } catch {
    if (signal.aborted) return;
    pageSearch = undefined;
    status.textContent = IS_LIVE
      ? "The search failed. The server may be busy or stopped."
      : "The search index did not load.";
  }
}

async function hitsFor(query: string, signal: AbortSignal): Promise<QuickHit[]> {
  if (!IS_LIVE) {
    pageSearch ??= loadPageSearch();
    return (await pageSearch)(query);
  }
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
  return fetchJson(`data/hits.json?${new URLSearchParams({ q: query })}`, signal);
}

function optionFor({ href, title, kind, trail, text }: QuickHit, position: number): HTMLElement {
  const shown = (pieces: Marked): (Node | string)[] =>
    pieces.map((piece, at) => (at % 2 === 1 ? element("mark", {}, piece) : piece));
  return element(
    "a",
    { href: ROOT + href, id: `hit-${position}`, role: "option", tabIndex: -1 },
    element("strong", {}, ...shown(title)),
    element("span", { className: `badge ${kind.split(" ")[0]}` }, kind),
    ...(trail ? [element("small", { className: "headings" }, ...shown(trail))] : []),
    element("small", {}, ...shown(text)),
  );
}

function options(): HTMLAnchorElement[] {
  return Array.from(list.querySelectorAll("a"));
}

function chosen(): HTMLAnchorElement | undefined {
  return options().find(({ ariaSelected }) => ariaSelected === "true");
}

function choose(wanted: HTMLElement | undefined): void {
  for (const option of options()) option.ariaSelected = String(option === wanted);
  input.setAttribute("aria-activedescendant", wanted?.id ?? "");
  wanted?.scrollIntoView({ block: "nearest" });
}
