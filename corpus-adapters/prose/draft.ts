/** A paragraph as a reader sees it: one line of text, with no markup left. */
export interface Prose {
  text: string;
  /** In order of `start`. Marks of different kinds may overlap. */
  marks: Mark[];
  /** For each UTF-16 unit of `text`, its index in the raw paragraph. Never decreases. */
  rawOffsets: number[];
}

/** A stretch of `Prose.text`, end excluded, that the author set apart. */
export interface Mark {
  kind: "code" | "link" | "strong" | "emphasis";
  start: number;
  end: number;
}

/** Handles the markup that may start at `index`. Returns where reading resumes, or nothing if it is not markup. */
export type InlineRule = (draft: Draft, index: number) => number | undefined;

const WHITESPACE = /\s/;
const CJK = /[\u2e80-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef]/;

/** A raw paragraph and the edits that turn it into prose. Edits never move text, so every position is a raw one. */
export class Draft {
  readonly source: string;
  private readonly replacements = new Map<number, { end: number; text: string }>();
  private readonly marks: Mark[] = [];

  constructor(source: string) {
    this.source = source;
  }

  /** Matches a sticky pattern at `index`. */
  match(pattern: RegExp, index: number): RegExpExecArray | null {
    pattern.lastIndex = index;
    return pattern.exec(this.source);
  }

  /** Returns `end`, which is where a rule usually resumes. */
  replace(start: number, end: number, text: string): number {
    if (end > start) this.replacements.set(start, { end, text });
    return end;
  }

  hide(start: number, end: number): number {
    return this.replace(start, end, "");
  }

  mark(kind: Mark["kind"], start: number, end: number): void {
    this.marks.push({ kind, start, end });
  }

  /** Keeps only `[keptStart, keptEnd)` of `[start, end)`. Returns `end`. */
  unwrap(start: number, keptStart: number, keptEnd: number, end: number, kind?: Mark["kind"]): number {
    this.hide(start, keptStart);
    if (kind) this.mark(kind, keptStart, keptEnd);
    return this.hide(keptEnd, end);
  }

  toProse(): Prose {
    const output = new CollapsedText();
    for (let index = 0; index < this.source.length; ) {
      const replacement = this.replacements.get(index);
      if (replacement) for (const unit of replacement.text.split("")) output.append(unit, index);
      else output.append(this.source.charAt(index), index);
      index = replacement?.end ?? index + 1;
    }
    const { rawOffsets } = output;
    const text = output.units.join("");
    return { text, marks: placeMarks(this.marks, text, rawOffsets, this.source.length), rawOffsets };
  }
}

/** Holds whitespace back until the next character shows whether a space is due. */
class CollapsedText {
  readonly units: string[] = [];
  readonly rawOffsets: number[] = [];
  private gapOffset: number | undefined;
  private gapHasLineBreak = false;

  append(unit: string, rawOffset: number): void {
    if (unit <= " " || (unit > "~" && WHITESPACE.test(unit))) {
      this.gapOffset ??= rawOffset;
      this.gapHasLineBreak ||= unit === "\n";
      return;
    }
    if (this.gapOffset !== undefined) {
      const previous = this.units.at(-1);
      if (previous !== undefined && !(this.gapHasLineBreak && CJK.test(previous) && CJK.test(unit))) {
        this.units.push(" ");
        this.rawOffsets.push(this.gapOffset);
      }
      this.gapOffset = undefined;
      this.gapHasLineBreak = false;
    }
    this.units.push(unit);
    this.rawOffsets.push(rawOffset);
  }
}

function placeMarks(rawMarks: Mark[], text: string, rawOffsets: number[], rawLength: number): Mark[] {
  if (rawMarks.length === 0) return [];
  const textOffsets: number[] = [];
  for (let raw = 0, offset = 0; raw <= rawLength; raw++) {
    while ((rawOffsets[offset] ?? rawLength) < raw) offset++;
    textOffsets.push(offset);
  }
  return rawMarks
    .map((mark): Mark => {
      const start = textOffsets[mark.start] ?? 0;
      const end = textOffsets[mark.end] ?? 0;
      return {
        kind: mark.kind,
        start: text[start] === " " ? start + 1 : start,
        end: text[end - 1] === " " ? end - 1 : end,
      };
    })
    .filter(({ start, end }) => start < end)
    .sort((first, second) => first.start - second.start || second.end - first.end);
}
