import { raw } from "hono/html";
import { headingTrail } from "../../../search/describe-result.js";
import type { SearchOptions, SearchResult } from "../../../search/search-types.js";
import { sourceUrl } from "../../../wiki/folder/source-url.js";
import { type Frame, pageHref, serverHref, sourceHref } from "../addresses.js";
import { markedHtml } from "../html.js";
import { splitPage } from "../page-text.js";
import { renderMarkdown } from "../render-markdown.js";
import { type FoundPage, type FoundPassage, type Hits, passageLabel } from "../search/hits.js";
import type { MatchedWords } from "../search/matched-words.js";
import { kindOf } from "../site-page.js";
import { targetsOf } from "../targets.js";
import { renderDocument } from "./layout.js";
import { asSentence } from "./overviews.js";
import { authorship, OutsideLink } from "./page.js";

export const MOST_HITS = 50;
const MORE_HITS = 20;

const FILTERS = [
  { name: "under", label: "Folder", example: "billing" },
  { name: "type", label: "Type", example: "pdf, code" },
  { name: "author", label: "Author", example: "A name or a handle" },
  { name: "since", label: "Since", example: "2024-03" },
  { name: "until", label: "Until", example: "2025" },
] as const;
const MODES = { both: "Pages and sources", wiki: "Pages only", search: "Sources, by keyword" };

const COVERAGES: Record<SearchResult["coverage"], string> = {
  covered: "The sources cover this.",
  partly: "The sources cover only part of this.",
  "not covered": "The sources do not cover this, so any hits below are chance matches.",
};
const MAX_MISSING_WORDS = 8;

export type Asked = { q?: string | undefined } & Pick<
  SearchOptions,
  "mode" | "limit" | (typeof FILTERS)[number]["name"]
>;
export type Answer = { result: SearchResult; hits: Hits } | { problem: string };

interface Props {
  frame: Frame;
  asked: Asked;
}

export function searchView(frame: Frame, asked: Asked, answer?: Answer): string {
  const main = (
    <article>
      <h1>Search</h1>
      <Form frame={frame} asked={asked} />
      {answer && "problem" in answer && <p class="notice">{asSentence(answer.problem)}</p>}
      {answer && "hits" in answer && <Results frame={frame} asked={asked} {...answer} />}
    </article>
  );
  return renderDocument(frame, { title: asked.q ?? "Search", view: "search", main });
}

function Form({ frame, asked }: Props) {
  return (
    <form action={serverHref(frame, "search")} class="question">
      <div>
        <input type="search" name="q" value={asked.q} aria-label="Question" autofocus={!asked.q} required />
        <button type="submit">Search</button>
      </div>
      <details open={FILTERS.some(({ name }) => asked[name]) || (asked.mode ?? "both") !== "both"}>
        <summary>Filters</summary>
        <div class="filters">
          {FILTERS.map(({ name, label, example }) => (
            <label>
              {label}
              <input name={name} value={asked[name]} placeholder={example} autocapitalize="off" />
            </label>
          ))}
          <label>
            Look in
            <select name="mode">
              {Object.entries(MODES).map(([mode, label]) => (
                <option value={mode} selected={mode === asked.mode}>
                  {label}
                </option>
              ))}
            </select>
          </label>
        </div>
      </details>
    </form>
  );
}

function Results({ frame, asked, result, hits }: Props & { result: SearchResult; hits: Hits }) {
  const { words, pages, passages } = hits;
  const { suggestion, notice } = result;
  const found = asked.mode === "wiki" ? result.pages.length : result.passages.length;
  const hasMore = asked.limit === undefined ? found > 0 : found === asked.limit && found < MOST_HITS;
  const limit = Math.min(MOST_HITS, (asked.limit ?? 0) + MORE_HITS);
  return (
    <>
      {hits.isCompletion ? <p class="muted">These pages have a name that starts so.</p> : <Coverage {...result} />}
      {suggestion && (
        <p>
          Did you mean <a href={serverHref(frame, "search", { ...asked, q: suggestion })}>{suggestion}</a>?
        </p>
      )}
      <ol class="plain results">
        {pages.map((hit) => (
          <PageResult frame={frame} words={words} {...hit} />
        ))}
        {passages.map((hit) => (
          <PassageResult frame={frame} words={words} {...hit} />
        ))}
      </ol>
      {notice && <p class="muted">{notice}</p>}
      {hasMore && <a href={serverHref(frame, "search", { ...asked, limit })}>More results</a>}
    </>
  );
}

function Coverage({ coverage, missingWords }: SearchResult) {
  const missing = missingWords.slice(0, MAX_MISSING_WORDS).map((word) => `“${word}”`);
  return (
    <p id="coverage" class={coverage === "covered" ? "muted" : "notice"}>
      {COVERAGES[coverage]}
      {missing.length > 0 && ` No source has ${missing.join(", ")}.`}
    </p>
  );
}

function PageResult({ frame, words, page, markdown, hasMore }: { frame: Frame; words: MatchedWords } & FoundPage) {
  const show = (text: string): string => markedHtml(words.marked(text));
  return (
    <li>
      <h2>
        <a href={pageHref(frame, page.name)}>{raw(show(frame.site.labelOf(page)))}</a>
      </h2>
      <p class="facts">
        <span class={`badge ${page.noteStatus ?? ""}`}>{kindOf(page)}</span>
        <span>{authorship(page)}</span>
        {page.notice && <span>{page.notice}</span>}
      </p>
      <div class="prose">
        {markdown === "" ? (
          <p>{page.description}</p>
        ) : (
          raw(renderMarkdown(markdown, targetsOf(frame, page, splitPage(page).footnotes), show).html)
        )}
        {hasMore && (
          <p class="muted">
            <a href={pageHref(frame, page.name)}>The page</a> has more that matches.
          </p>
        )}
      </div>
    </li>
  );
}

function PassageResult({ frame, words, passage, lines }: { frame: Frame; words: MatchedWords } & FoundPassage) {
  const { date, via, stale, columns } = passage;
  // The hit's own link is to the whole passage, and fewer of its lines are shown.
  const url = sourceUrl(frame.site.sourceUrls, { ...passage, url: undefined }, frame.site.snapshot);
  const trail = headingTrail(passage);
  return (
    <li>
      <h2>
        <a href={sourceHref(frame, passage)}>{raw(markedHtml(words.marked(passageLabel(passage))))}</a>
      </h2>
      {trail && <p class="headings">{raw(markedHtml(words.marked(trail)))}</p>}
      <p class="facts">
        <span class="badge source">source</span>
        {date && <time>{date}</time>}
        {via && <span>Found through {via}</span>}
        {stale && <span>The file has changed or gone since it was captured</span>}
        {url && <OutsideLink url={url} />}
      </p>
      <div class="lines">
        {columns && (
          <div class="muted">
            <span>{columns}</span>
          </div>
        )}
        {lines.map(({ line, text }) => (
          <div data-line={line}>
            <span>{raw(markedHtml(words.marked(text)))}</span>
          </div>
        ))}
      </div>
    </li>
  );
}
