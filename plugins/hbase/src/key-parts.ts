// Events that wait in a channel must get the same keys from every later release, so these derivations never change.

import { createCipheriv, createHash } from "node:crypto";
import type { Sequence } from "@millrace/core";
import type { KeyParts } from "./serializer.ts";

const ALPHANUMERICS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const BLOCK_BYTES = 16;
const LEAST_TICKS = 10n ** 18n;

/** The parts for `length` events from `first` on. */
export function keyPartsOf({ id, first }: Sequence, length: number, times?: Float64Array): KeyParts {
  const seed = createHash("sha512").update(id).digest();
  const firstTick = LEAST_TICKS + (seed.readBigUInt64BE(16) % (8n * LEAST_TICKS)) + BigInt(first);
  let blocks: Buffer | undefined;
  const noise = () => (blocks ??= scramble(seed.subarray(0, 16), first, length));
  return {
    run: Array.from(seed.subarray(24, 34), (byte) => ALPHANUMERICS[byte % ALPHANUMERICS.length]).join(""),
    number: (row) => first + row,
    uuid(row) {
      const hex = noise().toString("hex", row * BLOCK_BYTES, (row + 1) * BLOCK_BYTES);
      const variant = "89ab"[hex.charCodeAt(16) & 3]!;
      return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(13, 16)}-${variant}${hex.slice(17, 20)}-${hex.slice(20)}`;
    },
    random: (row) => noise().readBigInt64BE(row * BLOCK_BYTES),
    ticks: (row) => firstTick + BigInt(row),
    time(row) {
      if (!times) throw new Error("a serializer that uses the time must set its clock");
      return times[row]!;
    },
  };
}

/** A block of random-looking bytes for each number, in one call: AES in counter mode, started at `first`. */
function scramble(key: Buffer, first: number, length: number): Buffer {
  const counter = Buffer.alloc(BLOCK_BYTES);
  counter.writeBigInt64BE(BigInt(first), 8);
  return createCipheriv("aes-128-ctr", key, counter).update(Buffer.alloc(length * BLOCK_BYTES));
}
