// Hadoop frames snappy, LZ4 and LZO alike: a block is its plain size and then chunks, each after its own size, until
// they add up to that. Sizes are four bytes, big-endian. A plain size of 0 ends the file for Hadoop's reader.

import type { Chunks, Codec } from "@millrace/core";
import { ChunkReader, MAX_BLOCK_BYTES } from "./chunk-reader.ts";

export interface RawCodec {
  /** For errors. */
  readonly name: string;
  /** The most plain bytes whose compressed form is sure to fit the buffer of Hadoop's reader. */
  readonly chunkBytes: number;
  compress(plain: Buffer): Promise<Uint8Array>;
  /** Throws rather than give more than `maxBytes`. */
  decompress(packed: Buffer, maxBytes: number): Promise<Buffer> | Buffer;
}

/** A codec's `compress` and `decompress`, from those for one raw block. */
export function hadoopBlocks(raw: RawCodec): Pick<Codec, "compress" | "decompress"> {
  return {
    async compress(plain) {
      if (plain.length === 0) return [Buffer.alloc(4)];
      return compressEach(plain, raw.chunkBytes, async (chunk) => {
        const packed = await raw.compress(chunk);
        return [bigEndian(chunk.length, packed.length), packed];
      });
    },
    decompress: (file) => readBlocks(file, raw),
  };
}

/** Compresses even chunks of at most `chunkBytes`, one after another, so that a block takes one thread. */
async function compressEach(
  plain: Buffer,
  chunkBytes: number,
  compress: (chunk: Buffer) => Promise<Uint8Array[]>,
): Promise<Uint8Array[]> {
  const step = Math.ceil(plain.length / Math.ceil(plain.length / chunkBytes));
  const parts: Uint8Array[] = [];
  for (let at = 0; at < plain.length; at += step)
    parts.push(...(await compress(plain.subarray(at, at + step))));
  return parts;
}

/** Four bytes for each number. */
export function bigEndian(...numbers: number[]): Buffer {
  const bytes = Buffer.allocUnsafe(4 * numbers.length);
  numbers.forEach((number, index) => bytes.writeUInt32BE(number, 4 * index));
  return bytes;
}

async function* readBlocks(file: Chunks, raw: RawCodec): AsyncGenerator<Buffer> {
  const reader = new ChunkReader(file, `the ${raw.name} data`);
  try {
    while (!(await reader.isAtEnd())) {
      let left = await reader.int();
      if (left < 0 || left > MAX_BLOCK_BYTES) throw reader.damaged("it is not in Hadoop's framing");
      while (left > 0) {
        const plain = await raw.decompress(await reader.take(await reader.int()), left);
        left -= plain.length;
        yield plain;
      }
    }
  } finally {
    await reader.close();
  }
}
