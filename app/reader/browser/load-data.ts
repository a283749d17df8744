import type { BrowserData } from "../browser-data.js";
import { element, ROOT } from "./dom.js";

declare global {
  var dreamwikiData: Partial<BrowserData> | undefined;
}

export async function fetchJson<Result>(address: string, signal?: AbortSignal): Promise<Result> {
  const response = await fetch(new URL(ROOT + address, location.origin), { signal });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.json();
}

/** An export may be opened from the disk, where a page can load a script but cannot fetch. */
export async function loadScript<Name extends keyof BrowserData>(name: Name): Promise<BrowserData[Name]> {
  await new Promise((onload, onerror) =>
    document.head.append(element("script", { src: `${ROOT}data/${name}.js`, onload, onerror })),
  );
  const data = globalThis.dreamwikiData?.[name];
  if (!data) throw new Error(`data/${name}.js holds no data`);
  return data as BrowserData[Name];
}
