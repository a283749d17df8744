import { EventEmitter, once } from "node:events";
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { FinishedRequest, RequestRecord } from "../operations/request-log.js";

/** The status of a request whose client left before its reply was sent, as in nginx. */
const CLIENT_LEFT = 499;

interface Begun {
  incoming: IncomingMessage;
  outgoing: ServerResponse;
  record: RequestRecord;
  startedAt: number;
  ending: AbortController;
}

/** Follows each request to its end. A route cannot, since MCP's replies are streams that outlast it. */
export class RequestTracker extends EventEmitter<{ finished: [FinishedRequest] }> {
  readonly #underWay = new Map<object, Begun>();

  /** Must come before the server's other listeners. */
  constructor(server: Server) {
    super();
    server.on("request", (incoming, outgoing) => {
      const begun = { incoming, outgoing, record: {}, startedAt: performance.now(), ending: new AbortController() };
      this.#underWay.set(incoming, begun);
      outgoing.once("close", () => this.#finish(begun));
    });
    // A reply that waits behind another on its connection is not told when that closes.
    server.on("connection", (socket) =>
      socket.once("close", () => {
        for (const begun of this.#underWay.values()) if (begun.incoming.socket === socket) this.#finish(begun);
      }),
    );
  }

  /** For the routes to fill in. */
  recordOf(incoming: object): RequestRecord {
    return this.#underWay.get(incoming)?.record ?? {};
  }

  /** Aborts once nothing more can reach the request's client. */
  signalOf(incoming: object): AbortSignal {
    return this.#underWay.get(incoming)?.ending.signal ?? AbortSignal.abort();
  }

  async allFinished(): Promise<void> {
    while (this.#underWay.size > 0) await once(this, "finished");
  }

  #finish({ incoming, outgoing, record, startedAt, ending }: Begun): void {
    if (!this.#underWay.delete(incoming)) return;
    ending.abort();
    const status = outgoing.headersSent ? outgoing.statusCode : CLIENT_LEFT;
    this.emit("finished", {
      ...record,
      method: incoming.method ?? "",
      status,
      milliseconds: performance.now() - startedAt,
    });
  }
}
