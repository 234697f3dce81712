// Kafka frames snappy and LZ4 in other ways than Hadoop's codecs do. Each library loads on first use.

import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import type { Codec, Context } from "@millrace/core";

/** In the order of their numbers in a batch's attributes. */
export const COMPRESSIONS = ["none", "gzip", "snappy", "lz4", "zstd"] as const;
export type Compression = (typeof COMPRESSIONS)[number];

const MOST_PLAIN_BYTES = 512 * 1024 * 1024;
/** Java's snappy stream: this, two versions of four bytes, and then raw blocks after their lengths. */
const XERIAL_MAGIC = Buffer.from("\x82SNAPPY\0", "latin1");
const XERIAL_HEADER_BYTES = 16;

export interface BatchCodec {
  compress(plain: Buffer): Promise<Buffer>;
  decompress(packed: Buffer): Promise<Buffer>;
}

/** By number. `none` has no codec. */
export type BatchCodecs = readonly (BatchCodec | undefined)[];

export function batchCodecs({ resolve }: Pick<Context, "resolve">): BatchCodecs {
  let zstd: Promise<Codec> | undefined;
  const findZstd = () => (zstd ??= resolve("codec", "zstd"));
  return [
    undefined,
    {
      compress: (plain) => promisify(gzip)(plain),
      decompress: (packed) =>
        promisify(gunzip)(packed, { maxOutputLength: MOST_PLAIN_BYTES, chunkSize: 256 * 1024 }),
    },
    { compress: async (plain) => (await import("snappy")).compress(plain), decompress: unsnap },
    {
      compress: async (plain) => (await import("lz4-napi")).compressFrame(plain),
      decompress: async (packed) => (await import("lz4-napi")).decompressFrame(packed),
    },
    {
      compress: async (plain) => Buffer.concat(await (await findZstd()).compress(plain)),
      decompress: async (packed) => (await findZstd()).avro!.decompress(packed, MOST_PLAIN_BYTES),
    },
  ];
}

/** Java writes a stream of blocks, and other clients one raw block. All of them read both. */
async function unsnap(packed: Buffer): Promise<Buffer> {
  const { uncompress } = await import("snappy");
  const block = (bytes: Buffer) => uncompress(bytes, { asBuffer: true }) as Promise<Buffer>;
  if (!packed.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC)) return block(packed);
  const blocks: Buffer[] = [];
  for (let at = XERIAL_HEADER_BYTES; at < packed.length; at += 4 + blocks.at(-1)!.length)
    blocks.push(packed.subarray(at + 4, at + 4 + packed.readUInt32BE(at)));
  return Buffer.concat(await Promise.all(blocks.map(block)));
}
