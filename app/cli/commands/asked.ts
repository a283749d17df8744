import type { Command } from "commander";
import { quotedName, quotedString, singleLine } from "../../../search/describe-result.js";
import { fullDays, MAX_BYTES_PER_DAY } from "../../../wiki/asked/asked-log.js";
import { counted } from "../../../wiki/page/phrasebook.js";
import type { AskedReport } from "../../asked/report.js";
import type { AskedQuestion } from "../../asked/summary.js";
import { addCommand, type CommonOptions, wholeNumber } from "../options.js";
import { formatBytes, print, printJson, warn } from "../terminal.js";

interface Options extends CommonOptions {
  missed?: true;
  limit?: number;
  out?: string;
  force?: true;
}

const LISTED = 30;

export function addAskedCommand(program: Command): void {
  addCommand(program, "asked", "list what the server was asked, and what it missed")
    .option("--missed", "only the questions that were not covered, or that agents found no help for")
    .option("--limit <n>", `the most questions (default: ${LISTED} in the list, all in a file or JSON)`, wholeNumber(1))
    .option("--out <file>", "also write them as a file for eval and for dream --questions")
    .option("--force", "replace that file if it exists")
    .action(async (options: Options) => {
      // Loaded here so that the other commands start quickly.
      const [{ asked }, { writeQuestionsFile }] = await Promise.all([
        import("../../asked/report.js"),
        import("../../asked/questions-file.js"),
      ]);
      const { wiki, out, limit, force = false } = options;
      const report = asked(options);
      const written =
        out === undefined ? 0 : writeQuestionsFile(wiki, { file: out, replaces: force }, report.questions);
      if (options.json) printJson(report);
      else print(describe(report, limit ?? LISTED));
      for (const day of fullDays(wiki))
        warn(`Not all of ${day} was kept: a day takes ${formatBytes(MAX_BYTES_PER_DAY)}.`);
      if (out !== undefined)
        warn(`Wrote ${counted(written, "question")} to ${out}. That copy never expires, and purge does not reach it.`);
    });
}

function describe({ days, searches, distinct, missed, questions }: AskedReport, limit: number): string {
  const period = `in the last ${counted(days, "day")}`;
  if (distinct === 0)
    return `Nothing was kept ${period}. "serve" and "mcp" keep questions if they may write to the wiki.`;
  return [
    `${counted(distinct, "question")} ${period}, asked ${counted(searches, "time")}; ${missed} missed.`,
    ...questions.slice(0, limit).flatMap(describeQuestion).map(singleLine),
    ...(questions.length > limit ? [`and ${questions.length - limit} more; --limit lists more`] : []),
  ].join("\n");
}

function describeQuestion(asked: AskedQuestion): string[] {
  const { question, times, isMissed, coverage, missingWords, helpful, unhelpful, gold, comments } = asked;
  const details = [
    missingWords.length > 0 && `in no source: ${missingWords.map(quotedName).join(", ")}`,
    helpful + unhelpful > 0 && `feedback: ${helpful} helpful, ${unhelpful} not`,
    gold.length > 0 && `answered in: ${gold.map(quotedName).join(", ")}`,
    ...comments.map((comment) => `comment: ${quotedString(comment)}`),
  ].filter(Boolean);
  const columns = `${String(times).padStart(5)}×  ${(isMissed ? "missed" : "").padEnd(6)}  ${(coverage ?? "-").padEnd(11)}  `;
  return [columns + question, ...details.map((detail) => `${" ".repeat(columns.length)}  ${detail}`)];
}
