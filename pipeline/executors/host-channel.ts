import type { MessagePort } from "node:worker_threads";
import type { Host } from "../../agents/tasks.js";

interface Call {
  id: number;
  method: keyof Host;
  parameters: unknown[];
}

/** Errors lose their class between threads, so they travel as data. */
type Reply = { id: number; result: unknown } | { id: number; error: string };

/** Answers a worker's calls on the coordinator's thread, the only one that touches the store. */
export function serveHost(port: MessagePort, host: Host | undefined): void {
  port.on("message", async ({ id, method, parameters }: Call) => {
    try {
      if (!host) throw new Error("this task has no host");
      port.postMessage({ id, result: await Reflect.apply(host[method], host, parameters) } satisfies Reply);
    } catch (error) {
      port.postMessage({ id, error: error instanceof Error ? error.message : String(error) } satisfies Reply);
    }
  });
}

/** The worker's end of `serveHost`. */
export function remoteHost(port: MessagePort): Host {
  const waiting = new Map<number, (reply: Reply) => void>();
  let lastId = 0;
  port.on("message", (reply: Reply) => {
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  });
  const call = <Result>(method: keyof Host, ...parameters: unknown[]): Promise<Result> =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, (reply) =>
        "error" in reply ? reject(new Error(reply.error)) : resolve(reply.result as Result),
      );
      port.postMessage({ id: lastId, method, parameters } satisfies Call);
    });
  return {
    read: (source) => call("read", source),
    renewLease: () => call("renewLease"),
    suggest: (page, claim) => call("suggest", page, claim),
  };
}
