import { element } from "./dom.js";

const MARGIN = 8;
/** Long enough for the pointer to cross from a mark to its preview. */
const LINGER_MILLISECONDS = 200;

/** The entry in the page's list of citations that a mark stands for. */
export function citationOf(mark: HTMLElement): HTMLElement | null {
  return document.getElementById(`cite-${mark.dataset.cite}`);
}

/** Shows a citation's whole quote beside its mark: under the pointer or the keyboard's focus, or at a first tap. */
export function previewCitations(): void {
  const preview = element("div", { id: "preview", role: "tooltip", hidden: true });
  document.body.append(preview);
  let shownFor: HTMLElement | undefined;
  let lingering: number | undefined;
  const hide = (): void => {
    shownFor = undefined;
    preview.hidden = true;
  };
  const show = (mark: HTMLElement): void => {
    clearTimeout(lingering);
    shownFor = mark;
    preview.replaceChildren(...Array.from(citationOf(mark)?.children ?? [], (child) => child.cloneNode(true)));
    preview.hidden = false;
    placeBeside(mark, preview);
  };
  const markAt = ({ target }: Event): HTMLElement | undefined =>
    target instanceof HTMLElement && target.matches("a.cite") && citationOf(target) ? target : undefined;
  const isInPreview = ({ target }: Event): boolean => target instanceof Node && preview.contains(target);

  addEventListener("pointerover", (event) => {
    if (event.pointerType === "touch") return;
    const mark = markAt(event);
    clearTimeout(lingering);
    if (mark) show(mark);
    else if (!isInPreview(event) && shownFor !== document.activeElement)
      lingering = setTimeout(hide, LINGER_MILLISECONDS);
  });
  addEventListener("focusin", (event) => {
    const mark = markAt(event);
    if (mark?.matches(":focus-visible")) show(mark);
    else if (!mark && !isInPreview(event)) hide();
  });
  addEventListener("click", (event) => {
    const mark = markAt(event);
    // A finger cannot hover, so its first tap shows the quote, and its second follows the link.
    if (mark && mark !== shownFor && matchMedia("(hover: none)").matches) {
      event.preventDefault();
      show(mark);
    } else if (!isInPreview(event)) hide();
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && hide());
}

/** Above the mark only if it fits there and not below. A long quote runs on down the page, which scrolls. */
function placeBeside(mark: HTMLElement, preview: HTMLElement): void {
  const { left, top, bottom } = mark.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = preview;
  const x = Math.max(MARGIN, Math.min(left - width / 2, document.body.clientWidth - width - MARGIN));
  const isAbove = bottom + height + 2 * MARGIN > innerHeight && top - height - 2 * MARGIN > 0;
  const y = isAbove ? top - height - MARGIN : bottom + MARGIN;
  Object.assign(preview.style, { left: `${x + scrollX}px`, top: `${y + scrollY}px` });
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
