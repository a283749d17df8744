import type { Outline } from "./code/outline.js";

/** Turns the bytes of one file format into citable text. */
export interface CorpusAdapter {
  /** Part of a document's identity: the same bytes under the same adapter always give the same capture. */
  name: string;
  /** Lowercase file name endings, dot included. The longest match wins. */
  extensions: string[];
  /** Throws `UnreadableFile` when the bytes are not of this format. */
  capture(bytes: Uint8Array): Capture | Promise<Capture>;
}

/** The inline syntax of a capture's paragraphs. `comment` is prose behind comment markers. */
export type Markup = "markdown" | "rst" | "plain" | "comment";

/** A file's text and structure. Lines count from 1, ranges include both ends, and every list is in line order. */
export interface Capture {
  /** Well-formed, with `\n` line ends. For formats that are text already, the lines are the file's own. */
  text: string;
  markup: Markup;
  /** The title that the document gives itself, without markup. */
  title: string | undefined;
  headings: Heading[];
  /** Running prose alone: never code, tables, navigation or licence headers. */
  paragraphs: Paragraph[];
  links: Link[];
  symbols: CodeSymbol[];
  /** For code that was parsed. */
  outline?: Outline;
  /** For formats with pages, slides, sheets or messages: where each starts. */
  places?: Place[];
  /** What the file holds that the text lacks, and what to do about it, such as scanned pages. `status` lists it. */
  missing?: string;
  /** What its bytes were read as, if they were text and not UTF-8. `status` lists it. */
  encoding?: string;
  /** The outside program that helped to read it. */
  program?: "tesseract" | "soffice";
  /** The other names by which links may call it. */
  aliases?: string[];
  /** It is a conversation with an agent. */
  isTranscript?: true;
  /** The day that it was written or last revised, as `YYYY-MM-DD`, where its format records one. */
  date?: string;
  /** Who wrote it, where its format records that. */
  authors?: string[];
  /** For a conversation: where each message starts. It runs to the next. */
  messages?: Message[];
  /** The people whom its format knows by more than one name, such as an address or a handle. */
  people?: Person[];
}

export interface Message {
  line: number;
  author?: string;
  /** As `YYYY-MM-DD`. */
  date?: string;
}

export interface Person {
  name: string;
  otherNames: string[];
}

export interface Place {
  line: number;
  /** As a citation shows it: "page 3", "slide 2", "sheet Budget". */
  label: string;
  /** Where the tool that it came from shows it, such as a message's permalink. Always https. */
  url?: string;
}

export interface Heading {
  line: number;
  /** 1 for the outermost. */
  depth: number;
  /** Without markup or anchors. */
  text: string;
  /** The anchor that its author gave it, as in `{#setup}`. */
  anchor?: string;
}

export interface Paragraph {
  startLine: number;
  endLine: number;
  /**
   * `item` is in a list; `quote` is a block quote, often a summary; `aside` is a callout, such as a warning;
   * `summary` is the `description` field of front matter, name and quotes included.
   */
  kind: "body" | "item" | "quote" | "aside" | "summary";
}

/** A reference that may lead to another file of the corpus: a link, an import or an include. */
export interface Link {
  /** A path with `/`, as written but without its fragment or query. Its extension may be missing. */
  target: string;
  /** Without markup; empty for an import. */
  label: string;
}

/** A declaration in source code. The scanner finds only top-level ones, and gives no end, signature or owner. */
export interface CodeSymbol {
  name: string;
  kind: "module" | "type" | "function";
  line: number;
  endLine?: number;
  /** Its declaration on one line, without its body. */
  signature?: string;
  /** The type that it is a member of. A function that has one is a method. */
  owner?: string;
  /** The lines of the comment or docstring that documents it; both equal to `line` when it has none. */
  commentLine: number;
  commentEndLine: number;
}

/** A file that cannot become text. The message is the reason shown to the user. */
export class UnreadableFile extends Error {}
