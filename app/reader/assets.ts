import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { DreamwikiError } from "../../wiki/errors.js";

/** Nothing inline runs and nothing comes from elsewhere, even if some text should slip past the escaping. */
export const CONTENT_POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'";

export const ASSET_TYPES = {
  "reader.js": "text/javascript; charset=utf-8",
  "theme.js": "text/javascript; charset=utf-8",
  "reader.css": "text/css; charset=utf-8",
  "icon.svg": "image/svg+xml",
  "licences.txt": "text/plain; charset=utf-8",
};
export type Asset = keyof typeof ASSET_TYPES;
export const ASSETS = Object.keys(ASSET_TYPES) as Asset[];

interface Libraries {
  mermaid: typeof import("./libraries/mermaid.js");
  highlighter: typeof import("./libraries/highlighter.js");
}

const require = createRequire(import.meta.url);
const BUILT_FOLDER = path.join(path.dirname(require.resolve("#package.json")), "dist/app/reader");

/** Loads a library when a page first needs it. It runs here, so neither a browser nor an export gets its code. */
export function library<Name extends keyof Libraries>(name: Name): Libraries[Name] {
  return require(path.join(BUILT_FOLDER, "libraries", `${name}.js`));
}

export function readAsset(name: Asset): string {
  const file = path.join(BUILT_FOLDER, "assets", name);
  if (!fs.existsSync(file)) throw new DreamwikiError(`the reader's ${name} has not been built; run "npm run build"`);
  return fs.readFileSync(file, "utf8");
}
