import { Batch, definePlugin, defineSource, field, z } from "@millrace/core";

/** Emits a heartbeat at an interval. */
const source = defineSource({
  type: "my_type",
  config: z.object({
    message: field.text().default("alive").describe("The body of each event."),
    interval: field
      .integer({ min: 1, max: 86_400_000 })
      .default(1000)
      .describe("Milliseconds between events."),
  }),
  create({ message, interval }, { emit, isReady }) {
    let timer: NodeJS.Timeout | undefined;
    return {
      start() {
        timer = setInterval(() => {
          // Take in nothing while the channels are full. Answer a client only after the receipt's `accepted`.
          if (isReady()) emit(Batch.from([{ headers: { timestamp: String(Date.now()) }, body: message }]));
        }, interval);
      },
      stop: () => clearInterval(timer),
    };
  },
});

export default definePlugin({ components: [source] });
