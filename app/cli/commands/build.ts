import fs from "node:fs";
import { type Command, InvalidArgumentError } from "commander";
import type { BuildReport } from "../../../pipeline/build-report.js";
import { INDEX_PAGE } from "../../../wiki/page.js";
import { buildSummary } from "../build-summary.js";
import { addCommand, type CommonOptions, repeatable, wholeNumber, withWiki } from "../options.js";
import { EXIT, print, printJson, warn } from "../terminal.js";

interface Options extends CommonOptions {
  title?: string;
  include?: string[];
  exclude?: string[];
  maxPages?: number;
  maxSize?: number;
  threads?: number;
}

export function addBuildCommand(program: Command): void {
  addCommand(program, "build", "build a wiki, update it, or resume a build that was stopped")
    .argument("<corpus...>", "a folder, or several roots as NAME=PATH")
    .option("--title <text>", "the wiki's title (default: the corpus folder's name)")
    .option("--include <glob>", "read only matching files; repeatable", repeatable)
    .option("--exclude <glob>", "leave out matching files and folders; repeatable", repeatable)
    .option("--max-pages <n>", "the most pages to write (default: by the corpus's size)", wholeNumber(4))
    .option("--max-size <percent>", "the wiki's greatest size against the corpus's text (default: 25%)", percentage)
    .option("--threads <n>", "worker threads (default: one for each core, up to 8)", wholeNumber(1, 256))
    .action(async (roots: string[], options: Options, command: Command) => {
      const report = await buildUntilInterrupted(corpusFrom(roots, command), options);
      if (!report) {
        warn("Stopped. Run the same command again to resume.");
        process.exitCode = EXIT.stoppedEarly;
        return;
      }
      for (const warning of report.warnings) warn(warning);
      for (const file of report.editedFiles) {
        warn(
          `${file} was edited by hand and has been left as it is. Delete it and build again to get the generated page.`,
        );
      }
      if (options.json) printJson(report);
      else await printSummary(report, options);
    });
}

/** The first interrupt lets the tasks in flight finish. With the handlers gone, a second one ends the process. */
async function buildUntilInterrupted(
  corpus: string | Record<string, string>,
  options: Options,
): Promise<BuildReport | undefined> {
  // Loaded here so that the other commands start quickly.
  const [{ build }, { ProgressDisplay }] = await Promise.all([
    import("../../../pipeline/build.js"),
    import("../progress-display.js"),
  ]);
  const display = new ProgressDisplay();
  const interrupt = new AbortController();
  const stop = (): void => {
    process.off("SIGINT", stop).off("SIGTERM", stop);
    interrupt.abort();
  };
  process.on("SIGINT", stop).on("SIGTERM", stop);
  try {
    const { signal } = interrupt;
    return await build({
      ...options,
      corpus,
      maxSizePercent: options.maxSize,
      signal,
      onProgress: (it) => display.show(it),
    });
  } catch (error) {
    if (error === interrupt.signal.reason) return undefined;
    throw error;
  } finally {
    display.stop();
    process.off("SIGINT", stop).off("SIGTERM", stop);
  }
}

function printSummary(report: BuildReport, options: Options): Promise<void> {
  return withWiki(options, (wiki) => {
    const pages = new Map(wiki.pages().map((page) => [page.name, page]));
    const featured = pages.get(INDEX_PAGE)?.links.map((name) => pages.get(name));
    print(
      buildSummary(
        report,
        options.wiki,
        process.uptime(),
        featured?.find((page) => page?.type === "topic"),
      ),
    );
  });
}

function corpusFrom(roots: string[], command: Command): string | Record<string, string> {
  const [first = ""] = roots;
  // A folder may have "=" in its name.
  if (roots.length === 1 && (!/^[^/\\=]+=/.test(first) || fs.existsSync(first))) return first;
  const named = new Map<string, string>();
  for (const root of roots) {
    const [, name, path] = /^([^/\\=]+)=(.+)$/s.exec(root) ?? [];
    if (!name || !path) command.error(`error: give each of several roots as NAME=PATH, such as docs=${root}`);
    if (named.has(name)) command.error(`error: two roots are named ${name}`);
    named.set(name, path);
  }
  return Object.fromEntries(named);
}

function percentage(typed: string): number {
  const percent = Number(typed.replace(/%$/, ""));
  if (percent > 0 && Number.isFinite(percent)) return percent;
  throw new InvalidArgumentError("Expected a percentage such as 25%.");
}
