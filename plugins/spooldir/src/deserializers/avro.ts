import { Batch, defineDeserializer, field, z } from "@millrace/core";
import {
  decompressorsOf,
  parseSchema,
  readBlocks,
  readHeader,
  recordsOf,
  type WriterSchema,
} from "@millrace/formats";
import { ownDecompressorsOr } from "../avro/codecs.ts";

export const avro = defineDeserializer({
  type: "avro",
  aliases: ["org.apache.flume.serialization.AvroEventDeserializer$Builder"],
  config: z.object({
    schemaType: field
      .choice("hash", "literal")
      .default("hash")
      .describe(
        "Whether events get `flume.avro.schema.hash` or the whole schema in `flume.avro.schema.literal`.",
      ),
  }),
  create({ schemaType }, context) {
    const decompressors = ownDecompressorsOr(decompressorsOf(async (type) => context.resolve("codec", type)));
    let last: (WriterSchema & { readonly literal: string }) | undefined;
    return {
      async *read(input, from) {
        const header = await readHeader(input);
        if (!header) return;
        const literal = String(header.metadata.get("avro.schema"));
        const schema =
          last?.literal === literal ? last : (last = { ...(await parseSchema(literal)), literal });
        const headers = new Map([[`flume.avro.schema.${schemaType}`, schema[schemaType]]]);
        for await (const block of readBlocks(input, header, from.position, decompressors)) {
          const batch = new Batch(recordsOf(block, schema), headers);
          yield { batch, ends: new Float64Array(block.count).fill(block.end), next: { position: block.end } };
        }
      },
    };
  },
});
