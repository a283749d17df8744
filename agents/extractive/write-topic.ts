import type { CapturedDocument } from "../../wiki/document.js";
import { shortened } from "../../wiki/markdown-text.js";
import { PHRASEBOOKS } from "../../wiki/phrasebook.js";
import type { Draft, Host, TopicBrief } from "../tasks.js";
import { chooseLead } from "./choose-lead.js";
import { chooseFromHome, chooseFromOthers, isInOpening, isPortable, Novelty, type Reading } from "./choose-quotes.js";
import { contentsOf, homeSections, otherSections } from "./outline.js";
import { paragraphsOf } from "./paragraphs.js";
import { claimFrom, firstSentence } from "./quotes.js";
import { TopicNames } from "./topic-names.js";
import { SKIPPED_HEADING } from "./wording.js";

const MAX_LEAD_PARAGRAPHS = 3;
const MIN_QUOTES_WITHOUT_LEAD = 3;
const MAX_DESCRIPTION_LENGTH = 220;

/** Writes a topic from whole sentences of its sources, or returns nothing when they have none worth quoting. */
export async function writeTopic(brief: TopicBrief, host: Host): Promise<Omit<Draft, "author"> | undefined> {
  const names = new TopicNames(brief.names);
  const words = PHRASEBOOKS[brief.language];
  const homeDocument = brief.home && (await host.read(brief.home.id));
  const home = brief.home && homeDocument && readHome(brief.home, homeDocument, names);
  const others: Reading[] = [];
  for (const { id } of brief.sources) {
    const document = await host.read(id);
    if (document && !SKIPPED_HEADING.test(document.title ?? "")) others.push(readMentions(id, document, names));
  }

  const novelty = new Novelty(names);
  const lead = chooseLead(names, home, others).filter((quote) => novelty.admit(quote));
  const fromHome = home ? chooseFromHome(home, names, novelty) : [];
  // A section of a larger source, such as a glossary, may be joined by what the rest of that source says.
  if (brief.home?.isWholeSource === false && homeDocument) {
    others.unshift(readMentions(brief.home.id, homeDocument, names));
  }
  const fromOthers = chooseFromOthers(others, names, novelty);
  const [opening] = lead;
  if (!opening && fromHome.length + fromOthers.length < MIN_QUOTES_WITHOUT_LEAD) return undefined;

  const introduction = fromHome.filter(({ paragraph }) => isInOpening(paragraph) && paragraph.kind === "body");
  const leadQuotes = opening ? [...lead, ...introduction].slice(0, MAX_LEAD_PARAGRAPHS) : [];
  const contents = brief.home?.isWholeSource && homeDocument ? [contentsOf(brief.home.id, homeDocument, words)] : [];
  const sections = [
    ...homeSections(
      fromHome.filter((quote) => !leadQuotes.includes(quote)),
      words,
    ),
    ...otherSections(fromOthers, others, home || opening ? words.elsewhere : words.details, words),
    { heading: words.related, entries: [...contents, ...brief.related] },
  ];
  const withoutLead = brief.home ? words.coveredIn(brief.home.id) : words.namedIn(brief.sourceCount ?? others.length);
  return {
    description: opening ? shortened(firstSentence(opening), MAX_DESCRIPTION_LENGTH) : withoutLead,
    aliases: brief.names.slice(1),
    lead: leadQuotes.map((quote) => claimFrom(quote)),
    sections: sections.filter(({ entries }) => entries.length > 0),
  };
}

function readHome(home: NonNullable<TopicBrief["home"]>, document: CapturedDocument, names: TopicNames): Reading {
  const { id, startLine, endLine, isWholeSource } = home;
  const paragraphs = [...paragraphsOf(document, (it) => it.startLine >= startLine && it.endLine <= endLine)]
    .map((paragraph) => {
      // The headings that lead to the topic's own section, or repeat its name, are no part of its outline.
      const trail = paragraph.trail.filter(
        ({ line, text }) => (isWholeSource || line > startLine) && !names.isExactly(text),
      );
      return { ...paragraph, trail };
    })
    .filter(
      (paragraph) =>
        isPortable(paragraph) &&
        !(isWholeSource && paragraph.symbol?.kind === "type" && !names.isExactly(paragraph.symbol.name)),
    );
  return { source: id, title: document.title, paragraphs };
}

function readMentions(source: string, document: CapturedDocument, names: TopicNames): Reading {
  const paragraphs = [...paragraphsOf(document, (_, raw) => names.mightBeIn(raw))].filter(isPortable);
  return { source, title: document.title, paragraphs };
}
