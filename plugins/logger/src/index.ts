import { definePlugin, defineSink, field, z } from "@millrace/core";
import { describeEvent } from "./describe-event.ts";

const logger = defineSink({
  type: "logger",
  aliases: ["org.apache.flume.sink.LoggerSink"],
  config: z.object({
    maxBytesToLog: field
      .integer({ min: 0 })
      .optional()
      .describe(
        "Show this many bytes of each body as Flume's hex dump. By default, up to 4,096 bytes are shown as text.",
      ),
  }),
  create: ({ maxBytesToLog }, { log }) => ({
    batchSize: 1000,
    write(batch) {
      for (const event of batch) log.info(describeEvent(event, maxBytesToLog));
      return log.flush?.();
    },
  }),
});

export default definePlugin({ components: [logger] });
