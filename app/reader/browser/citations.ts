import { element } from "./dom.js";

const MARGIN = 8;

/** Shows a citation's quote beside its mark, under the pointer or the keyboard's focus. */
export function previewCitations(): void {
  const preview = element("div", { id: "preview", role: "tooltip", hidden: true });
  document.body.append(preview);
  const hide = (): void => {
    preview.hidden = true;
  };
  const show = (mark: HTMLElement): void => {
    const citation = document.getElementById(`cite-${mark.dataset.cite}`);
    preview.replaceChildren(...Array.from(citation?.children ?? [], (child) => child.cloneNode(true)));
    preview.hidden = false;
    const { left, top, bottom } = mark.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = preview;
    const x = Math.max(MARGIN, Math.min(left - width / 2, document.body.clientWidth - width - MARGIN));
    const y = bottom + height + 2 * MARGIN > innerHeight ? top - height - MARGIN : bottom + MARGIN;
    Object.assign(preview.style, { left: `${x + scrollX}px`, top: `${y + scrollY}px` });
  };
  for (const mark of document.querySelectorAll<HTMLElement>("a.cite")) {
    for (const event of ["mouseenter", "focus"]) mark.addEventListener(event, () => show(mark));
    for (const event of ["mouseleave", "blur", "click"]) mark.addEventListener(event, hide);
  }
  addEventListener("keydown", ({ key }) => key === "Escape" && hide());
}

/** The server marks the lines itself. A static site has one file for every citation of a source. */
export function markQuotedLines(): void {
  const [, first, last = first] = /[?&]lines=(\d+)(?:-(\d+))?/.exec(location.search) ?? [];
  if (first === undefined) return;
  for (const line of document.querySelectorAll<HTMLElement>("[data-line]")) {
    const number = Number(line.dataset.line);
    if (number >= Number(first) && number <= Number(last)) line.classList.add("marked");
  }
}
