import { raw } from "hono/html";
import { sourceUrl } from "../../../wiki/folder/source-url.js";
import { EXTRACTIVE_AUTHOR } from "../../../wiki/page/page.js";
import { counted } from "../../../wiki/page/phrasebook.js";
import { oneLine } from "../../../wiki/text/markdown-text.js";
import { type Frame, pageHref, sourceHref } from "../addresses.js";
import { neighbourhood } from "../graph.js";
import { type Footnote, splitPage } from "../page-text.js";
import { type Heading, markdownToText, renderMarkdown } from "../render-markdown.js";
import { kindOf, PERSON, type SitePage } from "../site-page.js";
import { targetsOf } from "../targets.js";
import { breakable } from "./breakable.js";
import { PageList, renderDocument } from "./layout.js";

const BACKLINKS_SHOWN = 15;

interface Props {
  frame: Frame;
  page: SitePage;
}

export function pageView(frame: Frame, page: SitePage): string {
  const { body, footnotes } = splitPage(page);
  const { html, headings } = renderMarkdown(body, targetsOf(frame, page, footnotes));
  const main = (
    <article>
      <Header frame={frame} page={page} />
      <div class="prose">{raw(html)}</div>
      {footnotes.length > 0 && <Citations frame={frame} footnotes={footnotes} />}
    </article>
  );
  const aside = <Surroundings frame={frame} page={page} headings={headings} />;
  return renderDocument(frame, { title: page.title, view: "page", page, main, aside });
}

function Header({ frame, page }: Props) {
  const { source } = page;
  const original = source && (sourceHref(frame, { source }) ?? sourceUrl(frame.site.sourceUrls, { source }));
  const sources = new Set(page.citations.map((citation) => citation.source)).size;
  return (
    <header>
      <p class="trail">
        {frame.site.areasAbove(page).map(({ name, title }) => (
          <a href={pageHref(frame, name)}>{title}</a>
        ))}
      </p>
      <h1>{breakable(page.title)}</h1>
      <p class="facts">
        <span class={`badge ${page.noteStatus ?? ""}`}>{kindOf(page)}</span>
        <span class="author">{authorship(page)}</span>
        {sources > 0 && <span>Cites {counted(sources, "source")}</span>}
        {page.aliases.length > 0 && <span>Also: {page.aliases.join(", ")}</span>}
        {source && <span>{original ? <a href={original}>{source}</a> : source}</span>}
      </p>
    </header>
  );
}

export function authorship({ author, isReviewed, type, noteStatus }: SitePage): string {
  if (author === PERSON) return "Edited by a person; not checked against the sources";
  if (author === EXTRACTIVE_AUTHOR) return "Extractive: put together without a model";
  if (type !== "note") return `Written by ${author}, and ${isReviewed ? "reviewed" : "not reviewed"}`;
  return noteStatus === "unverified" ? "No source has been found to confirm it" : "Recorded as a note";
}

function Citations({ frame, footnotes }: { frame: Frame; footnotes: Footnote[] }) {
  return (
    <section class="citations" aria-labelledby="citations">
      <h2 id="citations">Citations</h2>
      <ol>
        {footnotes.map(({ text, place, quotes }, position) => {
          const href = place && sourceHref(frame, place);
          const url = place && sourceUrl(frame.site.sourceUrls, place, frame.site.snapshot);
          const written = markdownToText(text);
          // Only code writes the page, slide or sheet into a footnote, and not into a note's.
          const at = place && frame.site.placeAt(place.source, place.startLine);
          const label = at && !written.includes(`(${oneLine(at).trim()})`) ? `${written} (${at})` : written;
          return (
            <li id={`cite-${position + 1}`}>
              <p>
                <cite>{href ? <a href={href}>{label}</a> : label}</cite>
                {url && <OutsideLink url={url} />}
              </p>
              {quotes.map((quote) => (
                <blockquote>{quote}</blockquote>
              ))}
            </li>
          );
        })}
      </ol>
    </section>
  );
}

export function OutsideLink({ url }: { url: string }) {
  return (
    <a class="outside" href={url} rel="noreferrer">
      {new URL(url).host} ↗
    </a>
  );
}

function Surroundings({ frame, page, headings }: Props & { headings: Heading[] }) {
  const { site, addresses, root } = frame;
  const graph = neighbourhood(site, addresses, page);
  const backlinks = site.backlinksOf(page);
  return (
    <>
      {graph && (
        <section>
          <h2>
            Neighbourhood
            <a href={`${root}${addresses.view("map")}?page=${encodeURIComponent(page.name)}`}>Open the map</a>
          </h2>
          <canvas id="neighbourhood" aria-label="The pages linked with this one" data-graph={JSON.stringify(graph)} />
        </section>
      )}
      {headings.length > 1 && (
        <nav class="contents" aria-label="Contents">
          <h2>Contents</h2>
          <ul class="plain">
            {headings.map(({ id, text, level }) => (
              <li class={level > 2 ? "inner" : undefined}>
                <a href={`#${encodeURIComponent(id)}`}>{text}</a>
              </li>
            ))}
          </ul>
        </nav>
      )}
      {backlinks.length > 0 && (
        <section class="backlinks">
          <h2>Backlinks</h2>
          <PageList frame={frame} pages={backlinks.slice(0, BACKLINKS_SHOWN)} />
          {backlinks.length > BACKLINKS_SHOWN && (
            <details>
              <summary>{backlinks.length - BACKLINKS_SHOWN} more</summary>
              <PageList frame={frame} pages={backlinks.slice(BACKLINKS_SHOWN)} />
            </details>
          )}
        </section>
      )}
    </>
  );
}
