import { deserialize, serialize } from "node:v8";
import type { Redis } from "ioredis";
import { messageOf } from "./protocol.js";
import { isRefusal } from "./redis-server.js";

/** Redis hangs up on a longer value, unless it is set up otherwise. */
const MAX_MESSAGE_BYTES = 512 * 2 ** 20;

/** The fault lies with this message and not with the connection, so a smaller one can still say so. */
export class Undeliverable extends Error {}

/** Messages go through lists, since Redis drops a subscriber that falls a few large results behind. */
export async function post(redis: Redis, mailbox: string, message: unknown): Promise<void> {
  await redis.rpush(mailbox, packed(message)).catch((error: unknown) => {
    throw isRefusal(error) ? new Undeliverable(`Redis refused a message: ${messageOf(error)}`) : error;
  });
}

function packed(message: unknown): Buffer {
  try {
    const bytes = serialize(message);
    if (bytes.length > MAX_MESSAGE_BYTES) throw new Error("it is over 512 MB; lower limits.fileMb in dreamwiki.json");
    return bytes;
  } catch (error) {
    throw new Undeliverable(`a message cannot be sent through Redis: ${messageOf(error)}`);
  }
}

/** Takes messages one at a time, in order. It occupies the connection, and rejects when that ends. */
export async function receive<Message>(
  listener: Redis,
  mailbox: string,
  handle: (message: Message) => void,
): Promise<never> {
  for (;;) {
    const popped = await listener.blpopBuffer(mailbox, 0);
    if (popped) handle(deserialize(popped[1]));
  }
}
