import { bestFirst } from "../../wiki/ordering.js";
import type { Passage, TitledPassage } from "../../wiki/store/document.js";
import type { DocumentTable } from "../../wiki/store/document-table.js";
import type { Source } from "../../wiki/store/snapshot.js";
import { clippedHeading, headingsAbove } from "../../wiki/text/headings.js";
import { estimateTokens } from "../../wiki/text/tokens.js";
import type { Hit } from "../rank/rank.js";
import type { Signals } from "../rank/weights.js";
import type { PassageHit } from "../search-types.js";
import { excerptOf } from "./excerpt.js";
import type { SourcePassages } from "./source-passages.js";

/** No passage takes more than this share of the tokens, so that a small budget still shows several. */
const PASSAGE_SHARE = 0.4;
const MIN_EXCERPT_TOKENS = 60;

/** As many of the hits as `maxTokens` has room for, each cut to its best lines if need be. */
export function fitHits(
  hits: Hit[],
  passages: SourcePassages,
  maxTokens: number,
  { isStale, explain }: { isStale(source: Source): boolean; explain: boolean },
): PassageHit[] {
  const fitted: PassageHit[] = [];
  const share = hits.length > 1 ? Math.max(MIN_EXCERPT_TOKENS, PASSAGE_SHARE * maxTokens) : maxTokens;
  let room = maxTokens;
  for (const { candidate, score, via, signals, startLine } of hits) {
    const { source, hash } = candidate.item;
    const passage = startingAt(startLine, candidate.item.passage);
    const isWorthCutting = room >= MIN_EXCERPT_TOKENS || fitted.length === 0;
    const excerpt =
      (isWorthCutting || estimateTokens(passage.text) <= room) &&
      excerptOf(passage, passages.query, Math.min(room, share));
    if (!excerpt) break;
    room -= estimateTokens(excerpt.text);
    const place = passages.snapshot.documents.placeAt(hash, excerpt.startLine);
    const { date } = passages.stampOf(candidate);
    fitted.push({
      source,
      ...titleAndHeadings(passages.snapshot.documents, hash, candidate.item.passage, excerpt.startLine),
      ...excerpt,
      ...(place && { place }),
      ...(date && { date }),
      score: Number(score.toPrecision(4)),
      via,
      stale: isStale({ id: source, hash }),
      ...(explain && { signals: largestFirst(signals) }),
    });
  }
  return fitted;
}

/** A passage may join short sections, so one that is cut may start under other headings than its own. */
function titleAndHeadings(
  documents: DocumentTable,
  hash: string,
  { title, headings, startLine }: TitledPassage,
  line: number,
): Pick<PassageHit, "title" | "headings"> {
  const isAsStored = line === startLine && !documents.profile(hash).isCode;
  const all = isAsStored ? undefined : documents.headings(hash);
  return {
    ...(title && { title: clippedHeading(title) }),
    headings: all ? headingsAbove(all, line, title) : headings.map(clippedHeading),
  };
}

function startingAt(line: number | undefined, passage: Passage): Passage {
  if (line === undefined) return passage;
  return {
    ...passage,
    startLine: line,
    text: passage.text
      .split("\n")
      .slice(line - passage.startLine)
      .join("\n"),
  };
}

function largestFirst(signals: Signals): Record<string, number> {
  const rounded = Object.entries(signals).map(([name, value = 0]) => [name, Number(value.toFixed(2))] as const);
  return Object.fromEntries(
    bestFirst(
      rounded.filter(([, value]) => value !== 0),
      ([, value]) => Math.abs(value),
    ),
  );
}
