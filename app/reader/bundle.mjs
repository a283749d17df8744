// Bundles the reader's browser code into dist/, so that the published package needs none of these libraries.
import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";

const project = path.resolve(import.meta.dirname, "../..");
const outdir = path.join(project, "dist/app/reader/assets");
const entry = (file) => `app/reader/browser/${file}`;

const { metafile } = await build({
  absWorkingDir: project,
  entryPoints: [
    { in: entry("main.ts"), out: "reader" },
    { in: entry("theme.ts"), out: "theme" },
    { in: entry("styles/reader.css"), out: "reader" },
    { in: entry("icon.svg"), out: "icon" },
  ],
  outdir,
  bundle: true,
  minify: true,
  // A browser loads no module from a file: URL, and an export must open from the disk.
  format: "iife",
  target: "es2022",
  loader: { ".svg": "copy" },
  banner: { js: "/* The licences of the libraries in this file are in licences.txt. */" },
  metafile: true,
});

const folders = Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/[^/]+/.exec(file) ?? []);
const licences = [...new Set(folders)].sort().map((relative) => {
  const folder = path.join(project, relative);
  const file = fs.readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${path.basename(folder)}\n\n${fs.readFileSync(path.join(folder, file), "utf8")}`;
});
fs.writeFileSync(path.join(outdir, "licences.txt"), licences.join("\n\n"));
