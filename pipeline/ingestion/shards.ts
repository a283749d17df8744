/** Opening and recording a file costs about as much as reading this many bytes of it. */
export const BYTES_PER_FILE = 4000;
/** Large enough that commits are few, small enough that several fit in memory and a crash loses little. */
export const MAX_SHARD_COST = 16_000_000;
const MIN_SHARD_COST = 250_000;
const PREFERRED_SHARDS = 16;

/** Cuts files into runs of about equal work. Neighbours stay together, and the thread count plays no part. */
export function splitIntoShards<File extends { size: number }>(files: File[]): File[][] {
  const costOf = ({ size }: File): number => size + BYTES_PER_FILE;
  const total = files.reduce((sum, file) => sum + costOf(file), 0);
  const preferredCost = Math.min(MAX_SHARD_COST, Math.max(MIN_SHARD_COST, total / PREFERRED_SHARDS));
  const shardCost = total / Math.ceil(total / preferredCost);

  const shards: File[][] = [];
  let costSoFar = 0;
  let currentSlot = -1;
  for (const file of files) {
    const slot = Math.floor((costSoFar + costOf(file) / 2) / shardCost);
    if (slot === currentSlot) shards.at(-1)?.push(file);
    else shards.push([file]);
    currentSlot = slot;
    costSoFar += costOf(file);
  }
  return shards;
}

export function bytesOf(files: { size: number }[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}
