import { createHash } from "node:crypto";
import { groupBy } from "../../wiki/ordering.js";
import { INDEX_PAGE } from "../../wiki/page/page.js";
import { STOP_WORDS } from "../../wiki/text/stop-words.js";
import { type Addresses, type Frame, linesSuffix } from "../reader/addresses.js";
import { ASSETS, readAsset } from "../reader/assets.js";
import type { BrowserData } from "../reader/browser-data.js";
import { wholeGraph } from "../reader/graph.js";
import { splitPage } from "../reader/page-text.js";
import { searchEntries } from "../reader/search-entries.js";
import type { Site } from "../reader/site.js";
import { exportedRanges, type LineRange, linesOfText } from "../reader/source-lines.js";
import { allPagesView, mapView } from "../reader/views/overviews.js";
import { pageView } from "../reader/views/page.js";
import { sourceView } from "../reader/views/source.js";
import type { ExportedFile } from "./out-folder.js";

/** The sources that pages cite, each with the lines that they cite. */
export function citedSources(site: Site): Map<string, LineRange[]> {
  const places = site.pages.flatMap((page) => splitPage(page).footnotes.flatMap(({ place }) => place ?? []));
  return groupBy(
    places.filter(({ source }) => site.hasSource(source)),
    ({ source }) => source,
  );
}

/** The reader as a static site, with the text of `sources`. Its links are relative, so it works from any folder. */
export function* htmlFiles(site: Site, sources: Map<string, LineRange[]>): Generator<ExportedFile> {
  const lineCounts = new Map<string, number>();
  const addresses: Addresses = {
    isLive: false,
    page: (name) => encodeURI(pagePath(name)),
    view: (name) => `${name}.html`,
    graph: "data/graph.js",
    source(place) {
      // A page that a person edited may cite lines that are no longer there.
      const isHeld = (place.startLine ?? 0) <= (lineCounts.get(place.source) ?? -1);
      return isHeld ? sourcePath(place.source) + linesSuffix(place) : undefined;
    },
  };
  const fileAt = (path: string, render: (frame: Frame) => string): ExportedFile => ({
    path,
    content: render({ site, addresses, root: path.includes("/") ? "../" : "./" }),
  });

  for (const name of ASSETS) yield { path: `assets/${name}`, content: readAsset(name) };
  for (const [id, cited] of sources) {
    const lines = linesOfText(site.snapshot?.sourceText(id) ?? "");
    lineCounts.set(id, lines.length);
    yield fileAt(sourcePath(id), (frame) =>
      sourceView(frame, {
        id,
        lines,
        shown: exportedRanges(lines.length, cited),
        whyPartial: "are not in this export",
      }),
    );
  }
  for (const page of site.pages) yield fileAt(pagePath(page.name), (frame) => pageView(frame, page));
  yield fileAt("pages.html", allPagesView);
  yield fileAt("map.html", mapView);
  yield dataFile("search", { entries: searchEntries(site, addresses), stopWords: STOP_WORDS });
  yield dataFile("graph", wholeGraph(site, addresses));
}

function pagePath(name: string): string {
  return name === INDEX_PAGE ? "index.html" : `wiki/${name}.html`;
}

/** A source's id may be too long for a file's name, reserved, or another's but for its case. */
function sourcePath(id: string): string {
  return `source/${createHash("sha256").update(id).digest("hex").slice(0, 16)}.html`;
}

function dataFile<Name extends keyof BrowserData>(name: Name, data: BrowserData[Name]): ExportedFile {
  const json = JSON.stringify(data).replaceAll("<", "\\u003c");
  return { path: `data/${name}.js`, content: `(globalThis.dreamwikiData ??= {}).${name} = ${json};\n` };
}
