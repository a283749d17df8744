import highlighter from "highlight.js/lib/common";

/** HTML in which each token is a span with a class. Nothing for a language, or a file's ending, that is not known. */
export function highlight(code: string, language: string): string | undefined {
  return highlighter.getLanguage(language) && highlighter.highlight(code, { language, ignoreIllegals: true }).value;
}
