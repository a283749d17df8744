import type { Command } from "commander";
import type { CopyReport } from "../../../pipeline/backup/checked-copy.js";
import { counted } from "../../../wiki/page/phrasebook.js";
import { addCommand, type CommonOptions, wholeNumber } from "../options.js";
import { EXIT, formatBytes, print, printJson, warn } from "../terminal.js";

/** Their code is loaded when they run, so that the other commands start quickly. */
export function addBackupCommands(program: Command): void {
  addCommand(program, "backup", "copy the wiki as it is at one moment, even during a refresh, and check the copy")
    .argument("<dir>", "the folder of backups, in which a dated one is made")
    .option("--keep <n>", "then remove all but this many of the wiki's newest backups there", wholeNumber(1))
    .action(async (into: string, { wiki, keep, json }: CommonOptions & { keep?: number }) => {
      const { backUp } = await import("../../../pipeline/backup/backup.js");
      const report = await backUp({ wiki, into, keep });
      const { length } = report.removed;
      if (json) printJson(report);
      else print(`Backed up ${describe(report)}.${length > 0 ? ` Removed ${counted(length, "earlier backup")}.` : ""}`);
      tellOfFindings(report, `run "dreamwiki check" on ${wiki}; no earlier backup was removed`);
    });

  addCommand(program, "restore", "make a wiki from a backup, in the new folder that --wiki names, and check it")
    .argument("<backup>", "a dated folder that backup made")
    .action(async (from: string, { wiki, json }: CommonOptions) => {
      const { restore } = await import("../../../pipeline/backup/backup.js");
      const report = await restore({ wiki, from });
      if (json) printJson(report);
      else print(`Restored ${describe(report)}.`);
      tellOfFindings(report, 'restore another backup, or run "dreamwiki check --repair"');
    });
}

function describe({ version, folder, bytes }: CopyReport): string {
  return `${version === null ? "a wiki with no live version" : `version ${version}`} to ${folder} (${formatBytes(bytes)})`;
}

function tellOfFindings({ problems, warnings }: CopyReport, remedy: string): void {
  for (const warning of warnings) warn(warning);
  if (problems.length === 0) return;
  for (const { part, message } of problems) warn(`${part}: ${message}`);
  warn(`The copy is damaged; ${remedy}.`);
  process.exitCode = EXIT.failed;
}
