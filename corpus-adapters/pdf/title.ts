/** A heading near the top of the first page. */
export interface Candidate {
  text: string;
  size: number;
  /** How many paragraphs stand above it. */
  position: number;
}

/** What gets stamped above a document's title, and the headings of its parts. */
const STAMP =
  /^(?:(?:exhibit|annex|appendix|schedule|ex-) ?[\w.() -]{1,12}|draft|(?:confidential|execution|redacted)(?: \w+){0,2})$/i;
const PART = /^(?:\d{1,2}[. ]|(?:article|section) |(?:table of )?contents$|abstract$)/i;
/** On a cover, this tells the title from the names of those who wrote or signed it. */
const KIND_OF_DOCUMENT =
  /\b(?:agreement|contract|amendment|lease|report|policy|manual|handbook|guide|plan|specification|minutes)\b/i;

/** A file's stated title is often left over from a template, so it comes first only if the page shows it too. */
export function chooseTitle(headings: Candidate[], declared: string | undefined, opening: string): string | undefined {
  const stated = declared && !STAMP.test(declared) ? declared : undefined;
  if (stated && opening.toLowerCase().includes(stated.toLowerCase())) return stated;
  const namesKind = ({ text }: Candidate): number => Number(KIND_OF_DOCUMENT.test(text));
  const [best] = headings
    .filter(({ text }) => !STAMP.test(text) && !PART.test(text))
    .filter((heading, index) => index === 0 || heading.position === 0 || namesKind(heading))
    .sort((first, second) => second.size - first.size || namesKind(second) - namesKind(first));
  return best?.text ?? stated;
}
