import type { Column } from "@millrace/core";

const SEED = 0x9747b28c;
const MULTIPLIER = 0x5bd1e995;

/** The partition that Java's producer gives a key: its MurmurHash2, less the sign bit, modulo their number. */
export function partitionOfKey({ data, starts, ends }: Column, row: number, partitions: number): number {
  const end = ends[row]!;
  let at = starts[row]!;
  let hash = SEED ^ (end - at);
  for (; at + 4 <= end; at += 4) {
    const word = Math.imul(data.readInt32LE(at), MULTIPLIER);
    hash = Math.imul(hash, MULTIPLIER) ^ Math.imul(word ^ (word >>> 24), MULTIPLIER);
  }
  if (at < end) hash = Math.imul(hash ^ data.readUIntLE(at, end - at), MULTIPLIER);
  hash = Math.imul(hash ^ (hash >>> 13), MULTIPLIER);
  return ((hash ^ (hash >>> 15)) & 0x7fffffff) % partitions;
}
