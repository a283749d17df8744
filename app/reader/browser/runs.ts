import { element, part } from "./dom.js";
import { fetchJson } from "./load-data.js";

const MILLISECONDS_BETWEEN_POLLS = 1000;

/** Keeps progress, spend and the log up to date, and loads the view again when a version is published. */
export function followRuns(view: HTMLElement): void {
  const shown = new Map<string, string>();
  const update = async (): Promise<void> => {
    const { versions, parts } = await fetchJson<{ versions: string; parts: Record<string, string> }>(
      `data/activity.json${location.search}`,
    );
    if (versions !== view.dataset.versions) return location.reload();
    for (const [id, html] of Object.entries(parts)) {
      // The server has escaped it. A part that is as it was keeps its selection and its focus.
      if (shown.get(id) !== html) part(`#${id}`).innerHTML = html;
      shown.set(id, html);
    }
  };
  const poll = async (): Promise<void> => {
    try {
      if (!document.hidden) await update();
    } catch {
      shown.delete("progress");
      part("#progress").replaceChildren(element("p", { className: "muted" }, "The server does not answer."));
    }
    setTimeout(poll, MILLISECONDS_BETWEEN_POLLS);
  };
  setTimeout(poll, MILLISECONDS_BETWEEN_POLLS);
}
