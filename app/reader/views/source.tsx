import { raw } from "hono/html";
import { sourceUrl } from "../../../wiki/folder/source-url.js";
import { counted } from "../../../wiki/page/phrasebook.js";
import type { Frame } from "../addresses.js";
import { sourceLinesHtml } from "../blocks/code.js";
import { type LineRange, WINDOW_LINES } from "../source-lines.js";
import { breakable } from "./breakable.js";
import { PageList, renderDocument } from "./layout.js";
import { OutsideLink } from "./page.js";

export interface ShownSource {
  id: string;
  lines: string[];
  shown: LineRange[];
  marked?: LineRange | undefined;
  /** Why the other lines cannot be had, to follow "Lines 1–20". */
  whyPartial?: string | undefined;
}

export function sourceView(frame: Frame, source: ShownSource): string {
  const { id, lines, shown, marked, whyPartial } = source;
  const url = sourceUrl(frame.site.sourceUrls, { source: id, ...marked }, frame.site.snapshot);
  const citing = frame.site.pagesCiting(id);
  const places = frame.site.placesIn(id);
  const place = marked && frame.site.placeAt(id, marked.startLine);
  const lastShown = shown.at(-1)?.endLine ?? 0;
  const main = (
    <article>
      <header>
        <h1>{breakable(id)}</h1>
        <p class="facts">
          <span class="badge">source</span>
          <span>{counted(lines.length, "line")}, as captured by the build</span>
          {place && <span>The marked lines are at {place}</span>}
          {url && <OutsideLink url={url} />}
        </p>
      </header>
      <div class="lines">
        {shown.map((range, position) => (
          <>
            <Gap why={whyPartial} startLine={(shown[position - 1]?.endLine ?? 0) + 1} endLine={range.startLine - 1} />
            {sourceLinesHtml(id, lines.slice(range.startLine - 1, range.endLine)).map((html, offset) => {
              const line = range.startLine + offset;
              const isMarked = marked && line >= marked.startLine && line <= marked.endLine;
              return (
                <div id={`L${line}`} data-line={line} class={isMarked ? "marked" : undefined}>
                  {places.has(line) && <small class="place">{places.get(line)}</small>}
                  <span>{raw(html)}</span>
                </div>
              );
            })}
          </>
        ))}
        <Gap why={whyPartial} startLine={lastShown + 1} endLine={lines.length} />
      </div>
    </article>
  );
  const aside = (
    <section class="backlinks">
      <h2>Cited by</h2>
      {citing.length > 0 ? <PageList frame={frame} pages={citing} /> : <p class="muted">No page cites this source.</p>}
    </section>
  );
  return renderDocument(frame, { title: id, view: "source", main, aside });
}

function Gap({ why, startLine, endLine }: { why: string | undefined } & LineRange) {
  if (endLine < startLine) return null;
  if (why) return <p class="gap">{`Lines ${startLine}–${endLine} ${why}`}</p>;
  const isAbove = startLine === 1;
  return (
    <p class="gap">
      <a href={`?from=${isAbove ? Math.max(1, endLine + 1 - WINDOW_LINES) : startLine}`}>
        {isAbove ? "Earlier lines" : "Later lines"}
      </a>
    </p>
  );
}
