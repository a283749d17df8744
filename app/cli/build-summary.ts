import path from "node:path";
import type { BuildReport } from "../../pipeline/build-report.js";
import { counted } from "../../wiki/page/phrasebook.js";
import { describeComparison } from "../eval/describe-questions.js";
import type { AgentFlags } from "./agent-flags.js";
import { claudeSummary, queueSummary } from "./agent-summary.js";
import { type CommonOptions, DEFAULT_WIKI } from "./options.js";
import { formatBytes, formatDuration } from "./terminal.js";

const MAX_NAMES = 8;

/** What a build did, and what to try next. `topic` is a page worth a first look. */
export function buildSummary(
  report: BuildReport,
  { wiki, agent }: CommonOptions & AgentFlags,
  seconds: number,
  topic?: { name: string; title: string },
): string {
  const { version, sources, pages, size, agents, gate } = report;
  const { added, changed, moved, removed, unchanged, skipped, partlyRead, ignored } = sources;
  const listed = (counts: Record<string, number>): string =>
    Object.entries(counts)
      .filter(([, count]) => count > 0)
      .map(([label, count]) => `${count.toLocaleString("en-US")} ${label}`)
      .join(", ");
  const isUnchanged = added + changed + removed + pages.written + pages.removed === 0;
  const command = (words: string): string => suggestedCommand(words, wiki);
  const isFirst = report.changes.added.length === pages.total;

  const summary = [
    isUnchanged ? `Version ${version} is up to date.` : `Published version ${version} in ${formatDuration(seconds)}.`,
    `  Sources: ${listed({ added: added - moved, changed, moved, removed: removed - moved, unchanged, "partly read": partlyRead, skipped, ignored })} (${formatBytes(size.textBytes)} of text)`,
    `  Pages:   ${listed({ "in all": pages.total, written: pages.written, removed: pages.removed })} (${formatBytes(size.wikiBytes)})`,
    ...(isFirst ? [] : namedChanges(report.changes)),
    report.subjects !== undefined && !isUnchanged && `  Looked for: ${report.subjects.join("; ")}`,
    size.pagesShortened > 0 && !isUnchanged && `  Shortened to fit: ${counted(size.pagesShortened, "page")}`,
    size.isCutForSpace && "  The size limit capped the number of pages; --max-size raises it.",
    ...(agents ? (agent === "claude" ? claudeSummary(agents, report.spentUsd) : queueSummary(agents)) : []),
    gate !== undefined && describeComparison(gate),
    gate !== undefined && report.isLive && isUnchanged && "It is now live.",
  ];
  const review = [
    "",
    "It awaits review, and readers do not see it yet:",
    command(isFirst ? `read index --at ${version}` : "diff"),
    command(`promote ${version}`),
  ];
  const firstLook = [
    "",
    `Open ${path.join(wiki, "index.md")}, or the whole folder in Obsidian. Then try:`,
    command(`search ${quoted(topic?.title ?? "any question")}`),
    command(`read ${topic?.name ?? "index"}`),
    skipped + partlyRead > 0 && `${command("status")}   # why files were ${skipped > 0 ? "skipped" : "partly read"}`,
  ];
  const update = isUnchanged || version === 1 ? [] : [`${command("diff")}   # each claim that changed, and why`];
  const next = report.isLive ? (isFirst ? firstLook : update) : review;
  const outside = (agents?.queued ?? 0) > 0 && `${command("task next")}   # give this to your coding agent`;
  return [...summary, ...next, outside].filter((line) => line !== false).join("\n");
}

function namedChanges({ added, changed, removed }: BuildReport["changes"]): string[] {
  return Object.entries({ New: added, Changed: changed, Removed: removed })
    .filter(([, names]) => names.length > 0)
    .map(([label, names]) => {
      const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : "";
      return `  ${`${label}:`.padEnd(9)}${names.slice(0, MAX_NAMES).join(", ")}${more}`;
    });
}

/** An indented line that can be pasted into a shell. */
export function suggestedCommand(words: string, wiki: string): string {
  return `  ${commandName()} ${words}${wiki === DEFAULT_WIKI ? "" : ` --wiki ${quoted(wiki)}`}`;
}

/** Under `npx` or an npm script the command is not on the user's own path. */
function commandName(): string {
  return process.env.npm_execpath ? "npx dreamwiki" : "dreamwiki";
}

/** For a POSIX shell, since a title comes from the corpus and the line is meant to be pasted. */
function quoted(word: string): string {
  return /^[\w./][\w./-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
