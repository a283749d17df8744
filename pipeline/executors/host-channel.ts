import type { MessagePort } from "node:worker_threads";

interface Call {
  id: number;
  method: string;
  parameters: unknown[];
}

/** Errors lose their class between threads, so they travel as data. */
type Reply = { id: number; result: unknown } | { id: number; error: string };

/** Answers a worker's calls on the coordinator's thread, the only one that touches the store. */
export function serveHost(port: MessagePort, host: object | undefined): void {
  port.on("message", async ({ id, method, parameters }: Call) => {
    try {
      if (!host) throw new Error("this task has no host");
      port.postMessage({
        id,
        result: await Reflect.apply(Reflect.get(host, method), host, parameters),
      } satisfies Reply);
    } catch (error) {
      port.postMessage({ id, error: error instanceof Error ? error.message : String(error) } satisfies Reply);
    }
  });
}

/** The worker's end of `serveHost`: each method called on it is called on the real host. */
export function remoteHost<Host extends object>(port: MessagePort): Host {
  const waiting = new Map<number, (reply: Reply) => void>();
  let lastId = 0;
  port.on("message", (reply: Reply) => {
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  });
  const call = (method: string, parameters: unknown[]): Promise<unknown> =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, (reply) => ("error" in reply ? reject(new Error(reply.error)) : resolve(reply.result)));
      port.postMessage({ id: lastId, method, parameters } satisfies Call);
    });
  return hostThatCalls(call);
}

/** A host whose every method is `call` with that method's name. */
export function hostThatCalls<Host extends object>(
  call: (method: string, parameters: unknown[]) => Promise<unknown>,
): Host {
  return new Proxy({} as Host, {
    get:
      (_, method) =>
      (...parameters: unknown[]) =>
        call(String(method), parameters),
  });
}
