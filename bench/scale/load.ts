import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { DREAMWIKI, freePort, ownMemoryMb, percentile } from "./processes.js";
import { QUESTIONS } from "./queries.js";

const CLIENTS = 50;
const LEAST_SECONDS = 60;

/** Clients search without a pause for a minute, or for as long as `meanwhile` takes. */
export async function underLoad(wiki: string, meanwhile: () => Promise<unknown>): Promise<string> {
  const port = await freePort();
  const [node = "", ...args] = [...DREAMWIKI, "serve", "--wiki", wiki, "--port", String(port)];
  const server = spawn(node, args, { stdio: "ignore" });
  const get = (route: string): Promise<boolean> =>
    fetch(`http://127.0.0.1:${port}${route}`).then(
      async (response) => (await response.text()) !== "" && response.ok,
      () => false,
    );
  try {
    while (server.exitCode === null && !(await get("/healthz"))) await sleep(100);
    const [times, memory]: [number[], number[]] = [[], []];
    let [errors, isOver] = [0, false];
    const client = async (_: unknown, first: number): Promise<void> => {
      for (let next = 2 * first; !isOver; next++) {
        const start = performance.now();
        const question = QUESTIONS[next % QUESTIONS.length]?.question ?? "";
        if (!(await get(`/api/search?q=${encodeURIComponent(question)}`))) errors++;
        times.push(performance.now() - start);
        memory.push(ownMemoryMb(server.pid));
      }
    };
    const start = performance.now();
    const clients = Array.from({ length: CLIENTS }, client);
    await Promise.all([sleep(1000 * LEAST_SECONDS), meanwhile()]).finally(() => {
      isOver = true;
    });
    await Promise.all(clients);
    const quarters = [1, 2, 3, 4].map((quarter) =>
      Math.round(memory[Math.ceil((quarter * memory.length) / 4) - 1] ?? 0),
    );
    const seconds = Math.round((performance.now() - start) / 1000);
    return `${times.length} requests in ${seconds} s, ${errors} errors, median ${Math.round(percentile(times, 0.5))} ms; ${quarters.join(", ")} MB after each quarter`;
  } finally {
    server.kill();
  }
}
