import type { CodeSymbol } from "../adapter.js";

/**
 * What the source scanner needs to know of a programming language.
 * Patterns are sticky: they are tried on the whole text, at the start of a top-level line.
 */
export interface Language {
  name: string;
  extensions: string[];
  comments: CommentSyntax;
  /** The first that matches wins. Each captures the declared name in group 1. */
  declarations?: [kind: CodeSymbol["kind"], pattern: RegExp][];
  imports?: ImportSyntax;
  /** What may stand between a comment and its declaration, or above the file's header: annotations, attributes. */
  attribute?: RegExp;
  /** How lines start that come by the thousand and never matter, so that no pattern is tried on them. */
  inertPrefix?: string;
  /** Whether a comment documents the declaration after it across one blank line, as in GNU style. */
  allowsGap?: boolean;
  /** Whether `//!` documents the file around it rather than the declaration after it. */
  hasInnerComments?: boolean;
  /** Whether a string under a declaration documents it. */
  hasDocstrings?: boolean;
  /** How far a type may be indented and still be top-level, where a namespace wraps the file. */
  namespaceIndent?: number;
}

export interface CommentSyntax {
  line: string[];
  block: [open: string, close: string][];
}

export interface ImportSyntax {
  pattern: RegExp;
  /** Turns a match into paths with `/`. By default group 1 is the path. */
  toPaths?: (match: RegExpExecArray) => string[];
}
