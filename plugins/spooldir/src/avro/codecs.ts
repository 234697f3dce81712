import { promisify } from "node:util";
import { crc32, inflateRaw } from "node:zlib";
import { MAX_BLOCK_BYTES, type FindDecompressor } from "@millrace/formats";

type Decompress = Awaited<ReturnType<FindDecompressor>>;

const inflate = promisify(inflateRaw);

/** The codecs of Flume's own files, which can be read with no codec plugin installed. */
const CODECS = new Map<string, () => Promise<Decompress>>([
  [
    "deflate",
    async () => (packed) => inflate(packed, { maxOutputLength: MAX_BLOCK_BYTES, chunkSize: 128 * 1024 }),
  ],
  ["snappy", snappy],
  ["bzip2", bzip2],
]);

export function ownDecompressorsOr(findOther: FindDecompressor): FindDecompressor {
  return (name) => CODECS.get(name)?.() ?? findOther(name);
}

/** A raw snappy block, then the CRC-32 of what it unpacks to. */
async function snappy(): Promise<Decompress> {
  const { default: library } = await import("snappyjs");
  return async (packed) => {
    const data = library.uncompress(packed.subarray(0, -4), MAX_BLOCK_BYTES);
    if (crc32(data) !== packed.readUInt32BE(packed.length - 4)) throw new Error("its checksum is wrong");
    return data;
  };
}

async function bzip2(): Promise<Decompress> {
  const { default: library } = await import("seek-bzip");
  return async (packed) => {
    let data = Buffer.allocUnsafe(64 * 1024);
    let size = 0;
    library.decode(packed, {
      writeByte(byte) {
        if (size === MAX_BLOCK_BYTES) throw new Error("it unpacks to more than 256 MiB");
        if (size === data.length) data = Buffer.concat([data], 2 * size);
        data[size++] = byte;
      },
    });
    return data.subarray(0, size);
  };
}
