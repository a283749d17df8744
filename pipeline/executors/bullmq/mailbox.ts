import { deserialize, serialize } from "node:v8";
import type { Redis } from "ioredis";

/** Messages go through lists, since Redis drops a subscriber that falls a few large results behind. */
export async function post(redis: Redis, mailbox: string, message: unknown): Promise<void> {
  await redis.rpush(mailbox, serialize(message));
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
