import fs from "node:fs";
import { type Command, InvalidArgumentError } from "commander";
import { type AgentFlags, addRunFlags } from "../agent-flags.js";
import { addCommand, type CommonOptions, repeatable, wholeNumber } from "../options.js";

interface Options extends CommonOptions, AgentFlags {
  title?: string;
  include?: string[];
  exclude?: string[];
  maxPages?: number;
  maxSize?: number;
}

export function addBuildCommand(program: Command): void {
  const command = addCommand(program, "build", "build a wiki, update it, or resume a build that was stopped")
    .argument("<corpus...>", "a folder, or several roots as NAME=PATH")
    .option("--title <text>", "the wiki's title (default: the corpus folder's name)")
    .option("--include <glob>", "read only matching files; repeatable", repeatable)
    .option("--exclude <glob>", "leave out matching files and folders; repeatable", repeatable)
    .option("--max-pages <n>", "the most pages to write (default: by the corpus's size)", wholeNumber(4))
    .option("--max-size <percent>", "the wiki's greatest size against the corpus's text (default: 25%)", percentage);
  addRunFlags(command).action(async (roots: string[], options: Options) => {
    const { title, include, exclude, maxPages, maxSize: maxSizePercent } = options;
    const choices = { corpus: corpusFrom(roots, command), title, include, exclude, maxPages, maxSizePercent };
    // Loaded here so that the other commands start quickly.
    const [{ build, estimateBuild }, { runAndReport }] = await Promise.all([
      import("../../../pipeline/build.js"),
      import("../run-and-report.js"),
    ]);
    await runAndReport(options, command, (runOptions) =>
      (options.dryRun ? estimateBuild : build)({ ...runOptions, ...choices }),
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
