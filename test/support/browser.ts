import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export const BROWSER =
  process.env.DREAMWIKI_BROWSER ||
  (process.env.PATH ?? "")
    .split(path.delimiter)
    .flatMap((folder) => NAMES.map((name) => path.join(folder, name)))
    .find((file) => fs.existsSync(file));

export const NO_BROWSER = "no Chromium is on PATH; install one, or name it in DREAMWIKI_BROWSER";

export function launchBrowser() {
  if (!BROWSER) throw new Error(NO_BROWSER);
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  return chromium.launch({ executablePath: BROWSER, args });
}
