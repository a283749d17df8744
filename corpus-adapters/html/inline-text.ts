import type { LinkList } from "../links.js";

/** Link labels that mean nothing without the link: permalink marks and teasers. */
const CONTROL_LABEL = /^(?:[¶§#🔗\uf0c1\u200b]|More(?:\.{3}|…)|Read more)$/u;

/** The text of the block or cell being read. It is kept in pieces, so that reworking its end never copies the rest. */
export class InlineText {
  length = 0;
  private pieces: string[] = [];
  private linkedLength = 0;
  private link: { target: string; start: number } | undefined;
  private codeStart = 0;

  get endsInDigit(): boolean {
    return /\d/.test(this.pieces.at(-1)?.slice(-1) ?? "");
  }

  append(text: string): void {
    this.pieces.push(text);
    this.length += text.length;
    if (this.link) this.linkedLength += text.length;
  }

  startLink(target: string): void {
    this.link = { target, start: this.pieces.length };
  }

  /** Adds the link to `links`, or erases it if it is only a control. */
  endLink(links: LinkList): void {
    if (!this.link) return;
    const { target, start } = this.link;
    this.link = undefined;
    const label = this.pieces.slice(start).join("").trim();
    if (CONTROL_LABEL.test(label)) this.pieces.splice(start);
    else if (!links.isFull && !target.startsWith("#")) links.add(target, collapse(label).replaceAll("`", ""));
  }

  startCode(): void {
    this.codeStart = this.pieces.length;
  }

  endCode(): void {
    const code = this.pieces.splice(this.codeStart).join("");
    const content = code.trim();
    this.pieces.push(content === "" || content.includes("`") ? code : code.replace(content, () => `\`${content}\``));
  }

  /** Returns the text so far and how much of it was in links, and starts afresh. */
  take(): { written: string; linkedLength: number } {
    const taken = { written: this.pieces.join(""), linkedLength: this.linkedLength };
    this.pieces = [];
    this.length = 0;
    this.linkedLength = 0;
    this.codeStart = 0;
    if (this.link) this.link.start = 0;
    return taken;
  }
}

export function collapse(text: string): string {
  return text.trim().replace(/\s\s+|[\t-\r\u00a0]/g, " ");
}
