import { once } from "node:events";
import path from "node:path";
import readline from "node:readline";
import { pathToFileURL } from "node:url";
import type { BrowserContextOptions, Page } from "playwright-core";
import { exportFolder } from "../../../app/export/export-folder.js";
import { started } from "../../app/servers.js";
import { launchBrowser } from "../../support/browser.js";
import { freshPath } from "../../support/files.js";
import { readerWiki } from "../fixture.js";
import { writtenWiki } from "../written-wiki.js";

export const KINDS = ["served", "exported"] as const;
const PHONE = { viewport: { width: 360, height: 700 }, isMobile: true, hasTouch: true };

export type Stage = Awaited<ReturnType<typeof openStage>>;

/** One browser, and one server with three wikis, none of them at `/`. The third has yet to be built. */
export async function openStage() {
  const [browser, handbook, written] = await Promise.all([launchBrowser(), readerWiki(), writtenWiki()]);
  const unbuilt = freshPath();
  const folders = { handbook: handbook.folder, written: written.folder, unbuilt };
  const named = Object.entries(folders).map(([name, folder]) => `${name}=${folder}`);
  const { child } = started(["serve", ...named, "--port", "0", "--json"]);
  const [line] = await once(readline.createInterface(child.stdout), "line");
  const { origin } = new URL(JSON.parse(line).url);
  const exports = { handbook: freshPath(), written: freshPath() };
  for (const [name, out] of Object.entries(exports))
    await exportFolder({ wiki: folders[name], format: "html", out, withSources: true });

  /** Errors, breaches of the content policy, and requests to anywhere else. */
  const complaints: string[] = [];
  const address = (wiki: keyof typeof folders, route = "") => `${origin}/wikis/${wiki}/${route}`;
  const watched = async (options: BrowserContextOptions) => {
    const page = await browser.newPage(options);
    page.setDefaultTimeout(20_000);
    page.on("pageerror", ({ message }) => complaints.push(message));
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    page.on("request", (request) => {
      if (!["file:", `${origin}/wikis/`].some((home) => request.url().startsWith(home))) complaints.push(request.url());
    });
    return page;
  };
  // A new window takes longer than most tests.
  const windows = { desktop: await watched({}), phone: await watched(PHONE) };
  return {
    ...{ handbook, written, unbuilt, exports, address },
    pageAddress: (kind: (typeof KINDS)[number], wiki: keyof typeof exports, name?: string) =>
      kind === "served"
        ? address(wiki, name && `wiki/${name}`)
        : pathToFileURL(path.join(exports[wiki], name ? `wiki/${name}.html` : "index.html")).href,
    async visit(url: string, device: keyof typeof windows = "desktop") {
      await windows[device].goto(url);
      return windows[device];
    },
    /** What the windows have complained of since the last call. */
    takeComplaints: () => complaints.splice(0),
    close: () => browser.close(),
  };
}

export async function arriveAt(page: Page, title: string) {
  await page.getByRole("heading", { level: 1, name: title, exact: true }).waitFor();
  await page.waitForLoadState();
}

export const textsOf = (page: Page, selector: string) => page.locator(selector).allTextContents();
