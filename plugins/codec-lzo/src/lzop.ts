// An lzop file is a magic number, a header with its checksum, blocks, and a plain size of 0. Numbers are big-endian.

import { crc32 } from "node:zlib";
import type { Chunks } from "@millrace/core";
import { bigEndian, ChunkReader, MAX_BLOCK_BYTES } from "@millrace/formats";
import { decompress } from "./lzo1x.ts";

const MAGIC = Buffer.from("894c5a4f000d0a1a0a", "hex");

const FLAGS = {
  plainAdler: 0x1,
  packedAdler: 0x2,
  extraField: 0x40,
  plainCrc: 0x100,
  packedCrc: 0x200,
  multipart: 0x400,
  filter: 0x800,
  headerCrc: 0x1000,
};

/** Up to the size of the file's name, in every version since 0.94. */
const FIXED_BYTES = 25;

const fields = Buffer.concat([
  // The versions of lzop and LZO that Hadoop's writer claims, the oldest lzop that can read it, LZO1X-1 and its level.
  Buffer.from("1010" + "2050" + "0940" + "01" + "05", "hex"),
  // Then a file's mode, its time in two halves, and no name.
  bigEndian(FLAGS.plainCrc, 0o100644, 0, 0),
  Buffer.alloc(1),
]);

export const HEADER = Buffer.concat([MAGIC, fields, bigEndian(adler32(fields))]);
export const TRAILER = Buffer.alloc(4);

/** Reads one file, or several that were joined. */
export async function* readLzop(file: Chunks): AsyncGenerator<Buffer> {
  const reader = new ChunkReader(file, "the lzop file");
  try {
    while (!(await reader.isAtEnd())) {
      const flags = await readHeader(reader);
      for (let size; (size = await reader.int()) !== 0;) yield await readBlock(reader, flags, size);
    }
  } finally {
    await reader.close();
  }
}

async function readHeader(reader: ChunkReader): Promise<number> {
  if (!MAGIC.equals(await reader.take(MAGIC.length))) throw new Error("it is not an lzop file");
  const fixed = await reader.take(FIXED_BYTES);
  const flags = fixed.readUInt32BE(8);
  if (fixed.readUInt16BE() < 0x0940 || flags & (FLAGS.extraField | FLAGS.multipart | FLAGS.filter))
    throw new Error(
      "the lzop file is older than version 0.94, or has a filter, an extra field or several parts",
    );
  const whole = Buffer.concat([fixed, await reader.take(fixed.at(-1)!)]);
  if ((await reader.int()) >>> 0 !== (flags & FLAGS.headerCrc ? crc32 : adler32)(whole))
    throw reader.damaged("its header's checksum is wrong");
  return flags;
}

async function readBlock(reader: ChunkReader, flags: number, size: number): Promise<Buffer> {
  const storedSize = await reader.int();
  if (size > MAX_BLOCK_BYTES || storedSize > size) throw reader.damaged("a block's sizes are wrong");
  const isPacked = storedSize < size;
  const sum = async (flag: number) => (flags & flag ? (await reader.int()) >>> 0 : undefined);
  const [adler, crc] = [await sum(FLAGS.plainAdler), await sum(FLAGS.plainCrc)];
  // Checksums of the packed bytes add nothing to those of the plain ones.
  if (isPacked) for (const flag of [FLAGS.packedAdler, FLAGS.packedCrc]) await sum(flag);
  const stored = await reader.take(storedSize);
  const plain = isPacked ? decompress(stored, size) : stored;
  if (
    plain.length !== size ||
    (adler !== undefined && adler !== adler32(plain)) ||
    (crc !== undefined && crc !== crc32(plain))
  )
    throw reader.damaged("a block's size or checksum is wrong");
  return plain;
}

function adler32(data: Uint8Array): number {
  let [low, high] = [1, 0];
  for (let at = 0; at < data.length; low %= 65_521, high %= 65_521) {
    for (const end = Math.min(data.length, at + 2048); at < end; at++) high += low += data[at]!;
  }
  return high * 65_536 + low;
}
