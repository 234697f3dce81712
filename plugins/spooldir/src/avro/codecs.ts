import { promisify } from "node:util";
import { crc32, inflateRaw } from "node:zlib";

/** The most that a block may hold, packed or unpacked. Writers' blocks are about 64 KiB. */
export const MAX_BLOCK_BYTES = 256 * 1024 * 1024;

type Decompress = (packed: Buffer) => Buffer | Promise<Buffer>;

const inflate = promisify(inflateRaw);

const CODECS = new Map<string, () => Decompress | Promise<Decompress>>([
  ["null", () => (packed) => packed],
  ["deflate", () => (packed) => inflate(packed, { maxOutputLength: MAX_BLOCK_BYTES, chunkSize: 128 * 1024 })],
  ["snappy", snappy],
  ["bzip2", bzip2],
]);

export async function decompressorOf(codec: string): Promise<Decompress> {
  const decompress = await CODECS.get(codec)?.();
  if (!decompress) {
    const known = [...CODECS.keys()].join(", ");
    throw new Error(`its Avro codec is ${JSON.stringify(codec.slice(0, 40))}, and only ${known} can be read`);
  }
  return async (packed) => {
    try {
      return await decompress(packed);
    } catch (cause) {
      throw new Error(`an Avro block's ${codec} data is damaged`, { cause });
    }
  };
}

/** A raw snappy block, then the CRC-32 of what it unpacks to. */
async function snappy(): Promise<Decompress> {
  const { default: library } = await import("snappyjs");
  return (packed) => {
    const data = library.uncompress(packed.subarray(0, -4), MAX_BLOCK_BYTES);
    if (crc32(data) !== packed.readUInt32BE(packed.length - 4)) throw new Error("its checksum is wrong");
    return data;
  };
}

async function bzip2(): Promise<Decompress> {
  const { default: library } = await import("seek-bzip");
  return (packed) => {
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
