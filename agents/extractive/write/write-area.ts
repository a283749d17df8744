import { paragraphsOf } from "../../../graph/names/paragraphs.js";
import { CAVEAT } from "../../../graph/names/wording.js";
import { dayIn } from "../../../graph/provenance/days.js";
import { messagesOf } from "../../../graph/provenance/messages.js";
import { heading, listUnder, paragraph } from "../../../wiki/page/blocks.js";
import type { Block, Claim } from "../../../wiki/page/page.js";
import { PHRASEBOOKS, type Phrasebook } from "../../../wiki/page/phrasebook.js";
import { type AreaBrief, type Pointer, pointerText } from "../../../wiki/plan/brief.js";
import { escapeText, shortened } from "../../../wiki/text/markdown-text.js";
import { contentTerms } from "../../../wiki/text/stop-words.js";
import type { Host, PageText } from "../agent.js";
import { isInOpening, isPortable } from "./choose-quotes.js";
import { claimFrom, firstSentence, type Quote, quoteFrom, summaryFrom } from "./quotes.js";
import { describedTable } from "./write-series.js";

const MAX_PARAGRAPHS_TRIED = 4;
const MAX_LABEL_LENGTH = 80;
const MAX_DESCRIPTION_LENGTH = 220;

/** An area's page is a table of contents. It opens with its README's first words, and gives those of its key sources. */
export async function writeArea(brief: AreaBrief, host: Host): Promise<PageText | undefined> {
  const words = PHRASEBOOKS[brief.language];
  const introduction = brief.introduction && (await openingOf(brief.introduction.id, host, true));
  const list = (title: string, pointers: Pointer[]): Block[] =>
    listUnder(
      title,
      pointers.map((it) => pointerText(it, words)),
    );
  const sources: (Claim | string)[] = [];
  for (const source of brief.sources) sources.push(await describeSource(source, host, words));
  const table = brief.table && (await describedTable(brief.table, host, words));
  const blocks = [
    ...(introduction ? [paragraph(claimFrom(introduction))] : []),
    ...list(words.areas, brief.areas),
    ...list(words.topics, brief.topics),
    ...listUnder(brief.listsEverySource ? words.sources : words.keySources, sources),
    ...(table ? [heading(words.documents), ...table.blocks] : []),
  ];
  // A list of an archive's topics is empty once an outline has taken their place.
  if (blocks.length === 0) return undefined;
  const description = introduction ? shortened(firstSentence(introduction), MAX_DESCRIPTION_LENGTH) : brief.description;
  return { description, aliases: [], blocks };
}

/** A source that is too slight for a page of its own says here what it is about. */
export async function describeSource(pointer: Pointer, host: Host, words: Phrasebook): Promise<Claim | string> {
  const opening = "source" in pointer && pointer.hash ? await openingOf(pointer.source, host) : undefined;
  if (!opening || !("source" in pointer)) return pointerText(pointer, words);
  const name = opening.paragraph.symbol || pointer.note === "" ? pointer.source : pointer.note;
  const label = [pointer.date, shortened(name, MAX_LABEL_LENGTH)].filter(Boolean).join(words.comma);
  return claimFrom({ ...opening, sentences: [opening.sentences[0]] }, `**${escapeText(label)}**${words.colon}`);
}

/** What introduces a whole folder must open its README, or else name what that is about. The rest is how to build it. */
export async function openingOf(source: string, host: Host, isIntroduction = false): Promise<Quote | undefined> {
  const document = await host.read(source);
  // The first words of a meeting or a chat sum nothing up.
  if (!document || messagesOf(document, undefined).length > 0 || dayIn(document.title ?? "")) return undefined;
  let tried = 0;
  for (const it of paragraphsOf(document, ({ kind }) => kind !== "item" && kind !== "aside")) {
    if (++tried > MAX_PARAGRAPHS_TRIED) break;
    if (!isPortable(it) || it.parents.length > 0 || CAVEAT.test(it.prose.text) || (tried > 1 && !isInOpening(it)))
      continue;
    const quote = summaryFrom(source, it, it.kind !== "body") ?? quoteFrom(source, it);
    if (quote && (!isIntroduction || tried === 1 || namesTitle(quote, document.title))) return quote;
  }
  return undefined;
}

function namesTitle(quote: Quote, title = ""): boolean {
  const terms = contentTerms(firstSentence(quote));
  return [...contentTerms(title)].some((term) => terms.has(term));
}
