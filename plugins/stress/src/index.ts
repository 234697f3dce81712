import {
  backoffFields,
  backoffOf,
  Batch,
  Column,
  definePlugin,
  defineSource,
  field,
  sleep,
  z,
} from "@millrace/core";

const BYTES_PER_POLL = 512 * 1024;
const MOST_EVENTS_PER_POLL = 8192;
/** A rate limit is spread over steps of this length. */
const RATE_STEP_MS = 10;
const FILL = 0x7f;

const stress = defineSource({
  type: "stress",
  aliases: ["org.apache.flume.source.StressSource"],
  config: z.object({
    size: field
      .integer({ min: 0, max: 256 * 1024 * 1024 })
      .default(500)
      .describe("The size of each body, in bytes."),
    maxTotalEvents: field.integer().default(-1).describe("Stop after this many events; -1 is never."),
    maxSuccessfulEvents: field.integer().default(-1).describe("The same, since no event is ever refused."),
    maxEventsPerSecond: field.integer().default(0).describe("The highest rate; 0 is no limit."),
    batchSize: field.ignored("It chooses its own batches."),
    ...backoffFields(),
  }),
  create(config, { emit, signal }) {
    const body = Buffer.alloc(config.size, FILL);
    const perMs = config.maxEventsPerSecond > 0 ? config.maxEventsPerSecond / 1000 : Infinity;
    const perPoll = Math.ceil(
      Math.min(MOST_EVENTS_PER_POLL, BYTES_PER_POLL / config.size, perMs * RATE_STEP_MS),
    );
    let left = Math.min(...[config.maxTotalEvents, config.maxSuccessfulEvents].filter((limit) => limit >= 0));
    let dueAt = 0;
    return {
      backoff: backoffOf(config),
      async poll() {
        if (left === 0) return false;
        const now = performance.now();
        if (dueAt > now) await sleep(dueAt - now, signal);
        if (signal.aborted) return false;
        const length = Math.min(perPoll, left);
        emit(new Batch(Column.repeat(body, length)));
        left -= length;
        // Time spent waiting for a full channel is not made up for with a burst.
        dueAt = Math.max(dueAt, now - RATE_STEP_MS) + length / perMs;
        return true;
      },
    };
  },
});

export default definePlugin({ components: [stress] });
