import { Batch, Column, defineDeserializer, field, z } from "@millrace/core";
import { ByteCursor } from "../avro/byte-cursor.ts";
import { readBlocks, readHeader, type Block } from "../avro/container.ts";
import { parseSchema, type WriterSchema } from "../avro/schema.ts";

/** Only records that take no bytes can outnumber a block's bytes. */
const MAX_EMPTY_RECORDS = 1_000_000;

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
  create({ schemaType }) {
    let last: (WriterSchema & { readonly literal: string }) | undefined;
    return {
      async *read(input, from) {
        const header = await readHeader(input);
        if (!header) return;
        const literal = String(header.metadata.get("avro.schema"));
        const schema =
          last?.literal === literal ? last : (last = { ...(await parseSchema(literal)), literal });
        const headers = new Map([[`flume.avro.schema.${schemaType}`, schema[schemaType]]]);
        for await (const block of readBlocks(input, header, from.position)) {
          const batch = new Batch(recordsOf(block, schema), headers);
          yield { batch, ends: new Float64Array(block.count).fill(block.end), next: { position: block.end } };
        }
      },
    };
  },
});

function recordsOf({ count, data }: Block, { skip }: WriterSchema): Column {
  if (count > Math.max(data.length, MAX_EMPTY_RECORDS)) throw new Error("an Avro block's count is damaged");
  const bounds = new Uint32Array(count + 1);
  const cursor = new ByteCursor(data);
  for (let row = 1; row <= count; row++) {
    skip(cursor);
    bounds[row] = cursor.at;
  }
  if (cursor.at !== data.length) throw new Error("an Avro block holds more than its count of records");
  return new Column(data, bounds.subarray(0, count), bounds.subarray(1));
}
