import { projectOverview } from "../../agents/extractive/code/project-overview.js";
import { everyNote, lessonsIn, notesForMemory } from "../../wiki/notes/digest.js";
import { readNotes } from "../../wiki/notes/notebook.js";
import { bestFirst, groupBy } from "../../wiki/ordering.js";
import { listUnder, mapClaims, paragraph } from "../../wiki/page/blocks.js";
import { replaceInline } from "../../wiki/page/inline.js";
import { linksOf, pointer, repointLinks } from "../../wiki/page/links.js";
import type { Block, Page } from "../../wiki/page/page.js";
import { EXTRACTIVE_AUTHOR, INDEX_PAGE, isTopArea, leadOf, MEMORY_PAGE, NOTES_PAGE } from "../../wiki/page/page.js";
import type { Phrasebook } from "../../wiki/page/phrasebook.js";
import { PHRASEBOOKS } from "../../wiki/page/phrasebook.js";
import { renderPage } from "../../wiki/page/render-page.js";
import { BY_USER } from "../../wiki/plan/brief.js";
import { LARGE_CORPUS } from "../../wiki/plan/regions.js";
import { frontPageAllowance } from "../../wiki/plan/size-budget.js";
import { escapeText, shortened, wikiLink } from "../../wiki/text/markdown-text.js";
import type { DreamPass } from "./dream-pass.js";
import { linkResolver } from "./link-repair.js";

/** As much of a memory file as Claude Code loads. */
const MEMORY_LIMITS = { lines: 200, bytes: 25_000 };
/** A corpus of many projects needs enough lines for each. */
const INDEX_TOPICS = { least: 120, perRegionOfLargeCorpus: 12 };
const MAX_NOTE_LENGTH = 130;

/** A top area with the pages beneath it, most important first. */
interface Region {
  area: Page;
  innerAreas: Page[];
  topics: Page[];
}

/**
 * Makes `index.md` for people and `MEMORY.md` for agents: the front page that an agent wrote, if there is one, and
 * then lists of the pages that it leaves out. What they have no room for stays behind their links.
 */
export const frontPages: DreamPass = {
  name: "index",
  run(dream) {
    const { store, wiki, editor } = dream;
    const { plan, settings, snapshot: draft } = wiki;
    const words = PHRASEBOOKS[plan.language];
    const accepted = wiki.brief(INDEX_PAGE) && store.pages.accepted(INDEX_PAGE, draft.version);
    const written = accepted && repointLinks(accepted, linkResolver(dream));
    const linked = new Set(written && linksOf(written).map(({ target }) => target));
    const ranks = new Map(plan.briefs.map(({ name }, rank) => [name, rank]));
    const pages = bestFirst(
      draft.pages().filter(({ type }) => type !== "index"),
      ({ name }) => -(ranks.get(name) ?? ranks.size),
    );
    const regions = regionsOf(pages).map((region) => ({
      ...region,
      topics: region.topics.filter(({ name }) => !linked.has(name)),
    }));
    const topicCount = pages.filter(({ type }) => type === "topic").length;
    const isLarge = plan.sources >= LARGE_CORPUS;
    const summary = words.wikiSummary(plan.sources);
    const { lead, commands, diagram, largest } = projectOverview(plan, draft);
    const bytes = frontPageAllowance(plan.textBytes, settings);

    const pointers = (some: Page[]): string[] => some.map((page) => topicPointer(page, words));
    const unplaced = pages.filter(({ type, parent, name }) => type !== "area" && !parent && !linked.has(name));
    const isAsked = ({ name }: Page): boolean => wiki.brief(name)?.askedBy === BY_USER;
    const isSeries = ({ name }: Page): boolean => wiki.brief(name)?.kind === "series";
    const listing = (topics: number, others: Page[], linksInnerAreas = false): Block[] => [
      ...listUnder(words.askedTopics, pointers(others.filter(isAsked))),
      ...listUnder(words.writtenPages, pointers(others.filter((page) => !isAsked(page) && !isSeries(page)))),
      ...listUnder(
        words.code.largest,
        pointers(pages.filter(({ name }) => largest.includes(name) && !linked.has(name))),
      ),
      ...listUnder(
        words.areas,
        regions.filter(({ area: { name } }) => !linked.has(name) && !largest.includes(name)).map(areaPointer),
      ),
      ...listUnder(words.tables, pointers(others.filter(isSeries))),
      ...topicLists(regions, topics, words, linksInnerAreas),
    ];
    const frontPage = (name: string, description: string, blocks: Block[]): Page => ({
      ...{
        name,
        type: "index",
        title: settings.title,
        description,
        aliases: [],
        author: EXTRACTIVE_AUTHOR,
        language: plan.language,
      },
      ...(written &&
        name !== NOTES_PAGE && {
          description: written.description || description,
          author: written.author,
          isReviewed: written.isReviewed,
          notice: written.notice,
        }),
      blocks,
    });
    const notes = readNotes(wiki.folder);
    const lessons = lessonsIn(notes);
    const toNotes = notes.length > 0 ? [wikiLink(NOTES_PAGE, words.notes)] : [];

    const index = largestThatFits(
      Math.min(
        topicCount,
        Math.max(INDEX_TOPICS.least, isLarge ? INDEX_TOPICS.perRegionOfLargeCorpus * regions.length : 0),
      ),
      { lines: Number.POSITIVE_INFINITY, bytes },
      (topics) =>
        frontPage(INDEX_PAGE, summary, [
          ...(written?.blocks ?? [...lead, paragraph(escapeText(summary)), ...commands, ...diagram]),
          ...listing(topics, unplaced, isLarge),
          ...listUnder(words.goingFurther, toNotes),
        ]),
    );
    editor.revise(index, "front page");

    const favourites = bestFirst(store.pages.favourites.entries(draft.version), ([, rank]) => -rank).flatMap(
      ([name]) => draft.page(name) ?? [],
    );
    const further = listUnder(words.goingFurther, [
      pointer(wikiLink(INDEX_PAGE, ""), words.fullIndex, words),
      ...toNotes,
    ]);
    // Footnotes would take the lines that routing needs, and index.md has them.
    const uncited = mapClaims(written?.blocks ?? [], ({ text }) => ({
      text: replaceInline(text, { mark: () => "" }),
      evidence: [],
    }));
    const memoryWith = (topics: number): Page =>
      frontPage(MEMORY_PAGE, `${summary} ${words.agentAdvice}`, [
        paragraph(escapeText(`${summary} ${words.agentAdvice}`)),
        ...(written ? uncited : [...lead, ...commands]),
        ...listUnder(words.notes, notesForMemory(lessons, words)),
        ...listUnder(words.mostUsed, pointers(favourites)),
        ...listing(topics, unplaced),
        ...further,
      ]);
    const memory = largestThatFits(
      topicCount,
      { ...MEMORY_LIMITS, bytes: Math.min(MEMORY_LIMITS.bytes, bytes) },
      memoryWith,
    );
    editor.revise(withinMemoryLimits(memory, further.length), "front page");

    if (notes.length > 0) {
      const blocks = [paragraph(escapeText(words.notesAdvice)), ...everyNote(notes, lessons, words)];
      editor.revise({ ...frontPage(NOTES_PAGE, words.notesAdvice, blocks), title: words.notes }, "notes listed");
    } else if (draft.page(NOTES_PAGE)) editor.withdraw(NOTES_PAGE, { state: "removed", reason: "there are no notes" });
  },
};

function regionsOf(ranked: Page[]): Region[] {
  const pages = new Map(ranked.map((page) => [page.name, page]));
  const topAreaAbove = (page: Page): Page => {
    const parent = page.parent && pages.get(page.parent.page);
    return parent ? topAreaAbove(parent) : page;
  };
  const beneath = groupBy(ranked, topAreaAbove);
  return ranked.filter(isTopArea).map((area) => ({
    area,
    innerAreas: ranked.filter(({ type, parent }) => type === "area" && parent?.page === area.name),
    // A topic that no source defines makes a poor line on a front page.
    topics: bestFirst(
      (beneath.get(area) ?? []).filter(({ type }) => type === "topic"),
      (topic) => Number(leadOf(topic) !== undefined),
    ),
  }));
}

function topicPointer({ name, title, description }: Page, words: Phrasebook): string {
  return pointer(wikiLink(name, title), shortened(description, MAX_NOTE_LENGTH), words);
}

function areaPointer({ area, innerAreas }: Region): string {
  const words = PHRASEBOOKS[area.language];
  const within = innerAreas.slice(0, 5).map(({ title }) => title);
  const note = within.length > 1 ? `${area.description} ${words.including(within)}` : area.description;
  return pointer(wikiLink(area.name, area.title), shortened(note, 2 * MAX_NOTE_LENGTH), words);
}

/** Shares `count` places among the regions by the square root of their topics, so that small ones show too. */
function topicLists(regions: Region[], count: number, words: Phrasebook, linksInnerAreas: boolean): Block[] {
  const places = regions.flatMap(({ topics }) =>
    topics.map((topic, rank) => ({ topic, urgency: Math.sqrt(topics.length) / (rank + 1) })),
  );
  const shown = new Set(
    bestFirst(places, ({ urgency }) => urgency)
      .slice(0, count)
      .map(({ topic }) => topic),
  );
  return regions.flatMap(({ area, innerAreas, topics }) => {
    const parts = (linksInnerAreas ? innerAreas : []).map(({ name, title }) => wikiLink(name, title));
    return listUnder(regions.length > 1 ? area.title : words.mainTopics, [
      ...(parts.length > 0 ? [words.areas + words.colon + parts.join(words.comma)] : []),
      ...topics.filter((topic) => shown.has(topic)).map((topic) => topicPointer(topic, words)),
    ]);
  });
}

function fits(page: Page, limits: { lines: number; bytes: number }): boolean {
  const markdown = renderPage(page);
  return Buffer.byteLength(markdown) <= limits.bytes && markdown.split("\n").length <= limits.lines;
}

function largestThatFits(
  maxTopics: number,
  limits: { lines: number; bytes: number },
  pageWith: (topics: number) => Page,
): Page {
  for (let topics = Math.min(maxTopics, limits.lines); topics > 0; topics--) {
    const page = pageWith(topics);
    if (fits(page, limits)) return page;
  }
  return pageWith(0);
}

/** Even without topics it may be too long. It is then cut from its end, but for the last blocks, which lead to the index. */
function withinMemoryLimits(memory: Page, kept: number): Page {
  let page = memory;
  while (!fits(page, MEMORY_LIMITS) && page.blocks.length > kept + 1)
    page = { ...page, blocks: mapClaims(page.blocks.toSpliced(-kept - 1, 1), (claim) => claim) };
  return page;
}
