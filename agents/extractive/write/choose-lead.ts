import { CAVEAT } from "../../../graph/names/wording.js";
import { bestFirst } from "../../../wiki/ordering.js";
import { splitSentences } from "../../../wiki/text/sentences.js";
import { isInOpening, type Reading } from "./choose-quotes.js";
import { firstSentence, type Quote, quoteFrom, quoteText, summaryFrom, textOf } from "./quotes.js";
import type { TopicNames } from "./topic-names.js";

/** How many of the home's paragraphs count as its top, whatever headings they stand under. */
const TOP_PARAGRAPHS = 4;
/** Deep in a home of more paragraphs than this, a sentence only has the form of a definition. */
const LONG_HOME = 30;

/**
 * What opens a page: the summary line under the home's title, the sentence that defines the topic, or both.
 * Failing those, the home's own opening. It is better to have no lead than a stray one.
 */
export function chooseLead(names: TopicNames, home: Reading | undefined, others: Reading[]): Quote[] {
  const elsewhere = definitionsIn(others, names);
  if (!home) return elsewhere.strong.slice(0, 1);

  const { source } = home;
  const described = home.paragraphs.find(({ kind }) => kind === "summary");
  const description = described && summaryFrom(source, described, true);
  const paragraphs = home.paragraphs.filter(
    ({ kind, prose, parents }) =>
      (kind === "body" || kind === "quote") && parents.length === 0 && !CAVEAT.test(prose.text),
  );
  const top = paragraphs.filter((paragraph, index) => index < TOP_PARAGRAPHS || (index < 8 && isInOpening(paragraph)));
  const atTop = definitionsIn([{ ...home, paragraphs: top }], names);
  const atHome = definitionsIn([{ ...home, paragraphs }], names);
  const [first] = paragraphs;
  // A man page sums itself up under NAME.
  const isSummaryByForm =
    first?.kind === "quote" || home.opensWithDocComment === true || first?.trail.at(-1)?.text === "NAME";
  const summary = first && isInOpening(first) ? summaryFrom(source, first, isSummaryByForm) : undefined;
  if (summary && isSummaryByForm) return [summary, ...atTop.strong.slice(0, 1)];
  if (description) return atTop.strong[0] ? [atTop.strong[0]] : [description, ...(summary ? [summary] : [])];

  const naming = top.flatMap((paragraph) => {
    const quote = quoteFrom(source, paragraph);
    return quote && names.isIn(quoteText(quote)) ? [quote] : [];
  });
  return [
    ...atTop.strong,
    ...(paragraphs.length > LONG_HOME
      ? [...atTop.weak, ...naming].filter((it) => it.paragraph === first && isInOpening(first))
      : []),
    ...atHome.strong,
    ...elsewhere.strong,
    ...atTop.weak,
    ...(summary && (names.isIn(firstSentence(summary)) || /^this /i.test(firstSentence(summary))) ? [summary] : []),
    ...elsewhere.ownSections,
    ...naming,
    ...(summary ? [summary] : []),
    ...atHome.weak,
    // Under a heading of its own, a paragraph is about what that heading names.
    ...top.filter(isInOpening).flatMap((paragraph) => quoteFrom(source, paragraph) ?? []),
  ].slice(0, 1);
}

interface Definitions {
  /** They say what the topic is. */
  strong: Quote[];
  /** They say what it does. */
  weak: Quote[];
  /** The weak ones that open a section named after the topic, as in a glossary. */
  ownSections: Quote[];
}

function definitionsIn(readings: Reading[], names: TopicNames): Definitions {
  const found = readings.flatMap(({ source, paragraphs }) =>
    paragraphs
      .filter(({ parents }) => parents.length === 0)
      .flatMap((paragraph) =>
        splitSentences(paragraph.prose).flatMap((sentence, index) => {
          const definition = names.definitionIn(textOf(paragraph.prose, sentence));
          const quote = definition && quoteFrom(source, paragraph, index);
          const opensOwnSection = paragraph.position === 0 && names.isExactly(paragraph.trail.at(-1)?.text ?? "");
          return definition && quote ? [{ quote, isStrong: definition.isStrong, opensOwnSection }] : [];
        }),
      ),
  );
  const ranked = bestFirst(found, ({ opensOwnSection }) => Number(opensOwnSection));
  const quotesWhere = (test: (it: (typeof found)[number]) => boolean): Quote[] =>
    ranked.filter(test).map(({ quote }) => quote);
  return {
    strong: quotesWhere(({ isStrong }) => isStrong),
    weak: quotesWhere(({ isStrong }) => !isStrong),
    ownSections: quotesWhere(({ opensOwnSection }) => opensOwnSection),
  };
}
