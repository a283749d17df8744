import type { Command } from "commander";
import { addCommand, type CommonOptions, repeatable } from "../options.js";
import { print, printJson } from "../terminal.js";

interface Options extends CommonOptions {
  evidence?: string[];
  replace?: string;
  retract?: string;
}

export function addNoteCommand(program: Command): void {
  addCommand(program, "note", "record a rule or a lesson; search finds it at once, and the next dream checks it")
    .argument("[text...]", "the note, or - for standard input")
    .option("--evidence <what>", "what shows it: a source as PATH:12-20, or any words; repeatable", repeatable)
    .option("--replace <id>", "take the place of this note")
    .option("--retract <id>", "withdraw this note; the text may say why")
    .action(async (words: string[], { wiki, json, evidence, replace, retract }: Options, command: Command) => {
      if (words.length === 0 && retract === undefined) command.error("error: give the note's text, or --retract ID");
      // Loaded here so that the other commands start quickly.
      const [{ note }, { readInput }] = await Promise.all([
        import("../../notes.js"),
        import("../../../pipeline/options/read-input.js"),
      ]);
      const text = words.join(" ") === "-" ? readInput("-") : words.join(" ");
      const recorded = await note({ wiki, text, evidence, replaces: replace, retracts: retract });
      if (json) printJson(recorded);
      else print(`Recorded ${recorded.id} in ${recorded.file}${retract === undefined ? ", unverified" : ""}.`);
    });
}
