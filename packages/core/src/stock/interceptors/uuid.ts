import { z } from "zod";
import { field } from "../../config/field.ts";
import { Column } from "../../events/column.ts";
import { defineInterceptor } from "../../plugin/define.ts";
import { preserveExistingField, setHeader } from "./set-header.ts";

export const uuid = defineInterceptor({
  type: "uuid",
  aliases: ["org.apache.flume.sink.solr.morphline.UUIDInterceptor$Builder"],
  config: z.object({
    headerName: field.text().default("id").describe("The header for a random UUID."),
    prefix: field.text().default("").describe("Text to put before each UUID."),
    preserveExisting: preserveExistingField(true),
  }),
  create({ headerName, prefix, preserveExisting }) {
    const { randomUUID } = process.getBuiltinModule("node:crypto");
    return {
      intercept(batch) {
        const ids: string[] = [];
        for (let row = 0; row < batch.length; row++) ids.push(prefix + randomUUID());
        return setHeader(batch, headerName, Column.from(ids), preserveExisting);
      },
    };
  },
});
