import { promisify } from "node:util";
import zlib from "node:zlib";
import { z } from "zod";
import type { AvroCodec, Chunks, ParquetCodec } from "../plugin/codec.ts";
import { defineCodec, definePlugin } from "../plugin/define.ts";

const HADOOP = "org.apache.hadoop.io.compress";
const READ_BYTES = 256 * 1024;

function compressor(compress: (plain: Buffer, options: zlib.ZlibOptions) => Promise<Buffer>) {
  // Room for the usual result saves trips through the event loop, on which the next piece would wait.
  return async (plain: Buffer) => [await compress(plain, { chunkSize: 256 + (plain.length >>> 1) })];
}

const avro: AvroCodec = {
  name: "deflate",
  compress: compressor(promisify(zlib.deflateRaw)),
  decompress: (packed, maxOutputLength) =>
    promisify(zlib.inflateRaw)(packed, { maxOutputLength, chunkSize: READ_BYTES }),
};

const parquet = async (): Promise<ParquetCodec> => ({
  name: "GZIP",
  compress: (plain) => zlib.gzipSync(plain),
  decompress: (packed, plainBytes) => zlib.gunzipSync(packed, { maxOutputLength: plainBytes + 1 }),
});

const gzip = defineCodec({
  type: "gzip",
  aliases: ["GzipCodec", `${HADOOP}.GzipCodec`],
  config: z.object({}),
  create: () => ({
    extension: ".gz",
    className: `${HADOOP}.GzipCodec`,
    compress: compressor(promisify(zlib.gzip)),
    decompress: (file) => inflateEach(file, zlib.createGunzip),
    avro,
    parquet,
  }),
});

const deflate = defineCodec({
  type: "deflate",
  aliases: ["default", "DeflateCodec", "DefaultCodec", `${HADOOP}.DeflateCodec`, `${HADOOP}.DefaultCodec`],
  config: z.object({}),
  create: () => ({
    extension: ".deflate",
    className: `${HADOOP}.DefaultCodec`,
    compress: compressor(promisify(zlib.deflate)),
    decompress: (file) => inflateEach(file, zlib.createInflate),
    avro,
    parquet,
  }),
});

export default definePlugin({ components: [gzip, deflate] });

/** Reads one stream after another. Left to itself, zlib ignores what follows a stream's end. */
async function* inflateEach(file: Chunks, create: (options: zlib.ZlibOptions) => zlib.Gunzip) {
  const chunks = (async function* () {
    for await (const chunk of file) if (chunk.length > 0) yield chunk;
  })();
  const next = async () => (await chunks.next()).value ?? undefined;
  /** Resolves to the part of a chunk that lies past the stream's end. */
  const feed = async (stream: zlib.Gunzip, chunk: Uint8Array | undefined) => {
    for (let fed = 0; chunk; chunk = await next()) {
      fed += chunk.length;
      await new Promise((resolve) => stream.write(chunk, resolve));
      if (stream.bytesWritten < fed) return chunk.subarray(stream.bytesWritten - fed);
    }
    stream.end();
    return undefined;
  };
  try {
    for (let rest = await next(); rest;) {
      const stream = create({ chunkSize: READ_BYTES });
      const fed = feed(stream, rest).catch((error: Error) => void stream.destroy(error));
      yield* stream as AsyncIterable<Buffer>;
      rest = await fed;
    }
  } finally {
    await chunks.return();
  }
}
