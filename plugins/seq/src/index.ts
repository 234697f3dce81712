import {
  backoffFields,
  backoffOf,
  Batch,
  Column,
  definePlugin,
  defineSource,
  field,
  z,
} from "@millrace/core";

const EVENTS_PER_POLL = 4096;

const seq = defineSource({
  type: "seq",
  aliases: ["org.apache.flume.source.SequenceGeneratorSource"],
  config: z.object({
    totalEvents: field
      .integer({ min: 0 })
      .optional()
      .describe("Stop after this many events. By default, never."),
    batchSize: field
      .integer({ min: 1 })
      .optional()
      .describe("Checked, and has no effect: it chooses its own batches."),
    ...backoffFields(),
  }),
  create(config, { emit, count }) {
    let next = 0;
    return {
      backoff: backoffOf(config),
      poll() {
        const length = Math.min(EVENTS_PER_POLL, (config.totalEvents ?? Infinity) - next);
        if (length === 0) return false;
        const numbers: string[] = [];
        while (numbers.length < length) numbers.push(String(next++));
        emit(new Batch(Column.from(numbers)));
        count("AppendBatchAcceptedCount");
        return true;
      },
    };
  },
});

export default definePlugin({ components: [seq] });
