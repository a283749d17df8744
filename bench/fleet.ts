/**
 * Builds one corpus on local threads and on as many one-thread workers, in turns, and prints the tables of docs/deployment.md.
 *
 *   npm run bench:fleet -- CORPUS [--workers 2] [--rounds 3]
 *
 * Needs redis-server, and Linux, whose /proc gives the CPU time of the other processes. Exits with 1 if two wikis differ.
 */
import { type ChildProcess, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { Redis } from "ioredis";
import type { Measurement, Order, Phase } from "./fleet-build.js";
import { freePort } from "./scale/processes.js";

const BIN = path.join(import.meta.dirname, "../dist/app/cli/main.js");
const PROJECTED_THREADS = [2, 4, 8, 16, 64];

interface Round {
  local: Measurement;
  fleet: Measurement;
  redisPeakMb: number;
  redisInputMb: number;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { workers: { type: "string", default: "2" }, rounds: { type: "string", default: "3" } },
});
const [corpus = "", workers, roundCount] = [positionals[0], Number(values.workers), Number(values.rounds)];
if (!fs.existsSync(corpus) || ![workers, roundCount].every((count) => Number.isInteger(count) && count > 0)) {
  console.error("Usage: npm run bench:fleet -- CORPUS [--workers N] [--rounds N]");
  process.exit(2);
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "dreamwiki-bench-"));
const children: ChildProcess[] = [];
const digests = new Set<string>();
process.on("SIGINT", () => process.exit(130));
process.on("exit", () => {
  endChildren();
  fs.rmSync(scratch, { recursive: true, force: true });
});

// Otherwise the first build alone would pay for reading the disk.
await measure({});
const rounds: Round[] = [];
while (rounds.length < roundCount) rounds.push({ local: await measure({}), ...(await measureFleet()) });
report();
if (digests.size > 1) {
  console.error("The builds gave different bytes.");
  process.exitCode = 1;
}

/** Each build has a new process, so that none starts with code that another has warmed. */
async function measure(setting: Pick<Order, "redis" | "workerPids" | "redisPid">): Promise<Measurement> {
  const order: Order = { corpus, wiki: path.join(scratch, "wiki"), threads: workers, ...setting };
  const args = [...process.execArgv, path.join(import.meta.dirname, "fleet-build.ts"), JSON.stringify(order)];
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
  children.push(child);
  const [output, [status]] = await Promise.all([text(child.stdout), once(child, "close")]);
  if (status !== 0) throw new Error("a build failed");
  // The lock file holds the hash of every page.
  digests.add(
    createHash("sha256")
      .update(fs.readFileSync(path.join(order.wiki, "dreamwiki.lock")))
      .digest("hex"),
  );
  fs.rmSync(order.wiki, { recursive: true });
  return JSON.parse(output);
}

async function measureFleet(): Promise<Omit<Round, "local">> {
  const port = await freePort();
  const url = `redis://127.0.0.1:${port}`;
  const redisArgs = ["--bind", "127.0.0.1", "--port", `${port}`, "--save", "", "--dir", scratch];
  const redisPid = await start("redis-server", redisArgs, "Ready to accept");
  const startWorker = () => start(process.execPath, [BIN, "worker", "--redis", url, "--threads", "1"], "is serving");
  const workerPids = await Promise.all(Array.from({ length: workers }, startWorker));
  const fleet = await measure({ redis: url, workerPids, redisPid });

  const client = new Redis(url);
  const info = await client.info().finally(() => client.disconnect());
  const megabytes = (field: string) => Number(new RegExp(`^${field}:(\\d+)`, "m").exec(info)?.[1]) / 1e6;
  endChildren();
  return { fleet, redisPeakMb: megabytes("used_memory_peak"), redisInputMb: megabytes("total_net_input_bytes") };
}

function start(program: string, args: string[], readyWhen: string): Promise<number> {
  return new Promise((resolve, reject) => {
    let output = "";
    const child = spawn(program, args).on("error", reject);
    children.push(child.on("close", () => reject(new Error(`${program} ended: ${output}`))));
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (chunk) => {
        output += chunk;
        if (output.includes(readyWhen)) resolve(child.pid ?? 0);
      });
  });
}

function endChildren(): void {
  for (const child of children.splice(0)) child.kill("SIGKILL");
}

function median(figure: (round: Round) => number): number {
  return rounds.map(figure).sort((first, second) => first - second)[Math.floor(rounds.length / 2)] ?? Number.NaN;
}

function printTable(columns: string[], rows: unknown[][]): void {
  console.log(
    `${[columns, columns.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`,
  );
}

function report(): void {
  const { files = 0, bytes = 0, pages = 0 } = rounds[0]?.fleet ?? {};
  const machine = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, Node ${process.version}`;
  const size = `${files} files (${(bytes / 1e6).toFixed(0)} MB) and ${pages} pages`;
  console.log(`${size}; ${workers} local threads against ${workers} workers; median of ${roundCount}; ${machine}.\n`);

  const seconds = ({ phases }: Measurement, of: Phase[]) => of.reduce((sum, phase) => sum + phases[phase].wall, 0);
  const spans: [string, Phase[]][] = [
    ["Reading", ["read"]],
    ["Writing pages", ["write"]],
    ["Whole build", ["read", "write", "serial"]],
  ];
  printTable(
    ["Stage", "Local threads (s)", "Fleet (s)", "Ratio"],
    spans.map(([label, phases]) => [
      label,
      median(({ local }) => seconds(local, phases)).toFixed(1),
      median(({ fleet }) => seconds(fleet, phases)).toFixed(1),
      median(({ local, fleet }) => seconds(fleet, phases) / seconds(local, phases)).toFixed(2),
    ]),
  );

  const cost = (phase: Phase, of: keyof Measurement["phases"][Phase]) => median(({ fleet }) => fleet.phases[phase][of]);
  const costRow = (label: string, phase: Phase, count: number) => [
    label,
    ...(["coordinator", "workers", "redis"] as const).map((of) => ((1000 * cost(phase, of)) / count).toFixed(2)),
    (cost(phase, "workers") / cost(phase, "coordinator")).toFixed(1),
  ];
  printTable(
    ["CPU (ms)", "Coordinator, C", "Workers, W", "Redis", "Threads fed, W / C (projected)"],
    [costRow("For each file read", "read", files), costRow("For each page written", "write", pages)],
  );

  const serial = cost("serial", "wall");
  const shared = (phase: Phase, threads: number) =>
    Math.max(cost(phase, "coordinator"), cost(phase, "workers") / threads);
  printTable(
    ["Worker threads, n", ...PROJECTED_THREADS.map(String)],
    [
      [
        "T(n) in seconds (projected)",
        ...PROJECTED_THREADS.map((n) => (serial + shared("read", n) + shared("write", n)).toFixed(1)),
      ],
    ],
  );
  const [peak, input] = [median((round) => round.redisPeakMb), median((round) => round.redisInputMb)];
  console.log(
    `S was ${serial.toFixed(1)} s. Redis took in ${input.toFixed(0)} MB, and held at most ${peak.toFixed(0)} MB.`,
  );
}
