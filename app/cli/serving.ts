import type { ServedWiki } from "../served-wiki.js";
import type { CommonOptions } from "./options.js";
import { warn } from "./terminal.js";

interface Server {
  close(): Promise<void>;
}

/**
 * Runs a server until SIGINT, SIGTERM or the end of `input`, then closes it and its wiki.
 * With the handlers gone, a second signal ends the process at once.
 */
export async function serveUntilStopped(
  { wiki: folder }: CommonOptions,
  start: (served: ServedWiki) => Promise<Server>,
  input?: NodeJS.ReadableStream,
): Promise<void> {
  const stopped = new Promise<void>((resolve) => {
    const stop = (): void => {
      process.off("SIGINT", stop).off("SIGTERM", stop);
      resolve();
    };
    process.on("SIGINT", stop).on("SIGTERM", stop);
    input?.once("end", stop).once("close", stop);
  });

  const { ServedWiki } = await import("../served-wiki.js");
  const served = new ServedWiki(folder);
  try {
    const obstacle = await served.whyUnavailable();
    if (obstacle)
      warn(
        `Nothing to serve yet: ${obstacle}. Notes are served meanwhile, and a build is picked up without a restart.`,
      );
    const server = await start(served);
    await stopped;
    await server.close();
  } finally {
    await served.close();
  }
}
