import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { projectPath } from "./project-path.js";

export interface Launcher {
  command: string;
  args: string[];
}

const OWN_SCRIPT = fileURLToPath(new URL("../cli/main.js", import.meta.url));
const SCRIPT_AS_DEPENDENCY = "node_modules/dreamwiki/dist/app/cli/main.js";

/**
 * The most portable command that starts this very installation from the project's folder.
 * It is never npx, which downloads and runs whatever has the name when it finds nothing installed.
 */
export function launcherFor(project: string): Launcher {
  if (isOwnScript(path.join(project, SCRIPT_AS_DEPENDENCY))) return { command: "node", args: [SCRIPT_AS_DEPENDENCY] };
  if (isOwnScript(commandOnPath("dreamwiki"))) return { command: "dreamwiki", args: [] };
  const script = projectPath(project, OWN_SCRIPT);
  // A path of this machine is not portable anyway, so it gets the Node that its native modules were built for.
  return { command: path.isAbsolute(script) ? process.execPath : "node", args: [script] };
}

/** Whether this installation is one that npx made for a single run, and npm may clear away. */
export function isTemporaryInstallation(): boolean {
  return OWN_SCRIPT.split(path.sep).includes("_npx");
}

/** npm puts `node_modules/.bin` folders on the path only while it runs something, so they do not count. */
function commandOnPath(name: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder) && path.basename(folder) !== ".bin")
    .map((folder) => path.join(folder, name))
    .find((file) => fs.existsSync(file));
}

function isOwnScript(file: string | undefined): boolean {
  return file !== undefined && fs.existsSync(file) && fs.realpathSync(file) === fs.realpathSync(OWN_SCRIPT);
}
