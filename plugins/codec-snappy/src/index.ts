import { crc32 } from "node:zlib";
import { defineCodec, definePlugin, z, type Codec } from "@millrace/core";
import { bigEndian, hadoopBlocks } from "@millrace/formats";
import * as library from "snappy";

const className = "org.apache.hadoop.io.compress.SnappyCodec";

/** A raw block starts with its plain size, for which the library would find room whatever it is. */
function checked<Bytes extends Uint8Array>(packed: Bytes, maxBytes: number): Bytes {
  let size = 0;
  for (let at = 0; at < 5 && (at === 0 || packed[at - 1]! > 0x7f); at++)
    size += (packed[at]! & 0x7f) * 128 ** at;
  if (size > maxBytes) throw new Error("the snappy data is damaged: a block is larger than it may be");
  return packed;
}

const decompress = (packed: Buffer, maxBytes: number) =>
  library.uncompress(checked(packed, maxBytes), { asBuffer: true }) as Promise<Buffer>;

const codec: Codec = {
  extension: ".snappy",
  className,
  ...hadoopBlocks({ name: "snappy", chunkBytes: 218_422, compress: library.compress, decompress }),
  avro: {
    name: "snappy",
    compress: async (plain) => [await library.compress(plain), bigEndian(crc32(plain))],
    async decompress(packed, maxBytes) {
      const plain = await decompress(packed.subarray(0, -4), maxBytes);
      if (crc32(plain) !== packed.readUInt32BE(packed.length - 4)) throw new Error("its checksum is wrong");
      return plain;
    },
  },
  parquet: async () => ({
    name: "SNAPPY",
    compress: library.compressSync,
    decompress: (packed, size) => library.uncompressSync(checked(packed, size), { asBuffer: true }) as Buffer,
  }),
};

export default definePlugin({
  components: [
    defineCodec({
      type: "snappy",
      aliases: ["SnappyCodec", className],
      config: z.object({}),
      create: () => codec,
    }),
  ],
});
