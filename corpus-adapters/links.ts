import type { Link } from "./adapter.js";

const MAX_LINKS = 100;
const MAX_TARGET_LENGTH = 500;
const EXTERNAL = /^(?:[a-z][a-z\d+.-]*:|\/\/|www\.)/i;
const IMAGE = /\.(?:png|jpe?g|gif|svg|webp|avif|ico|bmp)$/i;

/** Collects a document's first links to what could be other files of the corpus, each target once. */
export class LinkList {
  private readonly byTarget = new Map<string, Link>();

  get isFull(): boolean {
    return this.byTarget.size >= MAX_LINKS;
  }

  add(reference: string, label = ""): void {
    if (this.isFull) return;
    const target = corpusPath(reference);
    if (target !== undefined && !this.byTarget.has(target)) this.byTarget.set(target, { target, label });
  }

  toArray(): Link[] {
    return [...this.byTarget.values()];
  }
}

function corpusPath(reference: string): string | undefined {
  const end = reference.search(/[#?]/);
  const path = (end < 0 ? reference : reference.slice(0, end)).trim();
  if (path === "" || path.length > MAX_TARGET_LENGTH || EXTERNAL.test(path) || IMAGE.test(path)) return undefined;
  if (!path.includes("%")) return path;
  try {
    return decodeURIComponent(path);
  } catch {
    // A file name may hold a percent sign of its own.
    return path;
  }
}
