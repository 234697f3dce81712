import { defineCodec, definePlugin, z, type Codec } from "@millrace/core";
import { hadoopBlocks } from "@millrace/formats";
import * as library from "lz4-napi";

const className = "org.apache.hadoop.io.compress.Lz4Codec";

/** The library keeps a block's plain size in four bytes before it. In reading, an upper bound will do. */
const SIZE_BYTES = 4;

function withSize(packed: Uint8Array, maxBytes: number): Buffer {
  const sized = Buffer.concat([Buffer.alloc(SIZE_BYTES), packed]);
  sized.writeUInt32LE(Math.min(maxBytes, 256 * packed.length));
  return sized;
}

const codec: Codec = {
  extension: ".lz4",
  className,
  ...hadoopBlocks({
    name: "LZ4",
    chunkBytes: 261_100,
    compress: async (plain) => (await library.compress(plain)).subarray(SIZE_BYTES),
    decompress: (packed, maxBytes) => library.uncompress(withSize(packed, maxBytes)),
  }),
  parquet: async () => ({
    name: "LZ4_RAW",
    compress: ({ buffer, byteOffset, length }) =>
      library.compressSync(Buffer.from(buffer, byteOffset, length)).subarray(SIZE_BYTES),
    decompress: (packed, size) => library.uncompressSync(withSize(packed, size)),
  }),
};

export default definePlugin({
  components: [
    defineCodec({ type: "lz4", aliases: ["Lz4Codec", className], config: z.object({}), create: () => codec }),
  ],
});
