import path from "node:path";
import type { CapturedDocument } from "../../wiki/document.js";
import { escapeText, shortened } from "../../wiki/markdown-text.js";
import { groupBy } from "../../wiki/ordering.js";
import type { Section } from "../../wiki/page.js";
import { PHRASEBOOKS, type Phrasebook } from "../../wiki/phrasebook.js";
import type { Draft, Host, TopicBrief } from "../tasks.js";
import {
  chooseFromHome,
  chooseFromOthers,
  chooseLead,
  isInOpening,
  isPortable,
  Novelty,
  type Reading,
} from "./choose-quotes.js";
import { paragraphsOf } from "./paragraphs.js";
import { claimFrom, firstSentence, type Quote } from "./quotes.js";
import { withoutNumbering } from "./title-names.js";
import { TopicNames } from "./topic-names.js";
import { GENERIC_NAME, SKIPPED_HEADING } from "./wording.js";

const MAX_LEAD_PARAGRAPHS = 3;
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
  const lead = chooseLead(names, home, others);
  if (lead) novelty.admit(lead);
  else if (home) return undefined;
  const fromHome = home ? chooseFromHome(home, names, novelty) : [];
  // A section of a larger source, such as a glossary, may be joined by what the rest of that source says.
  if (brief.home?.isWholeSource === false && homeDocument)
    others.unshift(readMentions(brief.home.id, homeDocument, names));
  const fromOthers = chooseFromOthers(others, names, novelty);
  if (!lead && fromOthers.length < 2) return undefined;

  const opening = fromHome.filter(({ paragraph }) => isInOpening(paragraph) && paragraph.kind === "body");
  const leadQuotes = lead ? [lead, ...opening].slice(0, MAX_LEAD_PARAGRAPHS) : [];
  const sections = [
    ...homeSections(
      fromHome.filter((quote) => !leadQuotes.includes(quote)),
      words,
    ),
    otherSection(fromOthers, others, lead ? words.elsewhere : words.details, words),
    { heading: words.related, entries: brief.related },
  ];
  return {
    description: lead
      ? shortened(firstSentence(lead), MAX_DESCRIPTION_LENGTH)
      : words.namedIn(brief.sourceCount ?? others.length),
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

/** Borrows the source's headings. One that would head a single bullet becomes that bullet's label instead. */
function homeSections(quotes: Quote[], words: Phrasebook): Section[] {
  const headingsOf = ({ paragraph }: Quote): string[] =>
    paragraph.trail.map(({ text }) => withoutNumbering(text).replace(/[:：]$/, "")).filter(isTellingHeading);
  const groups = groupBy(quotes, (quote) => headingsOf(quote)[0]);
  const sectionOf = (quote: Quote): string => {
    const [heading] = headingsOf(quote);
    return heading !== undefined && (groups.get(heading)?.length ?? 0) > 1 ? heading : words.details;
  };
  const sections = [...groupBy(quotes, sectionOf)].map(([heading, members]) => {
    const labels = members.map((quote) => headingsOf(quote).at(-1));
    const entries = members.map((quote, index) => {
      const label = labels[index];
      return claimFrom(quote, label === heading || label === labels[index - 1] ? "" : labelFor(label, words));
    });
    return { heading, entries };
  });
  return sections;
}

function isTellingHeading(heading: string): boolean {
  return (
    heading !== "" &&
    heading.length <= 70 &&
    !GENERIC_NAME.test(heading) &&
    !/^(?:how|why|what)\W*$|^class: |\.\w{1,4}$/i.test(heading)
  );
}

/** Each statement is labelled with its source, since out of place it may hold for that source alone. */
function otherSection(quotes: Quote[], readings: Reading[], heading: string, words: Phrasebook): Section {
  const labels = quotes.map(({ source, paragraph }) => {
    const title = readings.find((reading) => reading.source === source)?.title;
    return (
      paragraph.symbol?.name ?? (title && title.length <= 70 ? withoutNumbering(title) : path.posix.basename(source))
    );
  });
  return { heading, entries: quotes.map((quote, index) => claimFrom(quote, labelFor(labels[index], words))) };
}

function labelFor(label: string | undefined, words: Phrasebook): string {
  if (!label?.trim()) return "";
  return `**${escapeText(label.trim())}**${/[?？]$/.test(label) ? " " : words.colon}`;
}
