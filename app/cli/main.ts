#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { PACKAGE_VERSION } from "../package-version.js";
import { addAskCommand } from "./commands/ask.js";
import { addAskedCommand } from "./commands/asked.js";
import { addBackupCommands } from "./commands/backup.js";
import { addBuildCommands } from "./commands/build.js";
import { addCheckCommand } from "./commands/check.js";
import { addDreamCommand } from "./commands/dream.js";
import { addEvalCommand } from "./commands/eval.js";
import { addExploreCommands } from "./commands/explore.js";
import { addExportCommand } from "./commands/export.js";
import { addInitCommand } from "./commands/init.js";
import { addLogCommand } from "./commands/log.js";
import { addMcpCommand } from "./commands/mcp.js";
import { addNoteCommand } from "./commands/note.js";
import { addPurgeCommand } from "./commands/purge.js";
import { addReadCommand } from "./commands/read.js";
import { addSearchCommand } from "./commands/search.js";
import { addServeCommand } from "./commands/serve.js";
import { addStatusCommand } from "./commands/status.js";
import { addTaskCommand } from "./commands/task.js";
import { addTokenCommand } from "./commands/token.js";
import { addTuneCommand } from "./commands/tune.js";
import { addVersionCommands } from "./commands/versions.js";
import { addWorkerCommand } from "./commands/worker.js";
import { addHelpNotes } from "./help-notes.js";
import { refuseRepeatedOptions } from "./repeated-options.js";
import { EXIT, printError, warn } from "./terminal.js";

const program = new Command("dreamwiki")
  .description("Turns a corpus of files into a small, cited, interlinked wiki over a full search index.")
  .version(PACKAGE_VERSION)
  .exitOverride()
  // A complaint about usage repeats what was typed, which may be a URL with a password.
  .configureOutput({ outputError: (message) => warn(message.trimEnd().replace(/:\/\/.*@/g, "://")) })
  .addHelpText(
    "after",
    "\nResults go to standard output; progress and warnings go to standard error.\nExit codes: 0 done, 1 failed or damage found, 2 wrong usage, 3 stopped early and resumable.",
  );

addBuildCommands(program);
addDreamCommand(program);
addSearchCommand(program);
addAskCommand(program);
addReadCommand(program);
addExploreCommands(program);
addNoteCommand(program);
addStatusCommand(program);
addLogCommand(program);
addCheckCommand(program);
addVersionCommands(program);
addPurgeCommand(program);
addBackupCommands(program);
addExportCommand(program);
addEvalCommand(program);
addAskedCommand(program);
addTuneCommand(program);
addTaskCommand(program);
addServeCommand(program);
addTokenCommand(program);
addMcpCommand(program);
addInitCommand(program);
addWorkerCommand(program);
refuseRepeatedOptions(program);
addHelpNotes(program);

// A reader that has had enough, like `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.wrongUsage;
  } else {
    printError(error);
    process.exitCode = EXIT.failed;
  }
}
