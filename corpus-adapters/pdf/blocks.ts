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
/** How many lines on each side show where the margin is. */
const MARGIN_WINDOW = 12;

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
    const isClause = line.cells.length <= 3 && ITEM_START.test(line.text) && (line.cells.at(-1)?.length ?? 0) > 50;
    return !runsOn && !isClause;
  }

  continues(index: number, paragraph: Line[]): boolean {
    const [above, line] = [this.lines[index - 1], this.lines[index]];
    if (!above || !line || RULE.test(above.text) || RULE.test(line.text)) return false;
    if (Math.abs(above.size - line.size) > 0.12 * line.size || line.text.startsWith("• ")) return false;
    const endsSentence = SENTENCE_END.test(above.text.slice(-6));
    const startsItem = ITEM_START.test(line.text);
    if (startsItem && ITEM_END.test(above.text.slice(-8))) return false;

    const isShort = this.endsShort(index - 1, line);
    const runsOn = !endsSentence && !startsItem && /^\p{Ll}/u.test(line.text);
    const step = (line.y - above.y) / line.size;
    const leading = this.leadings.get(line.page) ?? 1.25;
    if (line.page !== above.page || step < 0 || step > leading * 1.25 + 0.05) {
      // Across a break, only an unfinished sentence shows that the paragraph goes on.
      const isRunningText = above.text.length > 40 && standaloneHeading(above.text, false) === undefined;
      const isBreak = line.page !== above.page || step < 0 || line.followsPageNumber === true;
      if (runsOn) return isRunningText && (isBreak || !isShort);
      return (
        isBreak &&
        isRunningText &&
        !endsSentence &&
        !isShort &&
        !startsItem &&
        standaloneHeading(line.text, false) === undefined
      );
    }
    if (runsOn) return true;
    if (isShort) return above.text.endsWith(",") && above.text.length > 40;
    if (paragraph.length === 1 && above.font && line.font && above.font !== line.font && above.text.length < 80)
      return false;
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
    const sameIndent = column.filter(
      (other) => Math.abs(other.left - line.left) < 2 && Math.abs(other.size - line.size) < 0.5,
    );
    // An abstract or a quotation has margins of its own.
    const rights = (sameIndent.length >= 4 ? sameIndent : column)
      .map(({ right }) => right)
      .sort((first, second) => second - first);
    const margin = rights[Math.floor(rights.length / 8)] ?? line.right;
    const wordLength = /^[\u2e80-\uffff]/.test(next.text) ? 1 : next.text.search(/ |$/);
    const wordWidth = (wordLength * (next.right - next.left)) / next.text.length;
    const isNarrow = line.right - line.left < 12 * line.size;
    return isNarrow || margin - line.right > wordWidth + Math.max(2 * line.size, 0.08 * (margin - line.left));
  }
}
