import fs from "node:fs";
import path from "node:path";
import { folderWith } from "../support/files.js";
import { PROJECT } from "../support/wikis.js";

/** Another installation of the built command, of another version or without some packages. Returns its bin. */
export function installed({ version, without = [] }: { version?: string; without?: string[] }) {
  const manifest = JSON.parse(fs.readFileSync(path.join(PROJECT, "package.json"), "utf8"));
  const folder = folderWith({ "package.json": JSON.stringify({ ...manifest, version: version ?? manifest.version }) });
  fs.cpSync(path.join(PROJECT, "dist"), path.join(folder, "dist"), { recursive: true });
  fs.mkdirSync(path.join(folder, "node_modules"));
  for (const name of fs.readdirSync(path.join(PROJECT, "node_modules"))) {
    if (!without.includes(name))
      fs.symlinkSync(path.join(PROJECT, "node_modules", name), path.join(folder, "node_modules", name));
  }
  return path.join(folder, manifest.bin.dreamwiki);
}
