import type { Child } from "hono/jsx";
import { INDEX_PAGE } from "../../../wiki/page/page.js";
import type { VersionInfo } from "../../wiki-types.js";
import { type Frame, pageHref, serverHref } from "../addresses.js";
import { CONTENT_POLICY } from "../assets.js";
import type { SitePage } from "../site-page.js";
import { AreaTree } from "./area-tree.js";
import { breakable } from "./breakable.js";

const VERSION_STATES: Record<VersionInfo["state"], string> = {
  live: "is live",
  past: "is no longer live",
  "awaiting review": "awaits review",
  "passed over": "was passed over",
};

interface Parts {
  title: string;
  view: "page" | "source" | "pages" | "map" | "search" | "runs" | "agents" | "problem";
  page?: SitePage;
  main: Child;
  aside?: Child;
}

/** A whole document: search and navigation on the left, `main` in the centre, `aside` on the right. */
export function renderDocument(frame: Frame, { title, view, page, main, aside }: Parts): string {
  const { site, root, addresses } = frame;
  const document = (
    <html lang={site.language} data-root={root} data-live={addresses.isLive ? "" : undefined}>
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={CONTENT_POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="referrer" content="no-referrer" />
        {page?.description && <meta name="description" content={page.description} />}
        <title>{title === site.title ? title : `${title} · ${site.title}`}</title>
        <link rel="icon" href={`${root}assets/icon.svg`} />
        <link rel="stylesheet" href={`${root}assets/reader.css`} />
        <script src={`${root}assets/theme.js`} />
        <script src={`${root}assets/reader.js`} defer />
      </head>
      <body class={`view-${view}`}>
        <a class="skip" href="#main">
          Skip to the content
        </a>
        <Sidebar frame={frame} view={view} page={page} />
        <main id="main" tabindex={-1}>
          <PinnedVersion frame={frame} />
          {main}
        </main>
        {aside && <aside>{aside}</aside>}
        <SearchDialog frame={frame} />
      </body>
    </html>
  );
  return `<!doctype html>\n${document}\n`;
}

function Sidebar({ frame, view, page }: { frame: Frame } & Pick<Parts, "view" | "page">) {
  const { site, root, addresses } = frame;
  const tabs = [
    { view: "pages", label: "Pages", href: root + addresses.view("pages") },
    { view: "map", label: "Map", href: root + addresses.view("map") },
    ...(addresses.isLive
      ? [
          { view: "runs", label: "Runs", href: serverHref(frame, "runs") },
          { view: "agents", label: "Agents", href: serverHref(frame, "agents") },
        ]
      : []),
  ];
  return (
    <header class="sidebar">
      <div class="bar">
        <button type="button" id="menu" class="icon" aria-label="Menu" aria-expanded="false" aria-controls="navigation">
          <Icon path="M4 6h16M4 12h16M4 18h16" />
        </button>
        <a class="brand" href={pageHref(frame, INDEX_PAGE)}>
          {site.title}
        </a>
        <button type="button" id="open-search" aria-label="Search" aria-keyshortcuts="/">
          <Icon path="M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14M16 16l5 5" />
          <span>Search</span>
          <kbd>/</kbd>
        </button>
        <button type="button" id="theme" class="icon" aria-label="Switch between light and dark">
          <Icon path="M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5" />
        </button>
      </div>
      <nav id="navigation" aria-label="Wiki">
        <div class="tabs">
          {tabs.map((tab) => (
            <a href={tab.href} aria-current={tab.view === view ? "page" : undefined}>
              {tab.label}
            </a>
          ))}
        </div>
        <AreaTree frame={frame} current={page} />
      </nav>
    </header>
  );
}

function PinnedVersion({ frame }: { frame: Frame }) {
  if (!frame.pinned) return null;
  const { version, state } = frame.pinned;
  return (
    <p class="notice pinned">
      This is version {version}, which {VERSION_STATES[state]}. <a href={serverHref(frame, "runs")}>All versions</a>
      {state !== "live" && (
        <>
          {" "}
          · <a href={serverHref(frame, "")}>The live one</a>
        </>
      )}
    </p>
  );
}

function SearchDialog({ frame }: { frame: Frame }) {
  const { addresses, pinned } = frame;
  const ofServer = pinned ? "Search the live version" : "Ask a question, or search";
  const label = addresses.isLive ? ofServer : "Search pages";
  return (
    <dialog id="search" aria-label={label}>
      <form action={addresses.isLive ? serverHref(frame, "search") : undefined}>
        <input
          type="text"
          name="q"
          enterkeyhint="search"
          required
          role="combobox"
          aria-label={label}
          aria-controls="hits"
          aria-expanded="false"
          placeholder={label}
          autocomplete="off"
          spellcheck={false}
        />
      </form>
      <div id="hits" role="listbox" aria-label="Results" />
      <p role="status" />
    </dialog>
  );
}

function Icon({ path }: { path: string }) {
  return (
    <svg viewBox="0 0 24 24" aria-hidden="true">
      <path d={path} />
    </svg>
  );
}

export function PageList({ frame, pages }: { frame: Frame; pages: SitePage[] }) {
  return (
    <ul class="plain">
      {pages.map((page) => (
        <li>
          <a href={pageHref(frame, page.name)}>{breakable(frame.site.labelOf(page))}</a>
        </li>
      ))}
    </ul>
  );
}
