import { LinkList } from "../links.js";
import { looksLikeProse } from "../prose-detection.js";
import { type Context, innerContext, ROOT_CONTEXT, roleWithin } from "./context.js";
import { collapse, InlineText } from "./inline-text.js";
import { Page } from "./page.js";
import type { Role } from "./roles.js";

/** A block with more of its text in links than this is navigation. */
const MAX_LINKED_SHARE = { sentence: 0.85, fragment: 0.6 };
/** A cell that has more blocks after this much text belongs to a layout table. */
const MAX_CELL_LENGTH = 600;

/** Turns a parser's events into a page of readable text. */
export class Renderer {
  readonly page = new Page();
  readonly links = new LinkList();
  documentTitle = "";
  /** The first top-level heading of the main content. */
  mainHeading: string | undefined;

  private readonly open: { role: Role; outer: Context }[] = [];
  private context = ROOT_CONTEXT;
  private readonly inline = new InlineText();
  private needsBullet = false;
  /** The finished cells of the current row, unless its table turned out to be mere layout. */
  private row: string[] | undefined;

  get depth(): number {
    return this.open.length;
  }

  onopentag(tag: string, attributes: Record<string, string>): void {
    const outer = this.context;
    const role = roleWithin(outer, tag, attributes);
    this.open.push({ role, outer });
    if (role === "inline") return;
    this.enter(role, attributes);
    this.context = innerContext(outer, role, tag);
  }

  ontext(text: string): void {
    if (this.context.visibility !== "shown") return;
    // Run together, 2<sup>8</sup> would read as 28.
    const isPower = this.open.at(-1)?.role === "superscript" && /^[-−]?\d/.test(text) && this.inline.endsInDigit;
    this.inline.append(isPower ? `^${text}` : text);
  }

  onclosetag(): void {
    const element = this.open.pop();
    if (!element) return;
    this.leave(element.role);
    this.context = element.outer;
  }

  onend(): void {
    this.endRow();
    this.endBlock();
  }

  private enter(role: Role, attributes: Record<string, string>): void {
    switch (role) {
      case "hidden":
      case "chrome":
      case "banner":
      case "superscript":
      case "cell":
        return;
      case "link":
        if (attributes.href !== undefined) this.inline.startLink(attributes.href);
        return;
      case "code":
        this.inline.startCode();
        return;
      case "break":
        this.inline.append("\n");
        return;
      case "row":
      case "table":
      case "heading":
      case "preformatted":
        // A table that holds these, or that frames a callout, is layout rather than data.
        this.endRow();
        this.endBlock();
        if (role === "row" && this.context.kind !== "aside") this.row = [];
        return;
      default:
        this.endBlock();
        this.needsBullet ||= role === "item";
    }
  }

  private leave(role: Role): void {
    switch (role) {
      case "inline":
      case "hidden":
      case "chrome":
      case "banner":
      case "break":
      case "superscript":
        return;
      case "link":
        this.inline.endLink(this.links);
        return;
      case "code":
        this.inline.endCode();
        return;
      case "cell":
        if (this.row) this.row.push(collapse(this.inline.take().written));
        else this.endBlock();
        return;
      case "row":
        this.endRow();
        return;
      default:
        this.endBlock();
        if (role === "item") this.needsBullet = false;
    }
  }

  private endRow(): void {
    const cells = this.row?.filter((cell) => cell !== "") ?? [];
    if (this.row && cells.length > 0) this.page.addRow(cells.length > 1 ? this.row : cells);
    this.row = undefined;
  }

  private endBlock(): void {
    if (this.inline.length === 0) return;
    const { form, kind, inMain } = this.context;
    if (this.row && this.inline.length < MAX_CELL_LENGTH) {
      this.inline.append(" ");
      return;
    }
    this.endRow();
    const { written, linkedLength } = this.inline.take();
    if (form === "preformatted") {
      if (written.trim() !== "") this.page.addCode(written.replace(/^\n+/, "").trimEnd());
      return;
    }
    const text = collapse(written);
    if (text === "" || text === "\u200b") return;

    if (form === "title") {
      this.documentTitle ||= text;
    } else if (typeof form === "number") {
      this.page.addHeading(form, text);
      if (form === 1 && inMain) this.mainHeading ??= text;
    } else {
      const line = this.needsBullet ? `- ${text}` : text;
      const maxLinked = text.length * MAX_LINKED_SHARE[/[.:。]/.test(text.slice(-1)) ? "sentence" : "fragment"];
      const isProse = form === "prose" && linkedLength <= maxLinked && looksLikeProse([text]);
      if (isProse) this.page.addParagraph(line, kind);
      else this.page.addLine(line);
    }
    this.needsBullet = false;
  }
}
