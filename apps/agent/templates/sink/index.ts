import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { definePlugin, defineSink, field, makeDirectory, rejectEvents, replaceFile, z } from "@millrace/core";

/** Writes each batch to a new file, as lines of JSON. */
const sink = defineSink({
  type: "my_type",
  config: z.object({
    directory: field.path().describe("Where the files go."),
    batchSize: field.integer({ min: 1 }).default(10_000).describe("The most events in one file."),
  }),
  create({ directory, batchSize }) {
    let writing: Promise<void> | undefined;
    return {
      batchSize,
      start: () => makeDirectory(directory),
      // Resolving commits the batch, so it must be on disk by then. After a throw it comes again.
      write(batch) {
        const lines = Array.from(batch, ({ headers, body }, row) => {
          if (!isUtf8(body)) throw rejectEvents("the body is not UTF-8", { rows: [row] });
          return `${JSON.stringify({ headers, body: body.toString() })}\n`;
        });
        writing = replaceFile(join(directory, `${Date.now()}-${randomUUID()}.jsonl`), lines.join(""));
        return writing;
      },
      async close() {
        await Promise.allSettled([writing]);
      },
    };
  },
});

export default definePlugin({ components: [sink] });
