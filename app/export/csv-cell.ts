/** A spreadsheet would run the first kind as a formula, and turn the second into a number or a date. */
const NOT_KEPT_AS_TEXT = /^\s*[=+\-@＝＋－＠]|^[\t\r]|^[\d\s.,:/eE%-]+$/;

/** A field, as RFC 4180 has it, that a spreadsheet shows as the text that it is. */
export function csvCell(text: string): string {
  const line = text.replace(/\s*[\r\n]\s*/g, " ");
  return `"${NOT_KEPT_AS_TEXT.test(line) ? "'" : ""}${line.replaceAll('"', '""')}"`;
}
