import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

export const DREAMWIKI = [process.execPath, path.resolve(import.meta.dirname, "../../dist/app/cli/main.js")];

export interface Timing {
  seconds: number;
  /** The most memory that was not a mapped file. */
  peakMb: number;
  stdout: string;
  /** Seconds, by the first word of the progress line that opened each stage. */
  stages: Record<string, number>;
}

/** The command that runs another script of this folder. */
export function script(name: string): string[] {
  return [process.execPath, ...process.execArgv, path.join(import.meta.dirname, name)];
}

export async function timed([command = "", ...args]: string[]): Promise<Timing> {
  const start = performance.now();
  const child = spawn(command, args);
  const stages: Record<string, number> = {};
  let [stage, since, peakMb, lastLine] = ["Starting", start, 0, ""];
  const enter = (next: string): void => {
    stages[stage] = (stages[stage] ?? 0) + (performance.now() - since) / 1000;
    [stage, since] = [next, performance.now()];
  };
  createInterface(child.stderr).on("line", (line) => {
    lastLine = line;
    enter(/^[A-Z][a-z]+ing\b/.exec(line)?.[0] ?? stage);
  });
  const watch = setInterval(() => {
    peakMb = Math.max(peakMb, ownMemoryMb(child.pid));
  }, 200);
  const [stdout, [status]] = await Promise.all([text(child.stdout), once(child, "close")]);
  clearInterval(watch);
  enter("");
  if (status !== 0) throw new Error(`${args.join(" ")} exited with ${status}: ${lastLine}`);
  return { seconds: (performance.now() - start) / 1000, peakMb, stdout, stages };
}

/** Linux only. A process that has ended has none. */
export function ownMemoryMb(pid: number | undefined): number {
  try {
    return (Number(/RssAnon:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) * 1024) / 1e6;
  } catch {
    return 0;
  }
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}

export function median(values: number[]): number {
  return percentile(values, 0.5);
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as { port: number };
  await once(probe.close(), "close");
  return port;
}
