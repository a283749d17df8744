import { counted } from "../../../wiki/page/phrasebook.js";
import { shortened } from "../../../wiki/text/markdown-text.js";
import { type Frame, pageHref, serverHref, versionHref } from "../addresses.js";
import { kindOf, type SitePage } from "../site-page.js";
import { PageList, renderDocument } from "./layout.js";

const MAX_DESCRIPTION = 140;
const GROUPS: Record<SitePage["type"], string> = {
  index: "Front pages",
  area: "Areas",
  topic: "Topics",
  source: "Source pages",
  note: "Notes",
};

export function allPagesView(frame: Frame): string {
  const main = (
    <article>
      <h1>All pages</h1>
      <p class="facts">{counted(frame.site.pages.length, "page")}</p>
      <Catalogue frame={frame} />
    </article>
  );
  return renderDocument(frame, { title: "All pages", view: "pages", main });
}

/** The front page of a wiki that has no version yet. */
export function unbuiltView(frame: Frame, obstacle: string, waiting: number | undefined): string {
  const main = (
    <article>
      <h1>{waiting ? "No version is live yet" : "No version to show yet"}</h1>
      {waiting ? (
        <p>
          <a href={versionHref(frame, waiting)}>Read version {waiting}</a>, which awaits review.{" "}
          <code>dreamwiki promote {waiting}</code> makes it live.
        </p>
      ) : (
        <p>{asSentence(obstacle)}</p>
      )}
      <p>
        <a href={serverHref(frame, "runs")}>Runs</a> follows a build as it goes.
      </p>
      <Catalogue frame={frame} />
    </article>
  );
  return renderDocument(frame, { title: frame.site.title, view: "pages", main });
}

export function mapView(frame: Frame): string {
  const main = (
    <>
      <div class="map-area">
        <canvas
          id="map"
          data-graph={frame.addresses.graph}
          tabindex={0}
          aria-label="The map of the pages. Arrow keys move it; plus and minus zoom."
        />
        <div class="map-tools">
          <h1>Map</h1>
          <input
            id="map-find"
            list="map-titles"
            placeholder="Find a page"
            aria-label="Find a page"
            autocomplete="off"
          />
          <datalist id="map-titles" />
          <button type="button" id="map-fit">
            Fit
          </button>
        </div>
        <section id="map-selection" aria-live="polite" hidden />
      </div>
      <fieldset id="map-legend" aria-label="Areas" />
    </>
  );
  return renderDocument(frame, { title: "Map", view: "map", main });
}

export function problemView(frame: Frame, title: string, message: string, near: SitePage[]): string {
  const main = (
    <article>
      <h1>{title}</h1>
      <p>{asSentence(message)}</p>
      {near.length > 0 && (
        <>
          <h2>Did you mean</h2>
          <PageList frame={frame} pages={near} />
        </>
      )}
      <p>
        Press <kbd>/</kbd> to search, or see <a href={frame.root + frame.addresses.view("pages")}>all pages</a>.
      </p>
    </article>
  );
  return renderDocument(frame, { title, view: "problem", main });
}

function Catalogue({ frame }: { frame: Frame }) {
  const groups = Object.entries(GROUPS)
    .map(([type, heading]) => {
      const pages = frame.site.pages.filter((page) => page.type === type);
      return { heading, pages: type === "note" || type === "index" ? pages : frame.site.alphabetically(pages) };
    })
    .filter(({ pages }) => pages.length > 0);
  return (
    <>
      {groups.map(({ heading, pages }) => (
        <section>
          <h2>{heading}</h2>
          <ul class="plain catalogue">
            {pages.map((page) => (
              <li>
                <a href={pageHref(frame, page.name)}>{frame.site.labelOf(page)}</a>{" "}
                {page.noteStatus ? (
                  <span class={`badge ${page.noteStatus}`}>{kindOf(page)}</span>
                ) : (
                  <span class="muted">{shortened(page.description, MAX_DESCRIPTION)}</span>
                )}
              </li>
            ))}
          </ul>
        </section>
      ))}
    </>
  );
}

/** Errors are worded to follow "dreamwiki: ". A path that opens one keeps its case. */
export function asSentence(message: string): string {
  return message.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase()).replace(/(?<![.?])$/, ".");
}
