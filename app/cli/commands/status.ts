import type { Command } from "commander";
import { UNFINISHED_PURGE } from "../../../pipeline/erasure/erasure.js";
import { groupBy } from "../../../wiki/ordering.js";
import { counted } from "../../../wiki/page/phrasebook.js";
import type { Status } from "../../wiki.js";
import { addCommand, type CommonOptions, withWiki } from "../options.js";
import { formatBytes, formatUsd, print, printJson } from "../terminal.js";

const MAX_LISTED_PER_REASON = 10;

export function addStatusCommand(program: Command): void {
  addCommand(program, "status", "show the live version, what has been spent, and what was skipped or masked").action(
    (options: CommonOptions) =>
      withWiki(options, (wiki) => (options.json ? printJson(wiki.status()) : print(describe(wiki.status())))),
  );
}

function describe({
  version,
  publishedAt,
  sources,
  pages,
  textBytes,
  wikiBytes,
  skipped,
  partlyRead,
  encodings,
  masked,
  spend,
  waitingTasks,
  waitingKinds,
  unreadable,
  awaitingReview,
  isHeldByGate,
  setAside,
  hasUnfinishedPurge,
}: Status): string {
  return [
    `Version ${version}, published ${publishedAt}`,
    `${counted(sources, "source")} (${formatBytes(textBytes)} of text), ${counted(pages, "page")} (${formatBytes(wikiBytes)})`,
    ...(hasUnfinishedPurge ? [`Warning: ${UNFINISHED_PURGE}`] : []),
    ...(awaitingReview === null
      ? []
      : [
          `Version ${awaitingReview} ${isHeldByGate ? "is held by the gate" : "awaits review"}; "diff" shows it, and "promote ${awaitingReview}" makes it live`,
        ]),
    ...unreadable.map(
      ({ path, reason, since }) =>
        `Unreadable since ${since.slice(0, 10)}, with its last text kept: ${path.replaceAll("\n", " ")} (${reason})`,
    ),
    ...setAside.map(
      ({ name, reason }) => `Set aside: ${name}, since ${reason.replaceAll("\n", " ")}; "task show ${name}" prints it`,
    ),
    ...spend.map(describeSpend),
    ...(waitingTasks > 0
      ? [
          `${counted(waitingTasks, "task")} for outside agents (${Object.entries(waitingKinds)
            .map(([kind, count]) => `${count} ${kind}`)
            .join(", ")}); "task next" takes one`,
        ]
      : []),
    ...describeMasks(masked),
    ...describeEncodings(encodings),
    ...describeFaults("Partly read", partlyRead),
    ...describeFaults("Skipped", skipped),
  ].join("\n");
}

function describeFaults(verb: string, faults: Status["skipped"]): string[] {
  return [...groupBy(faults, ({ reason }) => reason)].flatMap(([reason, files]) => [
    `${verb} ${counted(files.length, "file")}: ${reason}`,
    ...listed(files.map(({ path }) => path)),
  ]);
}

function describeEncodings(files: Status["encodings"]): string[] {
  return [...groupBy(files, ({ encoding }) => encoding)].flatMap(([encoding, alike]) => [
    `Read ${counted(alike.length, "file")} as ${encoding} ("encodings" in dreamwiki.json sets that):`,
    ...listed(alike.map(({ path }) => path)),
  ]);
}

function listed(items: string[]): string[] {
  const unlisted = items.length - MAX_LISTED_PER_REASON;
  return [
    ...items.slice(0, MAX_LISTED_PER_REASON).map((item) => `  ${item.replaceAll("\n", " ")}`),
    ...(unlisted > 0 ? [`  and ${unlisted.toLocaleString("en-US")} more; --json lists them all`] : []),
  ];
}

function describeMasks(masked: Status["masked"]): string[] {
  if (masked.length === 0) return [];
  return [
    `Masked ${counted(masked.length, "secret")}:`,
    ...listed(masked.map(({ path, line, kind }) => `${path}:${line} (${kind})`)),
  ];
}

function describeSpend({ role, model, calls, usd, unconfirmedUsd }: Status["spend"][number]): string {
  const unconfirmed =
    unconfirmedUsd > 0 ? `, and up to ${formatUsd(unconfirmedUsd)} for calls whose answers are not in` : "";
  return `Spent by the ${role} on ${model}: ${formatUsd(usd)} in ${counted(calls, "call")}${unconfirmed}`;
}
