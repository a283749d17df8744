import type { LinkList } from "../links.js";
import type { Relationships } from "./package.js";
import { child, type Element, isOn, setting } from "./xml.js";

/** Deleted text, properties, ruby glosses, and the second copy of a drawing that is kept for older programs. */
const LEFT_OUT = new Set(["del", "moveFrom", "pPr", "rPr", "sdtPr", "rt", "Fallback"]);
const CHARACTERS = new Map([
  ["tab", " "],
  ["ptab", " "],
  ["br", " "],
  ["cr", " "],
  ["noBreakHyphen", "-"],
]);

export interface RunContext {
  relationships: Relationships;
  links: LinkList;
  /** The mark for a reference to a footnote or an endnote. */
  noteMark(reference: Element): string;
}

/** The text of one Word paragraph, with tracked changes accepted. */
export class ParagraphText {
  text = "";
  isAllBold = true;
  /** Text boxes anchored here, to be read after it. */
  readonly boxes: Element[] = [];
  private readonly context: RunContext;

  constructor(paragraph: Element, context: RunContext) {
    this.context = context;
    this.read(paragraph);
  }

  private read(parent: Element): void {
    for (const element of parent.children) {
      const { name, attributes } = element;
      if (name === "t") this.addText(element.text, child(parent, "rPr"));
      else if (name === "txbxContent") this.boxes.push(element);
      else if (name === "footnoteReference" || name === "endnoteReference") this.text += this.context.noteMark(element);
      else if (CHARACTERS.has(name)) this.text += CHARACTERS.get(name);
      else if (!LEFT_OUT.has(name)) {
        const start = this.text.length;
        this.read(element);
        const target = name === "hyperlink" ? this.context.relationships.get(attributes["r:id"])?.target : undefined;
        if (target) this.context.links.add(target.replaceAll("\\", "/"), this.text.slice(start).trim());
      }
    }
  }

  private addText(text: string, properties: Element | undefined): void {
    if (isOn(child(properties, "vanish"))) return;
    if (text.trim() !== "" && !isOn(child(properties, "b"))) this.isAllBold = false;
    // Run together, a raised 8 after a 2 would read as 28.
    const isPower =
      setting(properties, "vertAlign") === "superscript" && /^\d/.test(text) && /\d/.test(this.text.slice(-1));
    this.text += isPower ? `^${text}` : text;
  }
}
