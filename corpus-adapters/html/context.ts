import { type Role, roleOf } from "./roles.js";

/** What holds for the text inside an element. */
export interface Context {
  /** In `chrome` only the main content is shown, should it be nested there; in a `banner`, also the main heading. */
  visibility: "shown" | "banner" | "chrome" | "hidden";
  inMain: boolean;
  kind: "body" | "item" | "aside";
  /** What a block of text here becomes. A number is the depth of a heading. */
  form: "prose" | "label" | "preformatted" | "title" | number;
  inCode: boolean;
}

export const ROOT_CONTEXT: Context = { visibility: "shown", inMain: false, kind: "body", form: "prose", inCode: false };

/** The context inside an element, given the one around it. */
export function innerContext(outer: Context, role: Role, tag: string): Context {
  const { visibility, inMain, kind, form, inCode } = outer;
  const inner: Context = { visibility, inMain, kind, form, inCode: inCode || role === "code" };
  if (role === "hidden" || role === "chrome" || role === "banner") inner.visibility = role;
  if (role === "main" || role === "heading") inner.visibility = "shown";
  if (role === "main") inner.inMain = true;
  if (role === "heading") inner.form = Number(tag[1]);
  if (role === "title" || role === "label" || role === "preformatted") inner.form = role;
  if (role === "aside" || (role === "item" && kind === "body")) inner.kind = role;
  return inner;
}

/** An element's role where it stands: inside hidden, preformatted or code content, most elements mean nothing. */
export function roleWithin(context: Context, tag: string, attributes: Record<string, string>): Role {
  const { visibility, form, inMain, inCode } = context;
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
