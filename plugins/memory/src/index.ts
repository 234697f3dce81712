import { defineChannel, definePlugin, field, memoryStore, z } from "@millrace/core";

const memory = defineChannel({
  type: "memory",
  aliases: ["org.apache.flume.channel.MemoryChannel"],
  config: z.object({
    capacity: field.integer({ min: 1 }).default(10_000).describe("The most events that it holds."),
    byteCapacity: field
      .integer({ min: 0 })
      .default(256 * 1024 * 1024)
      .describe("The most bytes that it holds; 0 is no limit."),
    byteCapacityBufferPercentage: field
      .integer({ min: 0, max: 99 })
      .default(20)
      .describe("The share of `byteCapacity` that is set aside for headers. Bodies may fill the rest."),
    "keep-alive": field
      .integer({ min: 0 })
      .default(3)
      .describe(
        "Seconds without room after which it is reported as full, and RPC and HTTP clients are told to try again.",
      ),
    transactionCapacity: field.ignored("A batch of any size is taken in as room allows."),
  }),
  create: (config) =>
    memoryStore({
      events: config.capacity,
      bytes: config.byteCapacity * (1 - config.byteCapacityBufferPercentage / 100) || Infinity,
      keepAliveMs: config["keep-alive"] * 1000,
    }),
});

export default definePlugin({ components: [memory] });
