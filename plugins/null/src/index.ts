import { definePlugin, defineSink, field, z } from "@millrace/core";

const QUIET_MS = 1000;

const nullSink = defineSink({
  type: "null",
  aliases: ["org.apache.flume.sink.NullSink"],
  config: z.object({
    logEveryNEvents: field
      .integer({ min: 1 })
      .default(10_000)
      .describe("Log the running count after this many events, but at most once a second."),
    batchSize: field.ignored("It takes whatever is waiting."),
  }),
  create({ logEveryNEvents }, { log }) {
    let discarded = 0;
    let logged = { count: 0, time: -Infinity };
    return {
      write({ length }) {
        discarded += length;
        if (discarded - logged.count < logEveryNEvents || performance.now() - logged.time < QUIET_MS) return;
        logged = { count: discarded, time: performance.now() };
        log.info(`discarded ${discarded} events`);
      },
    };
  },
});

export default definePlugin({ components: [nullSink] });
