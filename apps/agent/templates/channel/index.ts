import { defineChannel, definePlugin, field, z, type Entry } from "@millrace/core";

/** Keeps numbered batches in an array. Room, transactions and saving at a stop are the runtime's. */
const channel = defineChannel({
  type: "my_type",
  config: z.object({
    capacity: field.integer({ min: 1 }).default(10_000).describe("The most events that it holds."),
  }),
  create({ capacity }) {
    let entries: Entry[] = [];
    const from = (event: number) => entries.filter(({ first, batch }) => first + batch.length > event);
    return {
      // A store that survives a crash is a `DurableStore`, which also has `open` and `close`.
      durable: false,
      limits: { events: capacity, bytes: 64 * 1024 * 1024, keepAliveMs: 3000 },
      append(appended) {
        entries = entries.concat(appended);
      },
      read: from,
      release(before) {
        entries = from(before);
      },
    };
  },
});

export default definePlugin({ components: [channel] });
