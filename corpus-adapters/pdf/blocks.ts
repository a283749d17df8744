import { standaloneHeading } from "../standalone-heading.js";
import { commonest, type Line } from "./lines.js";

/** A paragraph, a heading, or rows of a table. */
export interface Block {
  lines: Line[];
  isTable: boolean;
}

const SENTENCE_END = /[.!?:;。！？：；]["'”’)\]]*$/;
const ITEM_START =
  /^(?:[•·▪◦‣*–-] |\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})[.)] |\d{1,3}(?:\.\d{1,3})+\.? ?["“\p{Lu}]|\[\d+\] )/u;
const ITEM_END = /(?:[.:;。：；]["'”’)\]]*|[;,] (?:and|or))$/;
const RULE = /^[-_=*. ]{4,}$/;
/** A line of a table of contents. */
const LEADER = /(?:\. ?){5} ?\d{1,4}$/;
const FIELD = /^\p{Lu}[\p{L} ]{1,20}: ?\S/u;
/** How many lines on each side show where the margin is. */
const MARGIN_WINDOW = 12;
const MIN_WRAPPED_LENGTH = 30;

/** Groups a document's lines, in reading order, into blocks. A paragraph may run on into the next column or page. */
export function blocksOf(lines: Line[]): Block[] {
  const layout = new Layout(lines);
  const blocks: Block[] = [];
  for (const [index, line] of lines.entries()) {
    const open = blocks.at(-1);
    const isTable = layout.isRow(index);
    const joins =
      open?.isTable === isTable && (isTable ? open.lines[0]?.page === line.page : layout.continues(index, open.lines));
    if (open && joins) open.lines.push(line);
    else blocks.push({ lines: [line], isTable });
  }
  return blocks;
}

class Layout {
  private readonly lines: Line[];
  /** The distance between the lines of a paragraph, in ems, for each page. */
  private readonly leadings = new Map<number, number>();

  constructor(lines: Line[]) {
    this.lines = lines;
    // Only a line that starts in lower case is sure to be in the paragraph of the one above.
    const steps = lines.flatMap((line, index) => {
      const above = lines[index - 1];
      const step = above?.page === line.page ? Math.round(((line.y - above.y) / line.size) * 20) / 20 : 0;
      return step > 0.8 && step < 3.2 && /^[\p{Ll}\p{Lo}]/u.test(line.text) ? [{ page: line.page, step }] : [];
    });
    const usual = commonest(steps, ({ step }) => step) ?? 1.25;
    const byPage = new Map(lines.map(({ page }): [number, number[]] => [page, []]));
    for (const { page, step } of steps) byPage.get(page)?.push(step);
    for (const [page, own] of byPage)
      this.leadings.set(page, own.length < 5 ? usual : (commonest(own, (step) => step) ?? usual));
  }

  /** Justified text and a clause's run-in heading have wide gaps too, but a sentence goes on around them. */
  isRow(index: number): boolean {
    const [line, next] = [this.lines[index], this.lines[index + 1]];
    if (!line || line.cells.length < 2) return false;
    const runsOn = next?.cells.length === 1 && /^\p{Ll}/u.test(next.text) && !this.endsShort(index, next);
    const isClause = line.cells.length <= 3 && ITEM_START.test(line.text) && (line.cells.at(-1)?.text.length ?? 0) > 50;
    return !runsOn && !isClause;
  }

  continues(index: number, paragraph: Line[]): boolean {
    const [above, line] = [this.lines[index - 1], this.lines[index]];
    if (!above || !line || RULE.test(above.text) || RULE.test(line.text) || LEADER.test(above.text.slice(-20)))
      return false;
    // A line that is mostly inline code is measured by that smaller type.
    const tolerance = !(above.font && line.font) && /^\p{Ll}/u.test(line.text) ? 0.3 : 0.12;
    if (Math.abs(above.size - line.size) > tolerance * line.size || line.text.startsWith("• ")) return false;
    const endsSentence = SENTENCE_END.test(above.text.slice(-6));
    const startsItem = ITEM_START.test(line.text);
    const followsHeading = paragraph.length === 1 && standaloneHeading(above.text, false) !== undefined;
    if (startsItem && (followsHeading || ITEM_END.test(above.text.slice(-8)))) return false;

    const isShort = this.endsShort(index - 1, line);
    const runsOn = !endsSentence && !startsItem && /^\p{Ll}/u.test(line.text);
    const isHeading = line.text.length < above.text.length && standaloneHeading(line.text, false) !== undefined;
    const step = (line.y - above.y) / line.size;
    if (line.page !== above.page || step < 0 || step > (this.leadings.get(line.page) ?? 1.25) * 1.25 + 0.05) {
      // Across a gap, a column or a page, only an unfinished sentence shows that the paragraph goes on.
      const isWrapped = paragraph.slice(-2).some(({ text }) => text.length >= MIN_WRAPPED_LENGTH);
      if (endsSentence || startsItem || isHeading || followsHeading || !isWrapped) return false;
      const isMidSentence = paragraph.length > 1 && /[\p{L},-]$/u.test(above.text);
      const turns = line.page !== above.page || step < 0 || line.followsPageNumber === true;
      return runsOn
        ? turns || isMidSentence || !isShort
        : !isShort && (turns || isMidSentence) && !FIELD.test(line.text);
    }
    if (runsOn) return true;
    if (isShort) return above.text.endsWith(",") && above.text.length >= MIN_WRAPPED_LENGTH;
    if (endsSentence && isHeading && /\p{Ll}/u.test(above.text) && !line.text.endsWith(".")) return false;
    if (FIELD.test(above.text) && FIELD.test(line.text)) return false;
    const changesFont = above.font && line.font && above.font !== line.font;
    if (paragraph.length === 1 && changesFont && above.text.length < 80) return false;
    const isIndented = line.left - above.left > line.size && (paragraph.length > 1 || !ITEM_START.test(above.text));
    return !(endsSentence && isIndented);
  }

  /** Whether the first word of `next` would have fitted on this line, so that the author ended it. */
  private endsShort(index: number, next: Line): boolean {
    const line = this.lines[index];
    if (!line) return true;
    const column = this.lines
      .slice(Math.max(0, index - MARGIN_WINDOW), index + MARGIN_WINDOW)
      .filter((other) => other.left < line.right && other.right > line.left && other.cells.length === 1);
    const alike = column.filter(({ left, size }) => Math.abs(left - line.left) < 2 && Math.abs(size - line.size) < 0.5);
    const rightsOf = (lines: Line[]): number[] =>
      lines.map(({ right }) => right).sort((first, second) => second - first);
    const [own, all] = [rightsOf(alike), rightsOf(column)];
    // An abstract or a quotation has a margin of its own, which shows in several long lines that reach it.
    const [first = 0, , third = 0] = own;
    const hasOwnMargin = first - third < 2 * line.size && third - line.left > 20 * line.size;
    const margin = hasOwnMargin ? first : (all[all.length > 8 ? 1 : 0] ?? line.right);
    const wordLength = /^[\u2e80-\uffff]/.test(next.text) ? 1 : next.text.search(/ |$/);
    const wordWidth = (wordLength * (next.right - next.left)) / next.text.length;
    const isNarrow = line.right - line.left < 12 * line.size;
    return isNarrow || margin - line.right > wordWidth + Math.max(2 * line.size, 0.08 * (margin - line.left));
  }
}
