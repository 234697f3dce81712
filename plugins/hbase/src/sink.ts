import { randomUUID } from "node:crypto";
import { defineSink, type Sink } from "@millrace/core";
import { Clock, type ClockState } from "./clock.ts";
import { sinkConfig } from "./config.ts";
import { deliver } from "./delivery.ts";
import { Gateway } from "./gateway.ts";
import { keyPartsOf } from "./key-parts.ts";

/** A write spans several requests, so that a small `batchSize` does not set how often we sync and increment. */
const REQUESTS_PER_WRITE = 64;
const EVENTS_PER_WRITE = 16_000;

export const hbaseSink = defineSink({
  type: "hbase",
  aliases: [
    "hbase2",
    "asynchbase",
    "org.apache.flume.sink.hbase.HBaseSink",
    "org.apache.flume.sink.hbase2.HBase2Sink",
    "org.apache.flume.sink.hbase.AsyncHBaseSink",
  ],
  config: sinkConfig,
  create(config, context): Sink<ClockState> {
    const { batchSize } = config;
    const serializer = context.create(config.serializer);
    const gateway = new Gateway(config, context);
    const clock = serializer.clock && new Clock(serializer.clock, context.declare);
    const connections = serializer.hasUniqueKeys ? config.connections : 1;
    return {
      batchSize: Math.max(batchSize, Math.min(batchSize * REQUESTS_PER_WRITE, EVENTS_PER_WRITE)),
      start(recovery) {
        clock?.recover(recovery);
        return gateway.open();
      },
      // Every rejection here says that the other events are written, so the runtime always gives a sequence.
      async write(batch, signal, sequence = { id: randomUUID(), first: 0, floor: 0 }) {
        const times = await clock?.timesOf(sequence, batch.length);
        const changes = serializer.serialize(batch, keyPartsOf(sequence, batch.length, times));
        if (changes.length !== batch.length)
          throw new Error(`the serializer gave ${changes.length} changes for ${batch.length} events`);
        await deliver(changes, gateway, { batchSize, connections }, signal);
      },
      ...(clock && { sync: async () => clock.state }),
      close: () => gateway.close(),
    };
  },
});
