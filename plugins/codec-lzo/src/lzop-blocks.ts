// What a worker thread runs. It imports little, so that one starts quickly.

import { crc32 } from "node:zlib";
import { compressedBytesAtMost, compressInto } from "./lzo1x.ts";

/** The most plain bytes whose compressed form is sure to fit the 64 KiB that some of Hadoop's readers have for it. */
export const CHUNK_BYTES = 61_373;
const HEAD_BYTES = 12;

/** Blocks of an lzop file: the plain size, the stored size, the CRC-32 of the plain bytes, and the data. */
export function compressBlocks(plain: Uint8Array): Uint8Array {
  const count = Math.ceil(plain.length / CHUNK_BYTES);
  const step = Math.ceil(plain.length / count);
  const output = Buffer.allocUnsafe(count && count * (HEAD_BYTES + compressedBytesAtMost(step)));
  let out = 0;
  for (let at = 0; at < plain.length; at += step) {
    const chunk = plain.subarray(at, at + step);
    const start = out + HEAD_BYTES;
    const size = Math.min(compressInto(chunk, output, start) - start, chunk.length);
    // Equal sizes mean that the block is stored as it is.
    if (size === chunk.length) output.set(chunk, start);
    output.writeUInt32BE(chunk.length, out);
    output.writeUInt32BE(size, out + 4);
    output.writeUInt32BE(crc32(chunk), out + 8);
    out = start + size;
  }
  return output.subarray(0, out);
}
