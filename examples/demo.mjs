// Builds a wiki from documents that are on any machine with npm: its own manual, or else the installed packages' docs.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const npmManual = path.join(process.env.npm_execpath ?? "", "../../docs/content");
const corpus = fs.existsSync(npmManual)
  ? [npmManual, "--title", "npm"]
  : ["node_modules", "--include", "*.md", "--title", "Installed packages"];

const { status } = spawnSync(process.execPath, ["dist/app/cli/main.js", "build", ...corpus], { stdio: "inherit" });
process.exitCode = status ?? 1;
