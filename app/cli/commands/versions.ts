import type { Command } from "commander";
import { counted } from "../../../wiki/page/phrasebook.js";
import type { VersionInfo } from "../../wiki-types.js";
import { describeDiff } from "../describe-diff.js";
import { addCommand, type CommonOptions, repeatable, wholeNumber, withWiki } from "../options.js";
import { formatBytes, print, printJson, warn, warnOfEdits } from "../terminal.js";

/** The commands that change the store load their code when they run, so that the others start quickly. */
export function addVersionCommands(program: Command): void {
  addCommand(program, "versions", "list the versions that are kept").action((options: CommonOptions) =>
    withWiki(options, (wiki) =>
      options.json ? printJson(wiki.versions()) : print(wiki.versions().map(describe).join("\n")),
    ),
  );

  addCommand(program, "diff", "show the pages and claims in which two versions differ, and why")
    .argument("[from]", "default: the live version or, if that is the newest, the one before", wholeNumber(1))
    .argument("[to]", "default: the newest version", wholeNumber(1))
    .action((from: number | undefined, to: number | undefined, options: CommonOptions) =>
      withWiki(options, (wiki) =>
        options.json ? printJson(wiki.diff(from, to)) : print(describeDiff(wiki.diff(from, to))),
      ),
    );

  addCommand(program, "promote", "make a version live: adopt one that awaits review, or roll back")
    .argument("<version>", "its number", wholeNumber(1))
    .action(async (version: number, options: CommonOptions) => {
      const { promote } = await import("../../../pipeline/upkeep/promote.js");
      const report = await promote({ wiki: options.wiki, version });
      if (options.json) printJson(report);
      else
        print(
          `Version ${report.version} is live${report.restores === null ? "" : `, as a copy of version ${report.restores}`}.`,
        );
      for (const warning of report.warnings) warn(warning);
      warnOfEdits(report.editedFiles);
    });

  addCommand(program, "prune", "remove old versions, and give their space back")
    .option("--keep <n>", "how many of the newest to keep, besides the live one (default: 10)", wholeNumber(1))
    .option("--set-aside", "also delete the written pages whose evidence is gone, and texts that were replaced")
    .option("--page <name>", "also delete what was written for this page; repeatable", repeatable)
    .action(async (options: CommonOptions & { keep?: number; setAside?: true; page?: string[] }) => {
      const { prune } = await import("../../../pipeline/upkeep/prune-versions.js");
      const report = await prune({ ...options, pages: options.page });
      const { removedVersions, keptVersions, removedTexts, bytesBefore, bytesAfter } = report;
      if (options.json) printJson(report);
      else
        print(
          `Removed ${counted(removedVersions.length, "version")} and kept ${keptVersions.length}. The store went from ${formatBytes(bytesBefore)} to ${formatBytes(bytesAfter)}.${removedTexts > 0 ? ` Deleted ${counted(removedTexts, "written text")}; the next refresh goes without.` : ""}`,
        );
    });
}

function describe({ version, state, publishedAt, sources, pages, wikiBytes, restores }: VersionInfo): string {
  const size = `${counted(sources, "source")}, ${counted(pages, "page")} (${formatBytes(wikiBytes)})`;
  const origin = restores === null ? "" : `; a copy of version ${restores}`;
  return `${String(version).padStart(4)}  ${publishedAt.slice(0, 19)}Z  ${state.padEnd(15)}  ${size}${origin}`;
}
