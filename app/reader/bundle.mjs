// Bundles the reader's browser code and its libraries into dist/, so that the published package depends on none of them.
import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";

const project = path.resolve(import.meta.dirname, "../..");
const inBrowser = (file) => `app/reader/browser/${file}`;

await bundle("assets", {
  entryPoints: [
    { in: inBrowser("main.ts"), out: "reader" },
    { in: inBrowser("theme.ts"), out: "theme" },
    { in: inBrowser("styles/reader.css"), out: "reader" },
    { in: inBrowser("icon.svg"), out: "icon" },
  ],
  // A browser loads no module from a file: URL, and an export must open from the disk.
  format: "iife",
  loader: { ".svg": "copy" },
});
// These take the place of the files that tsc wrote, which import development dependencies.
await bundle("libraries", { entryPoints: ["app/reader/libraries/*.ts"], format: "esm" });

async function bundle(folder, options) {
  const outdir = path.join(project, "dist/app/reader", folder);
  const { metafile } = await build({
    ...options,
    absWorkingDir: project,
    outdir,
    bundle: true,
    minify: true,
    target: "es2022",
    banner: { js: "/* The licences of the libraries in this file are in licences.txt. */" },
    metafile: true,
  });
  const packages = Object.keys(metafile.inputs).flatMap(
    (file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? [],
  );
  fs.writeFileSync(path.join(outdir, "licences.txt"), [...new Set(packages)].sort().map(licenceOf).join("\n\n"));
}

function licenceOf(relative) {
  const folder = path.join(project, relative);
  const files = fs.readdirSync(folder).filter((name) => /^(?:licen[cs]e|third.party)/i.test(name));
  const texts = files.map((name) => fs.readFileSync(path.join(folder, name), "utf8"));
  return [relative.replace(/^.*node_modules\//, ""), ...texts].join("\n\n");
}
