import type { ServedWiki } from "../served-wiki.js";

interface Server {
  close(): Promise<void>;
}

/**
 * Runs a server until SIGINT, SIGTERM or the end of `input`, then closes it and its wikis.
 * With the handlers gone, a second signal ends the process at once.
 */
export async function serveUntilStopped(
  wikis: ServedWiki[],
  start: () => Promise<Server>,
  warn: (message: string) => void,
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

  // Loaded here so that the other commands start quickly.
  const { startExpiring } = await import("../asked/keep-questions.js");
  const stopExpiring = startExpiring(wikis.map(({ folder }) => folder));
  try {
    for (const served of wikis) {
      // One wiki that cannot be opened, for whatever reason, must not keep the others from being served.
      const obstacle = await served.whyUnavailable().catch((error: Error) => `${served.folder}: ${error.message}`);
      if (obstacle)
        warn(
          `Nothing to serve yet: ${obstacle}. Notes are served meanwhile, and a build is picked up without a restart.`,
        );
    }
    const server = await start();
    await stopped;
    await server.close();
  } finally {
    stopExpiring();
    await Promise.all(wikis.map((served) => served.close()));
  }
}
