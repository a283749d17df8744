import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import { counted } from "../../../wiki/page/phrasebook.js";
import type { ClaimChange, VersionDiff } from "../../../wiki/store/version-diff.js";
import { type Frame, pageHref, serverHref, sourceHref, versionHref } from "../addresses.js";
import { renderInline } from "../render-markdown.js";
import { targetsOf } from "../targets.js";
import { renderDocument } from "./layout.js";
import { asSentence } from "./overviews.js";

const MAX_LISTED = 200;

/** The two versions. What was removed is linked in the first, and all else in the second. */
export interface Sides {
  before: Frame;
  after: Frame;
}

type PageChange = VersionDiff["pages"][number];

export function diffView(frame: Frame, { from, to, sources, pages }: VersionDiff, sides: Sides): string {
  const title = `From version ${from} to ${to}`;
  const sourceLists = Object.entries({
    added: sources.added.map((id) => () => sourceLink(sides.after, id)),
    changed: sources.changed.map((id) => () => sourceLink(sides.after, id)),
    removed: sources.removed.map((id) => () => sourceLink(sides.before, id)),
    moved: sources.moved.map((move) => () => [`${move.from} → `, sourceLink(sides.after, move.to)]),
  });
  const isReworded = ({ change, claims }: PageChange): boolean =>
    change !== "changed" || claims.some((claim) => claim.change !== "moved");
  const [reworded, rearranged] = [pages.filter(isReworded), pages.filter((page) => !isReworded(page))];
  const main = (
    <article>
      <p class="trail">
        <a href={serverHref(frame, "runs")}>Runs</a>
      </p>
      <h1>{title}</h1>
      <p class="facts">
        {[from, to].map((version) => (
          <a href={versionHref(frame, version)}>Read version {version}</a>
        ))}
      </p>
      <h2>Sources</h2>
      {sourceLists.every(([, items]) => items.length === 0) && <p class="muted">No source differs.</p>}
      {sourceLists.map(([change, items]) => (
        <FoldedList summary={`${counted(items.length, "source")} ${change}`} items={items} />
      ))}
      <h2>Pages</h2>
      {pages.length === 0 && <p class="muted">No page differs.</p>}
      <FoldedList
        summary={`${counted(rearranged.length, "page")} changed only in links, lists, headings or cited lines`}
        items={rearranged.map(
          ({ name }) =>
            () =>
              pageLink(sides.after, name),
        )}
      />
      {reworded.slice(0, MAX_LISTED).map((page) => pageChange(sides, page))}
      <Rest count={reworded.length} />
    </article>
  );
  return renderDocument(frame, { title, view: "runs", main });
}

function pageChange(sides: Sides, { name, change, reason, claims }: PageChange) {
  const shown = claims.filter((claim) => claim.change !== "moved").map((claim) => claimChange(sides, claim));
  const survivor = /^merged into (\S+)$/.exec(reason ?? "")?.[1];
  return (
    <section class="change">
      <h3>
        {pageLink(change === "removed" ? sides.before : sides.after, name)}{" "}
        <span class={`badge ${change}`}>{change}</span>
      </h3>
      {reason && (
        <p class="muted">{survivor ? ["Merged into ", pageLink(sides.after, survivor), "."] : asSentence(reason)}</p>
      )}
      {change === "changed" || shown.length === 0 ? (
        shown
      ) : (
        <details>
          <summary>{counted(shown.length, "claim")}</summary>
          {shown}
        </details>
      )}
    </section>
  );
}

function claimChange({ before, after }: Sides, { change, text, citations }: ClaimChange) {
  const [Mark, frame] = change === "added" ? (["ins", after] as const) : (["del", before] as const);
  return (
    <Mark>
      {raw(renderInline(text, targetsOf(frame, { listedSources: [] }, [])))}
      {citations.map((it) => (
        <small>
          {" "}
          <a href={sourceHref(frame, it)}>{`${it.source}:${it.startLine}-${it.endLine}`}</a> (source {it.sourceWas})
        </small>
      ))}
    </Mark>
  );
}

function pageLink(frame: Frame, name: string): Child {
  const page = frame.site.page(name);
  return page ? <a href={pageHref(frame, page.name)}>{frame.site.labelOf(page)}</a> : name;
}

function sourceLink(frame: Frame, source: string): Child {
  return <a href={sourceHref(frame, { source })}>{source}</a>;
}

/** There may be very many `items`, so only those that are listed are made. */
function FoldedList({ summary, items }: { summary: string; items: (() => Child)[] }) {
  if (items.length === 0) return null;
  return (
    <details>
      <summary>{summary}</summary>
      <ul>
        {items.slice(0, MAX_LISTED).map((item) => (
          <li>{item()}</li>
        ))}
      </ul>
      <Rest count={items.length} />
    </details>
  );
}

function Rest({ count }: { count: number }) {
  if (count <= MAX_LISTED) return null;
  return (
    <p>
      <code>dreamwiki diff --json</code> lists the other {count - MAX_LISTED}.
    </p>
  );
}
