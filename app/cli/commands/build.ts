import fs from "node:fs";
import { type Command, InvalidArgumentError } from "commander";
import type { BuildChoices } from "../../../pipeline/options/settings.js";
import { type AgentFlags, addRunFlags } from "../agent-flags.js";
import { addCommand, type CommonOptions, repeatable, wholeNumber } from "../options.js";

interface Options extends CommonOptions, AgentFlags, Omit<BuildChoices, "adapters" | "recordFields"> {
  maxSize?: number;
  keepQuestions?: number;
  adapter?: string[];
  ocrLanguages?: string;
  sourceUrl?: string[];
  idField?: string;
  titleField?: string;
  textField?: string[];
}

export function addBuildCommands(program: Command): void {
  const build = addCommand(program, "build", "build a wiki, update it, or resume a build that was stopped").argument(
    "<corpus...>",
    "a folder, or several roots as NAME=PATH",
  );
  addRunFlags(addChoiceFlags(build)).action(async (roots: string[], options: Options) => {
    const choices = { ...(await choicesFrom(options)), corpus: corpusFrom(roots, build) };
    const [pipeline, dryRun, { runAndReport }] = await loadPipeline();
    await runAndReport(options, build, (run) =>
      (options.dryRun ? dryRun.estimateBuild : pipeline.build)({ ...choices, ...run }),
    );
  });

  const refresh = addCommand(program, "refresh", "update the wiki from its recorded corpus").option(
    "--corpus <path>",
    "where the corpus is now, or a root as NAME=PATH; repeatable",
    repeatable,
  );
  addRunFlags(addChoiceFlags(refresh)).action(async (options: Options & { corpus?: string[] }) => {
    const choices = { ...(await choicesFrom(options)), corpus: options.corpus && corpusFrom(options.corpus, refresh) };
    const [pipeline, dryRun, { runAndReport }] = await loadPipeline();
    await runAndReport(options, refresh, (run) =>
      (options.dryRun ? dryRun.estimateRefresh : pipeline.refresh)({ ...choices, ...run }),
    );
  });
}

/** Loaded only when needed, so that the other commands start quickly. */
function loadPipeline(): Promise<
  [
    typeof import("../../../pipeline/build.js"),
    typeof import("../../../pipeline/dry-run.js"),
    typeof import("../run-and-report.js"),
  ]
> {
  return Promise.all([
    import("../../../pipeline/build.js"),
    import("../../../pipeline/dry-run.js"),
    import("../run-and-report.js"),
  ]);
}

function addChoiceFlags(command: Command): Command {
  return command
    .option(
      "--title <text>",
      "the wiki's title (default: the corpus folder's name, or its parent's for one such as docs)",
    )
    .option("--include <glob>", "read only matching files; repeatable", repeatable)
    .option("--exclude <glob>", "leave out matching files and folders, besides those recorded; repeatable", repeatable)
    .option("--unexclude <glob>", "lift a recorded exclusion; repeatable", repeatable)
    .option("--instructions <text>", "what the wiki is for, or a file that says so")
    .option("--source-pages", "give each document a page that quotes what the instructions ask for")
    .option("--no-source-pages", "stop doing so")
    .option("--max-pages <n>", "the most pages to write (default: by the corpus's size)", wholeNumber(4))
    .option("--max-size <percent>", "the wiki's greatest size against the corpus's text (default: 25%)", percentage)
    .option(
      "--source-url <template>",
      "where sources are on the web, with {path} or {page}, and {anchor} or {start} and {end}; for a named root, NAME=URL",
      repeatable,
    )
    .option("--keep-versions <n>", "how many versions to keep when old ones are pruned (default: 10)", wholeNumber(1))
    .option(
      "--keep-questions <days>",
      "have serve and mcp keep questions and feedback (default: 0, none)",
      wholeNumber(0),
    )
    .option("--id-field <name>", "the field of a JSON Lines record that holds its id")
    .option("--title-field <name>", "the field that holds its title")
    .option("--text-field <name>", "a field that holds its text; repeatable", repeatable)
    .option("--ocr", "read scans and images with Tesseract")
    .option("--ocr-languages <codes>", "the same, in these languages, such as eng+deu (default: eng)")
    .option("--no-ocr", "stop doing so")
    .option("--libre-office", "have LibreOffice convert what cannot be read otherwise, such as .ppt")
    .option("--no-libre-office", "stop doing so")
    .option("--embeddings [model]", "also search by meaning, with a model from the hub, a ./folder or endpoint:NAME")
    .option("--no-embeddings", "stop doing so")
    .option("--read-secrets", "also read .env files, private keys and the like, and mask no credentials")
    .option("--no-read-secrets", "stop doing so, and erase them from every version")
    .option("--adapter <module>", "an adapter of your own; repeatable, and needed on every run", repeatable)
    .option("--allow-removals", "go on although a root has vanished or lost most of its files")
    .option("--replace-corpus", "go on although the corpus is not the one that the wiki was built from");
}

async function choicesFrom(options: Options): Promise<BuildChoices> {
  const { textOrFile } = await import("../../../pipeline/options/read-input.js");
  // A flag has the name of its choice, and passes as it is, unless it is named here.
  return {
    ...options,
    instructions: options.instructions && textOrFile(options.instructions),
    maxSizePercent: options.maxSize,
    keepQuestionsDays: options.keepQuestions,
    adapters: options.adapter,
    ocr: options.ocrLanguages ?? options.ocr,
    sourceUrls: Object.fromEntries(
      (options.sourceUrl ?? []).map((typed) => /^([^/:=]+)=(.*)$/.exec(typed)?.slice(1) ?? ["", typed]),
    ),
    recordFields: { id: options.idField, title: options.titleField, text: options.textField },
  };
}

export function corpusFrom(roots: string[], command: Command): string | Record<string, string> {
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
