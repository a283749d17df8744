import { type Command, InvalidArgumentError, Option } from "commander";
import type { ClaudeOptions } from "../../pipeline/models/claude-options.js";
import type { Price } from "../../wiki/folder/settings.js";
import { wholeNumber } from "./options.js";

export interface AgentFlags {
  agent: "extractive" | "claude" | "external";
  budget?: number;
  model?: string;
  price?: Price;
  concurrency?: number;
  batchApi?: true;
  forgetLostBatches?: true;
  dryRun?: true;
  threads?: number;
  redis?: string;
  promote?: boolean;
  gate?: string;
}

export function addAgentFlags(command: Command, agents: AgentFlags["agent"][]): Command {
  return command
    .addOption(
      new Option("--agent <agent>", "who does the work; only claude calls a model")
        .choices(agents)
        .default("extractive"),
    )
    .option("--budget <usd>", "the most that this run may spend; required with --agent claude", dollars)
    .option("--model <name>", "one model for every role")
    .option(
      "--price <in,out>",
      "its price in USD for a million input and output tokens, if it is not a known one",
      price,
    )
    .option("--concurrency <n>", "the most model calls in flight (default: 8)", wholeNumber(1, 200));
}

/** The flags of the commands that make a version. */
export function addRunFlags(command: Command): Command {
  return addAgentFlags(command, ["extractive", "claude", "external"])
    .option("--batch-api", "use Message Batches: half the price, and hours rather than minutes")
    .option("--forget-lost-batches", "give up a batch that the API cannot find, and buy its responses again")
    .option("--dry-run", "estimate what Claude agents would cost; send and publish nothing")
    .option("--no-promote", "leave the new version for review; readers keep the live one")
    .option(
      "--gate <file>",
      "make the new version live only if it does no worse on these questions, as eval takes them",
    )
    .option("--threads <n>", "worker threads (default: one for each core, up to 8)", wholeNumber(1, 256))
    .option("--redis <url>", "send tasks to the workers on this Redis; --threads is then their total (default: 128)");
}

/** Nothing unless Claude was asked for. A flag that would be passed over in silence is wrong usage. */
export function claudeOptionsFrom(flags: AgentFlags, command: Command): ClaudeOptions | undefined {
  const { agent, budget, model, price, concurrency, batchApi, forgetLostBatches, dryRun } = flags;
  if (agent !== "claude" && !dryRun) {
    if ([budget, model, price, concurrency, batchApi, forgetLostBatches].every((flag) => flag === undefined))
      return undefined;
    command.error("error: --budget, --model, --price, --concurrency and the batch flags go with --agent claude");
  }
  if (budget === undefined && !dryRun)
    command.error("error: --agent claude needs --budget USD, the most that it may spend");
  return { budgetUsd: budget ?? Number.POSITIVE_INFINITY, model, price, concurrency, batchApi, forgetLostBatches };
}

function dollars(typed: string): number {
  if (/^\$?\d*\.?\d+$/.test(typed) && Number(typed.replace("$", "")) > 0) return Number(typed.replace("$", ""));
  throw new InvalidArgumentError("Expected an amount above zero, such as 20 or 0.50.");
}

function price(typed: string): Price {
  const [, input, output] = /^(\d*\.?\d+),(\d*\.?\d+)$/.exec(typed) ?? [];
  if (input && output) return { input: Number(input), output: Number(output) };
  throw new InvalidArgumentError("Expected two amounts, such as 2,10; or 0,0 for a local model.");
}
