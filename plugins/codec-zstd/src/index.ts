import { defineCodec, definePlugin, z, type Chunks, type Codec } from "@millrace/core";
import { collect, offThread } from "@millrace/formats";
import * as decoder from "fzstd";

const className = "org.apache.hadoop.io.compress.ZStandardCodec";
/** The decoder calls itself for each frame in what it is given, and all that it yields is held at once. */
const FEED_BYTES = 8 * 1024;

const compressFrame = offThread(new URL("../dist/compress.js", import.meta.url), "compress");
const compress = async (plain: Buffer) => [await compressFrame(plain)];

async function* decompress(file: Chunks): AsyncGenerator<Buffer> {
  const ready: Buffer[] = [];
  const stream = new decoder.Decompress((plain) => void ready.push(Buffer.from(plain)));
  const feed = (packed: Uint8Array, isLast: boolean) => {
    try {
      stream.push(packed, isLast);
    } catch (cause) {
      throw new Error("the Zstandard data is damaged or cut short", { cause });
    }
    return ready.splice(0);
  };
  let held: Uint8Array = new Uint8Array();
  for await (const chunk of file) {
    for (let at = 0; at < chunk.length; at += FEED_BYTES) {
      yield* feed(held, false);
      held = chunk.subarray(at, at + FEED_BYTES);
    }
  }
  yield* feed(held, true);
}

const codec: Codec = {
  extension: ".zst",
  className,
  compress,
  decompress,
  avro: {
    name: "zstandard",
    compress,
    decompress: (packed, maxBytes) => collect(decompress([packed]), maxBytes),
  },
  parquet: async () => ({
    name: "ZSTD",
    compress: (await import("./compress.ts")).compress,
    decompress: (packed) => decoder.decompress(packed),
  }),
};

export default definePlugin({
  components: [
    defineCodec({
      type: "zstd",
      aliases: ["zstandard", "ZStandardCodec", className],
      config: z.object({}),
      create: () => codec,
    }),
  ],
});
