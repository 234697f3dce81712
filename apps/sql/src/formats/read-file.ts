import { posix } from "node:path";
import { buffer } from "node:stream/consumers";
import type { Context } from "@millrace/core";
import { readAvro, readSequenceFile, type FindCodec } from "@millrace/formats";
import type { RowBlock } from "@millrace/sql-connector";
import type { Place } from "../session.ts";
import { avroDecoder } from "./avro-decoder.ts";
import type { Layout } from "./layout.ts";
import { decodeDelimited } from "./text-decoder.ts";
import { decodeWritables } from "./writable-decoder.ts";

/** As for Hadoop, a text file's name says how it is compressed. */
const CODEC_TYPES: Partial<Record<string, string>> = {
  ".gz": "gzip",
  ".deflate": "deflate",
  ".bz2": "bzip2",
  ".snappy": "snappy",
  ".lz4": "lz4",
  ".zst": "zstd",
  ".lzo": "lzop",
  ".lzo_deflate": "lzo",
};

/**
 * Reads a file of any of the four formats, which its first bytes tell, as rows of `fields`. Avro's and Parquet's are
 * found by name, and the others' by their order. An error names the file.
 */
export async function* readFile(
  place: Place,
  { fields, delimiters }: Pick<Layout, "fields" | "delimiters">,
  context: Pick<Context, "resolve">,
): AsyncGenerator<RowBlock> {
  const { files, path } = place;
  const findCodec: FindCodec = (type) => context.resolve("codec", type);
  async function* chunks() {
    for await (const chunk of files.read(path))
      yield Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
  }
  try {
    const magic = (await buffer(files.read(path, { end: 5 }))).toString("latin1");
    if (magic.startsWith("Obj\u0001") && magic.charCodeAt(4) < 0x20) {
      const file = await readAvro(chunks(), findCodec);
      try {
        const decode = avroDecoder(file.schema, fields);
        for await (const records of file.blocks) yield decode(records);
      } finally {
        await file.close();
      }
    } else if (magic.startsWith("SEQ\u0006")) {
      for await (const { values } of (await readSequenceFile(chunks(), findCodec)).blocks)
        yield decodeWritables(values, fields);
    } else if (magic === "PAR1\u0015") {
      yield* (await import("./parquet-decoder.ts")).decodeParquet(place, fields, findCodec);
    } else {
      const codec = CODEC_TYPES[posix.extname(path)];
      yield* decodeDelimited(
        codec ? (await findCodec(codec)).decompress(chunks()) : chunks(),
        fields,
        delimiters,
      );
    }
  } catch (cause) {
    throw new Error(path, { cause });
  }
}
