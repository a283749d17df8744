import type { InlineRule } from "./draft.js";

const INLINE_TAG = /(\{@([A-Za-z]+)\b)([^{}]*(?:\{[^{}]*\}[^{}]*){0,4})\}/y;
const LINK_TARGET = /^\s*[^\s(|]*(?:\([^()]*\))?[\s|]*/;
const CROSS_REFERENCE = /<(?:see|seealso|paramref|typeparamref) \w+="([^"<>]*)" ?\/>/y;
const STRESS = /(?<![\w*])(?:\*\*[A-Za-z][^*]{0,80}\*\*|\*[A-Za-z][\w-]{0,40}\*|_[a-z]{2,20}_)(?![\w*])/y;

/** Javadoc's and JSDoc's `{@code x}` and `{@link Target label}`. */
export const inlineTag: InlineRule = (draft, index) => {
  const found = draft.match(INLINE_TAG, index);
  if (!found) return undefined;
  const [whole, opening = "", name = "", content = ""] = found;
  const end = index + whole.length;
  const contentStart = index + opening.length;
  const start = end - 1 - content.trimStart().length;
  if (!name.startsWith("link")) return draft.unwrap(index, start, end - 1, end, name === "code" ? "code" : undefined);

  const labelStart = contentStart + (LINK_TARGET.exec(content)?.[0].length ?? 0);
  if (labelStart < end - 1) {
    draft.unwrap(index, labelStart, end - 1, end, "link");
    // The label may hold markup of its own.
    return labelStart;
  }
  // Javadoc shows "List#add" as "List.add" and "#add" as "add".
  const member = content.indexOf("#");
  if (member >= 0)
    draft.replace(contentStart + member, contentStart + member + 1, contentStart + member > start ? "." : "");
  draft.mark("link", start, end - 1);
  return draft.unwrap(index, start, end - 1, end, "code");
};

/** C#'s `<see cref="Name"/>`. */
export const crossReference: InlineRule = (draft, index) => {
  const found = draft.match(CROSS_REFERENCE, index);
  if (!found) return undefined;
  const [whole, name = ""] = found;
  const start = index + whole.indexOf('"') + 1;
  return draft.unwrap(index, start, start + name.length, index + whole.length, "code");
};

/** Narrower than Markdown's emphasis, because in a comment a star is more often a pointer or a wildcard. */
export const stress: InlineRule = (draft, index) => {
  const found = draft.match(STRESS, index);
  if (!found) return undefined;
  const width = found[0].startsWith("**") ? 2 : 1;
  const end = index + found[0].length;
  draft.unwrap(index, index + width, end - width, end, width === 2 ? "strong" : "emphasis");
  return index + width;
};
