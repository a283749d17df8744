/** The way from this document to the site's root. */
export const ROOT = document.documentElement.dataset.root ?? "/";
export const IS_LIVE = document.documentElement.dataset.live !== undefined;

/** Strings among `children` become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A part that the server always renders. */
export function part<Kind extends Element = HTMLElement>(selector: string): Kind {
  const found = document.querySelector<Kind>(selector);
  if (!found) throw new Error(`the document lacks ${selector}`);
  return found;
}
