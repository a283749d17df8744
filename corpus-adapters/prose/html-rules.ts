import { Parser } from "htmlparser2";
import type { InlineRule, Mark } from "./draft.js";

const TAG = /<(\/?)([A-Za-z][\w-]*)(\s[^<>]*|\/)?>/y;
const CLOSING_TAGS = /<\/([A-Za-z][\w-]*)>/g;
const COMMENT = /<!--[^<>]*-->/y;
const ENTITY = /&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,30});/iy;

const BREAKING_TAGS = new Set(
  "blockquote br center dd div dl dt h1 h2 h3 h4 h5 h6 hr li ol p para remarks summary td th tr ul".split(" "),
);
const INLINE_TAGS = new Set("abbr cite del font img ins mark small span sub sup u wbr".split(" "));
const MARK_KINDS = new Map<string, Mark["kind"]>([
  ["a", "link"],
  ["b", "strong"],
  ["strong", "strong"],
  ["i", "emphasis"],
  ["em", "emphasis"],
  ["dfn", "emphasis"],
  ["var", "emphasis"],
  ["c", "code"],
  ["code", "code"],
  ["kbd", "code"],
  ["samp", "code"],
  ["tt", "code"],
]);

/** Removes tags, but leaves type parameters (`List<T>`) and placeholders (`<name>`). */
export function htmlTags(): InlineRule {
  const openedAt = new Map<string, number>();
  let closedNames: Set<string | undefined> | undefined;
  return (draft, index) => {
    const comment = draft.match(COMMENT, index);
    if (comment) return draft.hide(index, index + comment[0].length);
    const tag = draft.match(TAG, index);
    if (!tag) return undefined;

    const [whole, slash, written = "", attributes = ""] = tag;
    const name = written.toLowerCase();
    const kind = MARK_KINDS.get(name);
    closedNames ??= new Set(Array.from(draft.source.matchAll(CLOSING_TAGS), (closing) => closing[1]));
    const isKnown = kind !== undefined || BREAKING_TAGS.has(name) || INLINE_TAGS.has(name);
    const couldBeType = /^[A-Z]$/.test(written) && (written !== "P" || /\w/.test(draft.source.charAt(index - 1)));
    if (!(closedNames.has(written) || /=["'{]|\/$/.test(attributes) || (isKnown && !couldBeType))) return undefined;

    const end = index + whole.length;
    const start = openedAt.get(name);
    if (slash && kind && start !== undefined) draft.mark(kind, start, index);
    if (slash) openedAt.delete(name);
    else openedAt.set(name, end);
    // Run together, 2<sup>8</sup> would read as 28.
    const isPower =
      name === "sup" && !slash && /^\d[-\d]/.test(draft.source.charAt(index - 1) + draft.source.charAt(end));
    if (isPower) return draft.replace(index, end, "^");
    return draft.replace(index, end, BREAKING_TAGS.has(name) ? " " : "");
  };
}

export const entity: InlineRule = (draft, index) => {
  const written = draft.match(ENTITY, index)?.[0];
  if (written === undefined) return undefined;
  let decoded = "";
  new Parser({
    ontext: (text) => {
      decoded += text;
    },
  }).end(written);
  // An unknown name comes back with its semicolon, and may be half decoded: "&notes;" as "¬es;".
  return decoded.length > 1 && decoded.endsWith(";")
    ? undefined
    : draft.replace(index, index + written.length, decoded);
};
