import { Column, defineInterceptor, definePlugin, field, z } from "@millrace/core";

/** Puts the size of each body in a header. */
const interceptor = defineInterceptor({
  type: "my_type",
  config: z.object({
    header: field.word().default("size").describe("The name of the header."),
  }),
  create: ({ header }) => ({
    // Derive the result with `withHeader`, `withBodies` or `filter`, so that events keep their origin.
    intercept: (batch) =>
      batch.withHeader(header, Column.from(Array.from(batch, ({ body }) => String(body.length)))),
  }),
});

export default definePlugin({ components: [interceptor] });
