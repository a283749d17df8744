import type { Command } from "commander";
import { counted } from "../../../wiki/phrasebook.js";
import { type EvalOptions, evaluate, unknownSources } from "../../eval/evaluate.js";
import { scoreTable } from "../../eval/score-table.js";
import { addCommand, type CommonOptions, wholeNumber, withWiki } from "../options.js";
import { print, printJson, warn } from "../terminal.js";

export function addEvalCommand(program: Command): void {
  addCommand(program, "eval", "score wiki, search and both on your own questions")
    .argument("<file>", 'JSON Lines: {"question": "…", "gold": ["path"], "answer": "…"}')
    .option("--limit <n>", "the most passages for each question (default: 10)", wholeNumber(1))
    .option("--max-tokens <n>", "the context in which the answer is sought", wholeNumber(1), 3000)
    .action(async (file: string, options: CommonOptions & EvalOptions) => {
      // Loaded here so that the other commands start quickly.
      const { readQuestions } = await import("../../eval/questions.js");
      const questions = readQuestions(file);
      await withWiki(options, (wiki) => {
        const unknown = unknownSources(wiki, questions);
        if (unknown.length > 0) {
          warn(
            `The wiki lacks ${counted(unknown.length, "gold source")}, such as ${unknown[0]}. Give paths from the corpus's root.`,
          );
        }
        const modes = evaluate(wiki, questions, options);
        if (options.json)
          printJson({ questions: questions.length, maxTokens: options.maxTokens, unknownSources: unknown, modes });
        else
          print(
            `${counted(questions.length, "question")}, ${counted(options.maxTokens, "token")} of context\n${scoreTable(modes)}`,
          );
      });
    });
}
