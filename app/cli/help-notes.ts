import type { Command } from "commander";

/** What `--help` says below a command's flags. */
interface Notes {
  paragraphs?: string[];
  /** The fields that `--json` prints. */
  json?: string;
}

const RUN_JSON =
  "{version, isLive, sources: {added, changed, removed, moved, unchanged, partlyRead, skipped, ignored}, pages: {total, written, removed}, changes: {added, changed, removed}, size: {wikiBytes, textBytes, pagesShortened, isCutForSpace}, setAside: [{name, reason}], editedFiles, subjects, warnings, spentUsd, gate, agents: {done, failed: [{task, reason, canResume}], remaining, queued, unconfirmedUsd, stop: {cause, message}}}";

const BUILD: Notes = {
  paragraphs: [
    "The flags that say what to read and write are recorded in dreamwiki.json, and hold for later runs. Give one again to replace it, or edit the file to remove it. The roots that you give replace the recorded ones.",
    "The first Ctrl-C stores the work in flight and exits with 3; a second exits at once. Run the same command to go on.",
    "Without instructions that name subjects, --source-pages gives each document a short summary.",
    "With --batch-api, each turn may take a day and prompts are cached for an hour. A run that is killed collects its batch when it resumes.",
    "In the report, a moved source also counts as added and as removed, and gate is the comparison that eval prints. A run that fails prints {error}.",
  ],
  json: RUN_JSON,
};

const NOTES: Record<string, Notes> = {
  build: BUILD,
  refresh: BUILD,
  dream: {
    json: "the same as for build, and {rounds: [{round, version, heldBack, answeredBefore, answered}]}",
  },
  ask: {
    paragraphs: [
      "Asking the same of the same version and model again is free, and gives the same answer. It can run beside a build, and an interrupted one resumes under its cap. In the JSON, either answer or evidence is null.",
    ],
    json: "{question, coverage, missingWords, answer: [{text, citations}], evidence, spentUsd}",
  },
  read: {
    paragraphs: [
      "Lines count from 1, and a range includes both ends. A path wins over a page of the same name. A page with over 3 KB of footnotes shows only the first, unless you pass --citations.",
    ],
    json: "{id, kind, startLine, endLine, totalLines, text, url}",
  },
  grep: {
    paragraphs: ["It stops after 3 seconds, and says how far it got."],
    json: "{counts: [{id, lines}], lines: [{id, line, text, isMatch}], stoppedAfter}",
  },
  list: { json: "{sources, bytes, folders: [{path, sources, bytes}], files: [{path, bytes, title}]}" },
  links: { json: "{id, kind, linksTo, linkedFrom, sources, usedBy, definitions}" },
  symbol: { json: "{symbols: [{name, kind, definitions, uses}], unresolved}" },
  note: {
    paragraphs: [
      "A note has up to 2,000 characters, and up to 10 pieces of evidence of 500 characters each. Lines that no source has are refused.",
    ],
    json: "{id, file}",
  },
  status: {
    json: "{version, publishedAt, sources, pages, textBytes, wikiBytes, skipped: [{path, reason}], partlyRead, encodings, masked, unreadable: [{path, reason, since}], hasUnfinishedPurge, awaitingReview, isHeldByGate, setAside, spend: [{role, model, calls, usd, unconfirmedUsd, inputTokens, outputTokens}], waitingTasks, waitingKinds}",
  },
  log: {
    json: "a line for each event: {seq, at, actor, type} and that type's own fields, which coordination-log/events.ts lists",
  },
  check: {
    paragraphs: [
      "Each problem names its part. --repair mends problems of the index, the folder and the store. It takes in no change of the corpus and calls no model. It leaves a page's file that was edited by hand, so delete that first. If a damaged source has changed since, run refresh and then prune.",
      "For a problem of the log, links or quotes, restore a backup, or delete .dreamwiki and run refresh. That loses earlier versions, and takes the pages from dreamwiki.lock.",
    ],
    json: "{ok, problems: [{part, message}]}",
  },
  versions: { json: "[{version, state, publishedAt, sources, pages, links, wikiBytes, restores}]" },
  diff: {
    json: "{from, to, sources: {added, changed, removed, moved}, pages: [{name, change, reason, claims: [{change, text, citations}]}]}",
  },
  promote: {
    paragraphs: ["A rollback brings back that version's instructions, unless you have edited them by hand."],
    json: "{version, restores, editedFiles, warnings}",
  },
  prune: {
    paragraphs: [
      "A run prunes by itself when five more versions have piled up. This command also shrinks the files, for which it needs room for a copy of the store. Written text that it deletes also goes from every clone that pulls dreamwiki.lock.",
    ],
    json: "{removedVersions, keptVersions, removedTexts, bytesBefore, bytesAfter}",
  },
  purge: { json: "{sources, readAgain, pages, sharedWith, editedFiles, remaining}" },
  backup: {
    paragraphs: [
      "The copy has all of the wiki's folder but .git. The command exits with 1 if the copy has damage, and --keep then removes nothing. No backup is made while a purge is unfinished.",
    ],
    json: "{folder, version, bytes, problems, warnings, removed}",
  },
  restore: {
    paragraphs: [
      "If an index is damaged, it still makes the wiki and exits with 1: run check --repair. Pass --corpus to the next refresh if the corpus no longer has the same path from the wiki's folder.",
    ],
  },
  export: {
    paragraphs: [
      "A folder's .dreamwiki-export lists its files, so that the next export removes only those. A folder also holds today's notes, each with its status. With --at, pages are as they were published, without people's edits.",
      "A CSV holds the quotes of the source pages under their subjects or, without such pages, every citation under its topic. Its column page is the page, slide or sheet of the source. With --table, the last column holds the row's citations.",
      "In okf, generated.by is dreamwiki/VERSION, anthropic/MODEL, dreamwiki/AUTHOR for another writer, or human:editor for a file that was edited by hand. log.md lists the versions.",
    ],
    json: "for a folder: {format, out, version, pages, notes, files, editedFiles, sourceText: {quoted, included}}",
  },
  eval: {
    paragraphs: [
      "A gold path may omit its extension, and aliases lists other forms of the answer. An answer of yes or no is not checked. The file may also be a JSON array. In CSV, separate several paths or aliases with semicolons. Other columns are ignored.",
      "With --agent claude, Claude also answers each question from pages alone, from search alone and from both. An interrupted run resumes under its cap.",
    ],
    json: "{version, questions, maxTokens, unknownSources, score, modes: [{mode, recallAt2, recallAt5, allAt5, answerInContext, meanTokens}], results: [{line, question, score, gold: [{source, rank}], hasAnswer, coverage, hasCoverage, returned, tokens}], comparison: {version, against, score, scoreBefore, isWorse, lost: [{line, question, reasons}], gained}}",
  },
  asked: {
    paragraphs: [
      'In the file, the sources and answer of feedback become gold and answer. A question without those is expected to be covered, unless it was covered and did not help. Change an off-topic one to "not covered", which a dream passes over. The file is refused inside the wiki or its corpus.',
    ],
    json: "{days, searches, distinct, missed, questions: [{question, times, lastAsked, isMissed, coverage, missingWords, helpful, unhelpful, gold, answer, comments}]}",
  },
  tune: {
    paragraphs: [
      "The live wiki does not change. promote can adopt the best round even after a later refresh. For a miss that was cut short or left out, try a greater --max-size.",
    ],
    json: "{rounds: [{round, version, instructions, tuning, heldBack, misses, warnings}], best, version, isLive, spentUsd}",
  },
  "task next": {
    paragraphs: [
      "A ticket is good for 30 minutes, and after that until another agent takes the task.",
      'A coding agent needs no more of a prompt than "run dreamwiki task next and do what it says, until no task is left".',
    ],
    json: "{task, queued}",
  },
  "task submit": {
    paragraphs: ["DREAMWIKI_AUTHOR is the default of --author. A rejected task stays open."],
    json: "{status, problems}, where status is accepted, rejected or lease-lost",
  },
  "task run": {
    paragraphs: [
      "The program either submits its work or prints it; printed work that is rejected goes back to it twice. It gets DREAMWIKI_WIKI, DREAMWIKI_TICKET, DREAMWIKI_KIND and DREAMWIKI_PAGE in its environment. The run stops after three failures in a row. It exits with 3 if tasks remain besides those that failed, and with 1 if all failed.",
    ],
  },
  serve: {
    paragraphs: [
      "With --wiki, named tokens know the wiki by its folder's name.",
      "Up to 128 searches wait for a thread. Any more get status 503 with Retry-After, or a tool error over MCP.",
    ],
    json: "{url, mcpUrl}, or {url, wikis} for several wikis",
  },
  init: {
    paragraphs: [
      "It only adds to the files, and a second run changes nothing. In a project that has only AGENTS.md, the import goes there, because a CLAUDE.md would switch that file off. For a second wiki, pass --wiki and --name.",
      "Paths within the project are relative, so start Claude Code in this folder. MEMORY.md quotes the corpus and is loaded into every conversation: remove the import if you do not trust the corpus.",
      "The command that it writes is never npx, which could download a package of the same name. Unless dreamwiki is installed in the project or on PATH, the command may hold only on this machine.",
    ],
  },
  worker: {
    paragraphs: [
      "The first Ctrl-C lets it hand in the tasks that it holds, and the second ends it at once. Percent-encode any punctuation in the URL's password.",
      "Each worker uses its own ANTHROPIC_API_KEY and ANTHROPIC_BASE_URL, which never cross Redis. If one worker's key is missing or refused, the agents of the whole run stop. With --batch-api, the build sends the batches and needs the key itself.",
    ],
  },
};

export function addHelpNotes(program: Command): void {
  for (const [words, { paragraphs = [], json }] of Object.entries(NOTES)) {
    const command = words.split(" ").reduce(subcommand, program);
    const all = json ? [...paragraphs, `--json prints ${json}.`] : paragraphs;
    command.addHelpText("after", () => all.map((text) => `\n${command.createHelp().boxWrap(text, 80)}`).join("\n"));
  }
}

function subcommand(parent: Command, name: string): Command {
  const found = parent.commands.find((it) => it.name() === name);
  if (!found) throw new Error(`there is help for ${name}, which is no command`);
  return found;
}
