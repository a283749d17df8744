import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { promisify } from "node:util";
import { Redis } from "ioredis";
import { onTestFinished, test } from "vitest";
import { folderWith } from "./files.js";

const isInstalled = spawnSync("redis-server", ["--version"]).status === 0;
const isSkipped = !isInstalled && process.env.DREAMWIKI_REQUIRE_ALL_TESTS !== "1";
// Vitest shows no console output of a file whose tests are all skipped.
if (isSkipped) process.stderr.write("Skipping tests of the fleet: redis-server is not installed.\n");

export const testWithRedis = test.skipIf(isSkipped);

/** Every test's Redis has it, so that any output can be searched for it. */
export const PASSWORD = "s3cret/p@ss";
export const urlAt = (port: number, password = PASSWORD) =>
  `redis://:${encodeURIComponent(password)}@127.0.0.1:${port}`;

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await promisify(server.close).call(server);
  return port;
}

/** A real server on a free loopback port, which keeps nothing on disk and ends with the test. */
export async function startRedis(...settings: string[]) {
  if (!isInstalled) throw new Error("redis-server is not installed, and DREAMWIKI_REQUIRE_ALL_TESTS is set");
  const port = await freePort();
  const args = ["--bind", "127.0.0.1", "--port", `${port}`, "--requirepass", PASSWORD, "--save", "", ...settings];
  let server: ChildProcess;
  const start = () =>
    new Promise<void>((resolve, reject) => {
      let output = "";
      server = spawn("redis-server", args, { cwd: folderWith() });
      server.once("exit", () => reject(new Error(`redis-server ended: ${output}`)));
      server.stdout.on("data", (chunk) => {
        output += chunk;
        if (output.includes("Ready to accept connections")) resolve();
      });
    });
  const kill = async () => {
    if (server.kill("SIGKILL")) await once(server, "exit");
  };
  const connect = () => new Redis({ host: "127.0.0.1", port, password: PASSWORD, retryStrategy: () => null });
  const ask = async <Result>(question: (client: Redis) => Promise<Result>) => {
    const client = connect();
    return question(client).finally(() => client.disconnect());
  };
  onTestFinished(kill);
  await start();

  return {
    port,
    url: urlAt(port),
    shown: `redis://127.0.0.1:${port}`,
    start,
    kill,
    ask,
    keys: () => ask((client) => client.keys("*")),
    /** Collects the arguments of every command from now on. */
    async traffic() {
      const commands: string[] = [];
      const monitor = await ask((client) => client.monitor());
      monitor.on("monitor", (_, args: string[]) => commands.push(args.join(" "))).on("error", () => {});
      onTestFinished(() => monitor.disconnect());
      return commands;
    },
  };
}
