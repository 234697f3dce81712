import { defineCodec, definePlugin, z, type Chunks, type Codec } from "@millrace/core";
import { collect, offThread } from "@millrace/formats";
import unbzip2 from "unbzip2-stream";

const className = "org.apache.hadoop.io.compress.BZip2Codec";
/** All that the decoder makes of one write is held at once. */
const FEED_BYTES = 16 * 1024;

const compressStream = offThread(new URL("../dist/compress.js", import.meta.url), "compress");
const compress = async (plain: Buffer) => [await compressStream(plain)];

async function* decompress(file: Chunks): AsyncGenerator<Buffer> {
  const ready: Buffer[] = [];
  const stream = unbzip2();
  stream.on("data", (plain: Buffer) => ready.push(plain));
  stream.on("error", (cause) => {
    throw new Error("the bzip2 data is damaged, cut short or in randomised blocks", { cause });
  });
  let isEmpty = true;
  for await (const chunk of file) {
    for (let at = 0; at < chunk.length; at += FEED_BYTES) {
      isEmpty = false;
      stream.write(chunk.subarray(at, at + FEED_BYTES));
      yield* ready.splice(0);
    }
  }
  if (!isEmpty) stream.end();
  yield* ready;
}

const codec: Codec = {
  extension: ".bz2",
  className,
  compress,
  decompress,
  avro: {
    name: "bzip2",
    compress,
    decompress: (packed, maxBytes) => collect(decompress([packed]), maxBytes),
  },
};

export default definePlugin({
  components: [
    defineCodec({
      type: "bzip2",
      aliases: ["BZip2Codec", className],
      config: z.object({}),
      create: () => codec,
    }),
  ],
});
