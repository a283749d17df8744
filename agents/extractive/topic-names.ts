import type { Prose } from "../../corpus-adapters/prose.js";
import { NameFinder } from "../../wiki/name-finder.js";
import { isEverydayWord, nameKey, spellingKey } from "../../wiki/names.js";
import { type Definition, definitionIn } from "./definitions.js";
import { isMarked, type Span } from "./sentences.js";

/** Recognises one topic in prose. */
export class TopicNames {
  readonly #finder = new NameFinder<string>();
  readonly #keys: Set<string>;
  readonly #stems: string[];

  constructor(names: string[]) {
    for (const name of names) this.#finder.add(name, name);
    this.#keys = new Set(names.map(nameKey));
    this.#stems = [...this.#keys].map((key) => key.replace(/[^\p{L}\p{N}]/gu, "").replace(/(?<=...)[ey]$/, ""));
  }

  /** A quick test that spares most paragraphs a proper reading. */
  mightBeIn(raw: string): boolean {
    const letters = /^\p{ASCII}*$/u.test(raw) ? raw.toLowerCase() : spellingKey(raw);
    const packed = letters.replace(/[^\p{L}\p{N}]+/gu, "");
    return this.#stems.some((stem) => packed.includes(stem));
  }

  isExactly(text: string): boolean {
    return this.#keys.has(nameKey(text));
  }

  isIn(text: string): boolean {
    return this.#finder.find(text).length > 0;
  }

  /**
   * Where the sentence first names the topic unmistakably, counted from its start.
   * An everyday word counts only as code, as a link, or with a capital that the sentence did not give it.
   */
  firstSureMention(prose: Prose, sentence: Span): number | undefined {
    const text = prose.text.slice(sentence.start, sentence.end);
    return this.#finder.find(text).find(({ start, end, values }) => {
      const span = { start: sentence.start + start, end: sentence.start + end };
      const written = text.slice(start, end);
      const isAcronymMisread = values.every((name) => /^[A-Z]+$/.test(name)) && !/^[A-Z]+s?$/.test(written);
      if (!values.every(isEverydayWord) && !isAcronymMisread) return true;
      const isWholeMark = prose.marks.some(
        (mark) =>
          mark.kind !== "emphasis" &&
          mark.kind !== "strong" &&
          mark.start >= span.start - 1 &&
          mark.end <= span.end + 2 &&
          mark.end > span.start,
      );
      const isProperNoun =
        values.includes(written) &&
        /^\p{Lu}/u.test(written) &&
        start > 0 &&
        !isMarked(prose.marks, "code", span) &&
        !/(?<!^)\b\p{Lu}\w* $/u.test(text.slice(0, start)) &&
        !/^ \p{Lu}/u.test(text.slice(end));
      return isWholeMark || isProperNoun;
    })?.start;
  }

  /** The sentence's definition, if what it defines is this topic. */
  definitionIn(sentence: string): Definition | undefined {
    const definition = definitionIn(sentence);
    return definition && this.isExactly(definition.subject) ? definition : undefined;
  }
}
