import path from "node:path";
import { type Command, Option } from "commander";
import { withdrawalsIn } from "../../../wiki/notes/withdrawals.js";
import { counted } from "../../../wiki/page/phrasebook.js";
import { findReadable } from "../../../wiki/read.js";
import { csvRows, tableCsvRows } from "../../export/csv.js";
import type { ExportReport } from "../../export/export-folder.js";
import { addReadingCommand, type CommonOptions, withWiki } from "../options.js";
import { print, printJson, warn } from "../terminal.js";

/** The formats that make a folder, each with the file to open first. The others go to standard output. */
const FRONT_FILES = { html: "index.html", okf: "index.md", "llms-txt": "llms.txt" };

interface Options extends CommonOptions {
  format: "jsonl" | "csv" | keyof typeof FRONT_FILES;
  out?: string;
  withSources?: true;
  table?: string;
}

export function addExportCommand(program: Command): void {
  addReadingCommand(program, "export", "print the pages as data, or write them as a site or a bundle")
    .addOption(
      new Option("--format <format>", "jsonl and csv are printed; the others are written to --out")
        .choices(["jsonl", "csv", ...Object.keys(FRONT_FILES)])
        .default("jsonl"),
    )
    .option("--out <dir>", "a new or empty folder, or an earlier export to replace")
    .option("--with-sources", "for html: include the text of every cited source, for citations to open")
    .option("--table <page>", "for csv: the table of this page, with a column for each field")
    .action(async (options: Options, command: Command) => {
      const { format, out, table } = options;
      if (table !== undefined && format !== "csv") command.error("error: --table is for --format csv");
      if (options.withSources && format !== "html") command.error("error: --with-sources is for --format html");
      if (format === "jsonl" || format === "csv") {
        if (out !== undefined) command.error(`error: ${format} goes to standard output; redirect it, and drop --out`);
        return withWiki(options, (wiki) => {
          const { store, snapshot } = wiki.contents();
          const withdrawals = withdrawalsIn(store.wikiFolder);
          const found = table === undefined ? undefined : findReadable(snapshot, `[[${table}]]`);
          if (found?.kind === "page")
            for (const row of tableCsvRows(found.page, (name) => (name ? snapshot.page(name)?.source : undefined)))
              print(row);
          else if (format === "csv")
            for (const row of csvRows(snapshot.pages().map((page) => withdrawals.takeFrom(page)))) print(row);
          else for (const page of wiki.pages()) printJson(page);
        });
      }
      if (!out) command.error(`error: --format ${format} writes a folder; name it with --out DIR`);
      // Loaded here so that the other commands start quickly.
      const { exportFolder } = await import("../../export/export-folder.js");
      const report = await exportFolder({ ...options, format, out });
      if (options.json) printJson(report);
      else print(describe(report));
      for (const file of report.editedFiles)
        warn(`${file} was edited or added by hand and has been left as it is. Delete it to let the export decide.`);
    });
}

function describe({ format, out, version, pages, notes, sourceText: { quoted, included } }: ExportReport): string {
  const contents = counted(pages, "page") + (notes > 0 ? ` and ${counted(notes, "note")}` : "");
  const disclosure =
    included > 0
      ? `It includes the text of ${counted(included, "source")}: share it only with those who may read them.`
      : `It includes quotes from ${counted(quoted, "source")}, and no source's full text.`;
  return `Exported ${contents} of version ${version}. Start at ${path.join(out, FRONT_FILES[format])}.\n${disclosure}`;
}
