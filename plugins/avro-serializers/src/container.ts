// What both serializers share.

import { field, stopComponent, type Context, type FileOutput, type z } from "@millrace/core";
import { avroWriter } from "@millrace/formats";

const AVRO_CODECS = ["deflate", "gzip", "snappy", "bzip2", "zstd"];

export const containerFields = {
  compressionCodec: field
    .component("codec")
    .refine(
      ({ definition }) => AVRO_CODECS.includes(definition.type),
      "must be one of null, deflate, snappy, bzip2, zstandard",
    )
    .optional()
    .meta({ none: "null" })
    .describe("`null`, the default, or `deflate`, `snappy`, `bzip2` or `zstandard`."),
  syncIntervalBytes: field
    .integer({ min: 32 })
    .transform((bytes) => Math.min(bytes, 16 * 1024 * 1024))
    .default(1_048_576)
    .describe("About how large a block is before compression, up to 16 MiB. A commit ends one sooner."),
};

export function containerOf(config: z.output<z.ZodObject<typeof containerFields>>, context: Context) {
  const codec = config.compressionCodec && context.create(config.compressionCodec);
  return (output: FileOutput, schema: string) =>
    avroWriter(output, { schema, codec, blockBytes: config.syncIntervalBytes });
}

export function serialize(): never {
  throw stopComponent("this sink cannot write Avro container files; choose another serializer");
}
