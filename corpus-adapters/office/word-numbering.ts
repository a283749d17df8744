import { numeral } from "./numerals.js";
import type { WordStyles } from "./word-styles.js";
import { child, type Element, findAll, isOn, setting } from "./xml.js";

const LEVEL_COUNT = 9;

interface List {
  levels: (Element | undefined)[];
  /** Shared by the lists of one definition, which Word counts as one. */
  counts: (number | undefined)[];
  /** The levels that start afresh where this list first uses them. */
  restarts: Map<number, number>;
}

/** Works out the numbers that Word shows before paragraphs, and does not store. Ask in document order. */
export class WordNumbering {
  private readonly lists = new Map<string | undefined, List>();
  private readonly styles: WordStyles;

  constructor(numbering: Element | undefined, styles: WordStyles) {
    this.styles = styles;
    const definitions = findAll(numbering, "abstractNum");
    const byId = new Map(definitions.map((it) => [it.attributes.abstractNumId, it]));
    const byStyle = new Map(definitions.map((it) => [setting(it, "styleLink"), it]));
    const counts = new Map<Element | undefined, List["counts"]>();
    for (const instance of findAll(numbering, "num")) {
      const named = byId.get(setting(instance, "abstractNumId"));
      const link = setting(named, "numStyleLink");
      const definition = link === undefined ? named : byStyle.get(link);
      const list: List = { levels: [], counts: counts.get(definition) ?? [], restarts: new Map() };
      counts.set(definition, list.counts);
      for (const level of findAll(definition, "lvl")) list.levels[levelOf(level.attributes.ilvl)] = level;
      for (const override of findAll(instance, "lvlOverride")) {
        const index = levelOf(override.attributes.ilvl);
        list.levels[index] = child(override, "lvl") ?? list.levels[index];
        const start = setting(override, "startOverride");
        if (start !== undefined) list.restarts.set(index, Number(start) || 0);
      }
      this.lists.set(instance.attributes.numId, list);
    }
  }

  /** Counts a paragraph, and returns its label: "4.2", "(a)", "-" for a bullet, or nothing outside a list. */
  next(properties: Element | undefined): string | undefined {
    const list = this.lists.get(this.styles.inherited(properties, "numPr", "numId"));
    if (!list) return undefined;
    const { levels, counts, restarts } = list;
    const index = this.levelIndex(properties, list);
    const startOf = (at: number): number => Number(setting(levels[at], "start")) || 0;

    for (let outer = 0; outer < index; outer++) counts[outer] ??= startOf(outer);
    counts[index] = restarts.get(index) ?? (counts[index] ?? startOf(index) - 1) + 1;
    restarts.delete(index);
    for (let inner = index + 1; inner < LEVEL_COUNT; inner++) {
      if (index < Number(setting(levels[inner], "lvlRestart") ?? LEVEL_COUNT)) counts[inner] = undefined;
    }

    const level = levels[index];
    if (setting(level, "numFmt") === "bullet") return "-";
    return setting(level, "lvlText")?.replace(/%([1-9])/g, (_, digit: string) => {
      const at = Number(digit) - 1;
      const format = setting(levels[at], "numFmt") ?? "decimal";
      // "Legal" numbering shows Article IV as the 4 of Section 4.01.
      const isArabic = isOn(child(level, "isLgl")) && format !== "decimalZero";
      return numeral(counts[at] ?? startOf(at), isArabic ? "decimal" : format);
    });
  }

  private levelIndex(properties: Element | undefined, { levels }: List): number {
    const style = setting(properties, "pStyle");
    const linked = style === undefined ? -1 : levels.findIndex((level) => setting(level, "pStyle") === style);
    const direct = setting(properties, "numPr", "ilvl");
    return direct === undefined && linked >= 0 ? linked : levelOf(this.styles.inherited(properties, "numPr", "ilvl"));
  }
}

function levelOf(written: string | undefined): number {
  return /^[0-8]$/.test(written ?? "") ? Number(written) : 0;
}
