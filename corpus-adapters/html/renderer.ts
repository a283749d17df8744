import { LinkList } from "../links.js";
import { looksLikeProse } from "../prose-detection.js";
import { Page } from "./page.js";
import { type Role, roleOf } from "./roles.js";

/** What holds for the text inside an element. Most elements change nothing, and share their parent's. */
interface Context {
  /** In `chrome` only the main content is shown, should it be nested there; in a `banner`, also the main heading. */
  visibility: "shown" | "banner" | "chrome" | "hidden";
  inMain: boolean;
  kind: "body" | "item" | "aside";
  /** What a block of text here becomes. A number is the depth of a heading. */
  form: "prose" | "label" | "preformatted" | "title" | number;
  inCode: boolean;
}

const ROOT: Context = { visibility: "shown", inMain: false, kind: "body", form: "prose", inCode: false };
const PERMALINK = /^[\s\u200b]*[¶§#🔗\uf0c1][\s\u200b]*$/u;
/** A block with more of its text in links than this is navigation. */
const MAX_LINKED_SHARE = 0.85;

/** Turns a parser's events into a page of readable text. */
export class Renderer {
  readonly page = new Page();
  readonly links = new LinkList();
  documentTitle = "";
  /** The first top-level heading of the main content, and of the whole page. */
  mainHeading: string | undefined;
  firstHeading: string | undefined;

  private readonly open: { role: Role; outer: Context }[] = [];
  private context = ROOT;
  /** The text of the current block or cell. */
  private buffer = "";
  private linkedLength = 0;
  private link: { target: string; start: number } | undefined;
  private codeStart = 0;
  private needsBullet = false;
  /** The finished cells of the current row, unless its table turned out to be mere layout. */
  private row: string[] | undefined;

  get depth(): number {
    return this.open.length;
  }

  onopentag(tag: string, attributes: Record<string, string>): void {
    const outer = this.context;
    const role = this.effectiveRole(tag, attributes);
    this.open.push({ role, outer });
    if (role === "inline") return;
    this.enter(role, attributes);
    this.context = innerContext(outer, role, tag);
  }

  ontext(text: string): void {
    if (this.context.visibility === "shown") this.buffer += text;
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

  private effectiveRole(tag: string, attributes: Record<string, string>): Role {
    const { visibility, form, inMain, inCode } = this.context;
    if (visibility === "hidden") return "inline";
    const role = roleOf(tag, attributes, inMain);
    if (role === "hidden") return role;
    if (visibility !== "shown") {
      const reveals = (role === "main" && tag !== "article") || (visibility === "banner" && tag === "h1");
      return reveals || role === "chrome" ? role : "inline";
    }
    if (form === "preformatted") return role === "break" || role === "block" ? role : "inline";
    return role === "code" && (inCode || typeof form === "number") ? "inline" : role;
  }

  private enter(role: Role, attributes: Record<string, string>): void {
    switch (role) {
      case "hidden":
      case "chrome":
      case "banner":
        return;
      case "link":
        if (attributes.href !== undefined) this.link = { target: attributes.href, start: this.buffer.length };
        return;
      case "code":
        this.codeStart = this.buffer.length;
        return;
      case "break":
        this.buffer += "\n";
        return;
      case "cell":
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
        return;
      case "link":
        this.endLink();
        return;
      case "code":
        this.endCode();
        return;
      case "cell":
        if (this.row) this.row.push(collapse(this.takeBuffer()));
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

  private endLink(): void {
    if (!this.link) return;
    const label = this.buffer.slice(this.link.start);
    if (PERMALINK.test(label)) {
      this.buffer = this.buffer.slice(0, this.link.start);
    } else {
      this.linkedLength += label.length;
      if (!this.links.isFull) this.links.add(this.link.target, collapse(label).replaceAll("`", ""));
    }
    this.link = undefined;
  }

  private endCode(): void {
    const code = this.buffer.slice(this.codeStart);
    const content = code.trim();
    if (content === "" || content.includes("`")) return;
    this.buffer = this.buffer.slice(0, this.codeStart) + code.replace(content, () => `\`${content}\``);
  }

  private endRow(): void {
    const cells = this.row?.filter((cell) => cell !== "") ?? [];
    if (this.row && cells.length > 0) this.page.addRow(cells.length > 1 ? this.row : cells);
    this.row = undefined;
  }

  private takeBuffer(): string {
    const { buffer } = this;
    this.buffer = "";
    this.linkedLength = 0;
    this.codeStart = 0;
    if (this.link) this.link.start = 0;
    return buffer;
  }

  private endBlock(): void {
    if (this.buffer === "") return;
    const { form, kind, inMain } = this.context;
    if (this.row) {
      this.buffer += " ";
      return;
    }
    const linkedLength = this.link ? this.buffer.length : this.linkedLength;
    const written = this.takeBuffer();
    if (form === "preformatted") {
      if (written.trim() !== "") this.page.addCode(written.replace(/^\n+/, "").trimEnd());
      return;
    }
    const text = collapse(written);
    if (text === "") return;

    if (form === "title") {
      this.documentTitle ||= text;
    } else if (typeof form === "number") {
      this.page.addHeading(form, text);
      if (form === 1) this.firstHeading ??= text;
      if (form === 1 && inMain) this.mainHeading ??= text;
    } else {
      const line = this.needsBullet ? `- ${text}` : text;
      const isProse = form === "prose" && linkedLength <= text.length * MAX_LINKED_SHARE && looksLikeProse([text]);
      if (isProse) this.page.addParagraph(line, kind);
      else this.page.addLine(line);
    }
    this.needsBullet = false;
  }
}

function innerContext(outer: Context, role: Role, tag: string): Context {
  switch (role) {
    case "hidden":
    case "chrome":
    case "banner":
      return { ...outer, visibility: role };
    case "main":
      return { ...outer, visibility: "shown", inMain: true };
    case "heading":
      return { ...outer, visibility: "shown", form: Number(tag[1]) };
    case "title":
    case "label":
    case "preformatted":
      return { ...outer, form: role };
    case "item":
      return outer.kind === "body" ? { ...outer, kind: role } : outer;
    case "aside":
      return { ...outer, kind: role };
    case "code":
      return { ...outer, inCode: true };
    default:
      return outer;
  }
}

function collapse(text: string): string {
  return text
    .replace(/\s{2,}|[^\S ]/g, " ")
    .replaceAll("\u200b", "")
    .trim();
}
