import { Batch, Column, defineDeserializer, field, z } from "@millrace/core";
import { PARTIAL_HEADER } from "@millrace/lines";

export const blob = defineDeserializer({
  type: "blob",
  aliases: ["org.apache.flume.sink.solr.morphline.BlobDeserializer$Builder"],
  config: z.object({
    maxBlobLength: field
      .integer({ min: 1, max: 2 ** 31 - 1 })
      .default(100_000_000)
      .describe("Bytes. A larger file is sent in pieces, each marked `partial`."),
  }),
  create: ({ maxBlobLength }) => ({
    takesRawBytes: true,
    async *read(input, { position }) {
      for (let hasMore = input.isWhole; hasMore;) {
        const body = await input.read(position, maxBlobLength);
        if (body.length === 0) return;
        const end = position + body.length;
        hasMore = (await input.read(end, 1)).length > 0;
        const batch = new Batch(Column.repeat(body, 1));
        yield {
          batch: hasMore || position > 0 ? batch.withHeader(PARTIAL_HEADER, "true") : batch,
          ends: Float64Array.of(end),
          next: { position: (position = end) },
        };
      }
    },
  }),
});
