import { randomBytes } from "node:crypto";
import { packed, type Codec, type Column, type FileOutput, type FileWriter } from "@millrace/core";
import { BlockWriter, DEFAULT_BLOCK_BYTES, runsOf } from "../block-writer.ts";
import { joined, sizeOf, type Parts } from "../ordered-output.ts";
import { avroSize, avroString, MAGIC, MARKER_BYTES } from "./layout.ts";

export interface AvroOptions {
  /** As JSON text. */
  readonly schema: string;
  /** It must have an `avro` form. */
  readonly codec?: Codec | undefined;
  readonly metadata?: Readonly<Record<string, string>> | undefined;
  /** About how large a block is before compression. By default, 1 MiB. */
  readonly blockBytes?: number | undefined;
}

/** An Avro container of records that are already encoded, one in each row. They are not checked. */
export function avroWriter(output: FileOutput, options: AvroOptions): FileWriter<Column> {
  const { schema, codec, blockBytes = DEFAULT_BLOCK_BYTES } = options;
  const avro = codec?.avro;
  if (codec && !avro) throw new Error(`an Avro file cannot be compressed with ${codec.className}`);
  const marker = randomBytes(MARKER_BYTES);
  const metadata = Object.entries({
    ...options.metadata,
    "avro.schema": schema,
    "avro.codec": avro?.name ?? "null",
  });
  const block = (count: number, data: Parts) => [avroSize(count), avroSize(sizeOf(data)), ...data, marker];
  return new BlockWriter(output, {
    header: [
      Buffer.concat([
        MAGIC,
        avroSize(metadata.length),
        ...metadata.flat().map(avroString),
        avroSize(0),
        marker,
      ]),
    ],
    blockBytes,
    *encode(records) {
      for (const [start, end] of runsOf(records.length, records.bytes, blockBytes))
        yield { count: end - start, sections: [packed(records.slice(start, end))] };
    },
    frame: (count, [data]) => block(count, data!),
    compress: avro && (async (count, [data]) => block(count, await avro.compress(joined(data!)))),
  });
}
