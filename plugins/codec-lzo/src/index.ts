import { defineCodec, definePlugin, z, type Codec } from "@millrace/core";
import { hadoopBlocks, offThread } from "@millrace/formats";
import { decompress } from "./lzo1x.ts";
import { CHUNK_BYTES } from "./lzop-blocks.ts";
import { HEADER, readLzop, TRAILER } from "./lzop.ts";

const compress = offThread(new URL("../dist/lzo1x.js", import.meta.url), "compress");
const compressBlocks = offThread(new URL("../dist/lzop-blocks.js", import.meta.url), "compressBlocks");

const lzo: Codec = {
  extension: ".lzo_deflate",
  className: "com.hadoop.compression.lzo.LzoCodec",
  ...hadoopBlocks({ name: "LZO", chunkBytes: CHUNK_BYTES, compress, decompress }),
};

const lzop: Codec = {
  extension: ".lzo",
  className: "com.hadoop.compression.lzo.LzopCodec",
  header: HEADER,
  trailer: TRAILER,
  compress: async (plain) => [await compressBlocks(plain)],
  decompress: readLzop,
  // A SequenceFile's reader opens its codec's stream before there are any bytes, and lzop's wants a header at once.
  inSequenceFile: lzo,
};

const config = z.object({});

export default definePlugin({
  components: [
    defineCodec({ type: "lzop", aliases: ["LzopCodec", lzop.className], config, create: () => lzop }),
    defineCodec({
      type: "lzo",
      aliases: ["LzoCodec", lzo.className, "org.apache.hadoop.io.compress.LzoCodec"],
      config,
      create: () => lzo,
    }),
  ],
});
