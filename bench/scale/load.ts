import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { DREAMWIKI, freePort, median, ownMemoryMb, percentile } from "./processes.js";
import { QUESTIONS } from "./queries.js";

const CLIENTS = 50;
const WARM_UP_MS = 10_000;
const MS_BETWEEN_READS = 250;

export interface Load {
  searchesPerSecond: number;
  errors: number;
  searchMs: number;
  /** Of a page, by one more client. */
  readMs: number;
  slowestReadMs: number;
  peakMb: number;
}

/** Clients search without a pause for as long as `meanwhile` takes. */
export async function underLoad(wiki: string, threads: number, meanwhile: () => Promise<unknown>): Promise<Load> {
  const port = await freePort();
  const [node = "", ...args] = [...DREAMWIKI, "serve", "--wiki", wiki, "--port", `${port}`, "--threads", `${threads}`];
  const server = spawn(node, args, { stdio: "ignore" });
  const get = (route: string): Promise<boolean> =>
    fetch(`http://127.0.0.1:${port}${route}`).then(
      async (response) => (await response.text()) !== "" && response.ok,
      () => false,
    );
  try {
    while (server.exitCode === null && !(await get("/readyz"))) await sleep(100);
    const [searches, reads]: [number[], number[]] = [[], []];
    let [errors, peakMb, isOver] = [0, 0, false];
    const timeGet = async (route: string, times: number[]): Promise<void> => {
      const start = performance.now();
      if (!(await get(route))) errors++;
      if (!isOver) times.push(performance.now() - start);
    };
    const searcher = async (_: unknown, first: number): Promise<void> => {
      for (let next = 2 * first; !isOver; next++)
        await timeGet(
          `/api/search?q=${encodeURIComponent(QUESTIONS[next % QUESTIONS.length]?.question ?? "")}`,
          searches,
        );
    };
    const reader = async (): Promise<void> => {
      for (; !isOver; await sleep(MS_BETWEEN_READS)) {
        await timeGet("/api/pages/index", reads);
        peakMb = Math.max(peakMb, ownMemoryMb(server.pid));
      }
    };
    const clients = [reader(), ...Array.from({ length: CLIENTS }, searcher)];
    await sleep(WARM_UP_MS);
    [searches.length, reads.length] = [0, 0];
    const start = performance.now();
    await meanwhile().finally(() => {
      isOver = true;
    });
    const searchesPerSecond = searches.length / ((performance.now() - start) / 1000);
    await Promise.all(clients);
    const times = { searchMs: median(searches), readMs: median(reads), slowestReadMs: percentile(reads, 1) };
    return { searchesPerSecond, errors, peakMb, ...times };
  } finally {
    server.kill();
  }
}
