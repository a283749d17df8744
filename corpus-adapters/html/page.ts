import type { Heading, Paragraph } from "../adapter.js";

/** The readable text of a page, written block by block, and where its headings and paragraphs landed. */
export class Page {
  readonly headings: Heading[] = [];
  readonly paragraphs: Paragraph[] = [];
  protected readonly lines: string[] = [];
  protected afterRow = false;

  get text(): string {
    return this.lines.length === 0 ? "" : `${this.lines.join("\n")}\n`;
  }

  addHeading(depth: number, text: string): void {
    this.headings.push({ line: this.addLine(`${"#".repeat(depth)} ${text}`), depth, text });
  }

  addParagraph(text: string, kind: Paragraph["kind"]): void {
    const line = this.addLine(text);
    this.paragraphs.push({ startLine: line, endLine: line, kind });
  }

  addRow(cells: string[]): void {
    const line = cells.join(" | ").trim();
    if (this.afterRow) this.lines.push(line);
    else this.addLine(line);
    this.afterRow = true;
  }

  addCode(code: string): void {
    let fence = "```";
    for (const [run] of code.matchAll(/`{3,}/g)) if (run.length >= fence.length) fence = `${run}\``;
    this.addLine(fence);
    for (const line of code.split(/\r\n?|\n/)) this.lines.push(line);
    this.lines.push(fence);
  }

  /** Starts a block, and returns its line number. */
  addLine(text: string): number {
    if (this.lines.length > 0) this.lines.push("");
    this.afterRow = false;
    return this.lines.push(text);
  }
}
